// The one tick loop.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/abort.h"
#include "core/component.h"
#include "core/frame.h"
#include "core/outcome.h"

namespace retick {

class Connections;

struct Link {
    /// For messages.
    std::string name;
    std::shared_ptr<Component> component;
    /// From the component's names to the frame's.
    std::map<std::string, std::string> rename{};
};

struct SchedulerOptions {
    /// The ticks before and after a divergence that its waveform shows.
    std::size_t ticksBefore = 8;
    std::size_t ticksAfter = 4;
    /// The most waves in it, the differing signals first. With 0 there is no waveform.
    std::size_t waves = 12;
    const Abort* abort = &Abort::never();
};

/// A whole chain between two ticks.
struct Snapshot {
    Tick tick = 0;
    std::vector<std::string> links;
    /// The last tick's row, which links that feed back still need.
    std::vector<Value> cells;
};

class Scheduler {
public:
    /// Connects the chain and locks it. Throws Error if it cannot work.
    explicit Scheduler(std::vector<Link> chain, SchedulerOptions options = {});
    ~Scheduler();
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    /// Runs the source's current trace from reset to its end or its first fault.
    Outcome run();
    /// The same from the present tick on, as after `restore`.
    Outcome resume();

    /// Goes to before tick 0. A fault is left in the frame's outcome.
    void reset();
    /// Runs up to `count` ticks and tells how many ran. It stops at the end of the trace, at an
    /// error, and soon after a divergence; see the frame's outcome, and clear its divergence to go
    /// on. At least the last `ticksBefore` ticks stay in the frame.
    Tick advance(Tick count);
    /// Whether the trace is over, by its end or by an error.
    bool hasEnded() const { return hasEnded_; }
    /// The number of the next tick.
    Tick tick() const { return tick_; }

    /// Nothing if a link cannot save its state.
    std::optional<Snapshot> save() const;
    /// Also clears the frame's outcome.
    void restore(const Snapshot& snapshot);

    Frame& frame() { return frame_; }
    const std::vector<Link>& chain() const { return chain_; }

private:
    void runBlock(Tick count);
    Row runLink(std::size_t link, Row first, Row end);
    void makeRoom();
    void finishLinks();
    void fail(std::size_t link, std::optional<Tick> tick);
    void stopLinks();

    // Components hold on to the frame and their wiring, so they are destroyed first.
    Frame frame_;
    std::unique_ptr<Connections> connections_;
    std::vector<Link> chain_;
    SchedulerOptions options_;
    std::size_t firstSink_ = 0;
    Tick tick_ = 0;
    bool isRunning_ = false;
    bool hasEnded_ = false;
};

}  // namespace retick
