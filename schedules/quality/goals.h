// What a model's traces still miss, and whether a stimulus gets it.
#pragma once

#include <map>
#include <vector>

#include "schedules/quality/cover.h"
#include "schedules/quality/input_space.h"
#include "schedules/quality/mutate.h"

namespace retick::quality {

struct Goal {
    enum class Kind : std::uint8_t { KillMutant, ReachPoint, VaryInput, ChangeOutput };

    Kind kind;
    /// Such as "line 7: force the test true".
    std::string text;
    std::size_t mutant = 0;
    /// The copies of one point.
    std::vector<std::uint32_t> points{};
    std::string signal{};

    /// How well it is met. What is no mutant goes straight from Survived to Killed.
    Fate level = Fate::Survived;
    /// Whether it is proved that no inputs meet it better.
    bool isBeyondReach = false;
    /// Whether inputs for it were found, and left out as too long.
    bool isLeftOut = false;

    bool isOpen() const { return !isFinal(level) && !isBeyondReach; }
};

/// `mutants` have been run on the model's present traces.
std::vector<Goal> findGoals(const Subject& subject, const std::vector<MutantResult>& mutants,
                            const InputSpace& inputs);

struct Hit {
    std::size_t goal;
    Fate level;
    /// So many ticks are enough for it.
    Tick ticks;
};

/// Runs stimuli on the model and its mutants. One for each thread.
class Judge {
public:
    Judge(const Subject& subject, const InputSpace& inputs, const std::vector<Goal>& goals);

    /// Cuts the stimulus off before a fault of the model itself, and tells that.
    Outcome record(Stimulus& stimulus, Profile& profile);
    /// Its level is Survived if the trace does nothing for the goal.
    Hit test(std::size_t goal, const Profile& profile);
    /// How many ticks are enough for all `hits` to be as good, if they are; each is then told its
    /// own.
    /// Otherwise reorders them so that the next failure shows sooner.
    std::optional<Tick> keeps(const Stimulus& stimulus, std::vector<Hit>& hits);

    /// In ticks of a budget.
    std::uint64_t spent() const { return spent_; }

private:
    Rig& rigOf(std::size_t mutant);

    const Subject& subject_;
    const InputSpace& inputs_;
    const std::vector<Goal>& goals_;
    std::optional<Profiler> profiler_;
    TraceBuffer given_;
    Profile scratch_;
    std::map<std::size_t, std::unique_ptr<Rig>> rigs_;
    std::uint64_t spent_ = 0;
};

}  // namespace retick::quality
