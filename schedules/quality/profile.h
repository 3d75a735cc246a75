// What the unchanged model does on a trace, so that a mutant runs only where it can differ.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "schedules/quality/rig.h"

namespace retick::quality {

/// Some of a model's coverage points.
class PointSet {
public:
    explicit PointSet(std::size_t points = 0) : words_((points + 63) / 64) {}

    bool has(std::uint32_t point) const { return (words_[point / 64] >> (point % 64) & 1) != 0; }
    bool hasAny(std::span<const std::uint32_t> points) const;
    void add(std::uint32_t point) { words_[point / 64] |= std::uint64_t{1} << (point % 64); }
    void add(const PointSet& other);
    std::size_t bytes() const { return words_.size() * sizeof words_[0]; }

    auto operator<=>(const PointSet&) const = default;

private:
    std::vector<std::uint64_t> words_;
};

/// The points without which the mutant does as the model does.
std::span<const std::uint32_t> triggersOf(const Mutant& mutant);

/// Whether it is an input, and its name.
using SignalKey = std::pair<bool, std::string>;

struct Profile {
    /// Some ticks in a row. If the chain cannot save its state, the whole trace is one.
    struct Stretch {
        Tick first;
        /// Before its first tick. Empty at tick 0.
        std::string state;
        PointSet reached;
    };

    /// With the outputs that are expected.
    TraceBuffer trace{};
    std::vector<Stretch> stretches{};
    PointSet reached{};
    /// For a search: the tick in which each signal first has another value than in tick 0.
    std::map<SignalKey, Tick> firstChanges{};
    std::string file{};
    std::size_t number = 0;
    /// False for a trace that is too long for `trace`, and is read from its file each time.
    bool isHeld = true;

    /// Apart from the ticks of the trace.
    std::size_t bytes() const;
};

/// The model under test, counting. One that retick cannot look into runs as it is, with no points.
class Profiler {
public:
    Profiler(const Subject& subject, Rig::Setup setup);

    Rig& rig() { return *rig_; }
    /// The points that have run since the last call.
    PointSet takeReached();
    /// The same among some points, which must be the same in each call.
    PointSet takeReached(std::span<const std::uint32_t> points);
    /// Runs the rig's trace, fills in the stretches and what is reached, and tells how it ended.
    Outcome profile(Profile& profile);

private:
    std::shared_ptr<Probe> probe_;
    std::unique_ptr<Rig> rig_;
    std::vector<std::uint64_t> counts_;
};

/// In the order of how well the traces have caught it.
enum class Fate : std::uint8_t { Survived, Errs, Endless, Killed, Invalid };

struct Trial {
    Fate fate = Fate::Survived;
    /// Where it showed, and how.
    Tick tick = 0;
    std::string message{};
    Tick ticksRun = 0;
};

/// Whether more traces could not change it. An endless tick is too slow to be met again.
inline bool isFinal(Fate fate) {
    return fate >= Fate::Endless;
}

/// Skips each stretch in which no trigger runs while the mutant is in the model's own state.
Trial tryMutant(Rig& mutant, std::span<const std::uint32_t> triggers, const Profile& profile);

/// A rig for the traces of one call of `profileTraces`, with a mutant or else the model itself.
std::unique_ptr<Rig> rigFor(const Subject& subject, const Profile& first,
                            std::shared_ptr<Component> mutant = nullptr);

/// Throws Error unless the first `ticks` pass. A model that failed them by itself would seem to
/// kill every mutant.
void requirePass(Rig& unchanged, const Profile& profile, Tick ticks);

/// Reads the model's trace files, and hands over the traces that pass, a few megabytes at a time.
/// Those of one call come from one file, so one rig can run them all. One that is not held comes
/// alone.
void profileTraces(const Subject& subject,
                   const std::function<void(const std::vector<Profile>&)>& use);

}  // namespace retick::quality
