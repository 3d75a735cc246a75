// A model's chain that runs traces from memory, and can go on from a saved state.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "components/mutants.h"
#include "schedules/suite/loaded_model.h"
#include "traces/trace_buffer.h"

namespace retick::quality {

/// One implementation of one model. Used from any thread.
struct Subject {
    LoadedModel* model;
    std::size_t implementation = 0;
    /// Null for a simulator that retick cannot look into.
    std::shared_ptr<const Instrumented> instrumented{};

    /// Loads it and, if that can be done, instruments it. Throws Error.
    static Subject instrument(LoadedModel& model, std::size_t implementation);
    const std::string& implementationName() const;
    /// Its path, and the name of the implementation if it has one.
    std::string name() const;
    /// What a trace of so many ticks takes from a budget. Starting a process is worth many ticks.
    std::uint64_t costOf(Tick ticks) const;
};

class Rig {
public:
    enum class Job : std::uint8_t {
        Validate,  ///< Compares the outputs with what the trace expects.
        Record,    ///< Keeps the inputs and the outputs in `recorded`.
        Run,       ///< Does neither.
    };

    struct Setup {
        Job job = Job::Validate;
        /// Runs in the place of the model under test.
        std::shared_ptr<Component> substitute{};
        /// Read in the place of memory, as the schedule says.
        std::string traceFile{};
        /// In the place of the schedule's validate link.
        std::shared_ptr<const Rules> rules{};
        bool withAssertions = true;
        /// Behind all others.
        std::shared_ptr<Component> sink{};
        std::size_t waves = 0;
    };

    /// Throws Error.
    Rig(const Subject& subject, const Setup& setup);
    ~Rig();

    /// The trace that the next run reads. Its names are the frame's.
    void load(const TraceBuffer& trace);
    /// With a trace file, goes to its next trace. False at its end.
    bool nextTrace();

    /// Goes to before tick 0.
    void reset();
    /// Goes to before `tick` with a state from `save`. The loaded trace is read on at `position`.
    void restore(std::string_view state, Tick tick, Tick position);
    /// Runs up to `count` ticks, and tells whether all of them ran without a fault.
    bool advance(Tick count);
    /// Runs on to the end of the trace, or to its first fault.
    Outcome finish();
    Outcome run(const TraceBuffer& trace);

    /// The state between two ticks, if every link can tell it. Equal bytes mean equal futures.
    std::optional<std::string> save() const;
    Tick tick() const { return scheduler_->tick(); }
    bool hasEnded() const { return scheduler_->hasEnded(); }
    /// Whether the last run's error is a tick that does not end.
    bool wasEndless() const;

    /// The ticks since the last `reset`, `restore` or `forgetRecorded`.
    const TraceBuffer& recorded() const;
    void forgetRecorded();
    Frame& frame() const { return scheduler_->frame(); }

private:
    class Player;
    class Recorder;
    class Guard;

    std::shared_ptr<Player> player_;
    std::shared_ptr<Recorder> recorder_;
    std::shared_ptr<Guard> guard_;
    std::unique_ptr<Scheduler> scheduler_;
    /// Whether a simulator may read what another wrote in the last tick, which is then state too.
    bool mayFeedBack_ = false;
    Snapshot restored_;
};

/// About what the ticks from `first` on take in memory.
std::size_t bytesOf(const TraceBuffer& trace, Tick first = 0);

inline bool isFault(const Outcome& outcome) {
    return outcome.divergence || outcome.error;
}

/// The tick of the first fault. One that has none counts as that of the last tick.
Tick faultTick(const Outcome& outcome);
/// What went wrong, on one line.
std::string faultText(const Outcome& outcome);

}  // namespace retick::quality
