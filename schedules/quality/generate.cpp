// Random stimuli come first, since one of them meets many goals at once. A search of the states
// then finds what needs exact inputs, or proves that nothing does, and longer random stimuli get
// what lies too deep for it. Whatever meets a goal is shrunk at once. In the end, each trace is
// shrunk again for the goals that no other meets, and goes if there are none.
#include "schedules/quality/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "schedules/failure_text.h"
#include "schedules/quality/equivalence.h"
#include "schedules/quality/findings.h"
#include "schedules/quality/frontier.h"
#include "schedules/quality/shrink.h"

namespace retick::quality {
namespace {

constexpr std::size_t kMostCandidates = 16;
constexpr std::size_t kMostFruitlessRounds = 24;

struct Candidate {
    Stimulus stimulus{};
    Profile profile{};
    std::vector<Hit> hits{};
};

class Generator {
public:
    Generator(const Subject& subject, const SearchOptions& options, const Effort& effort)
        : subject_(subject),
          effort_(effort),
          abort_(*subject.model->context().abort),
          inputs_(declaredInputs(subject)),
          random_(options.seed),
          budget_(options.ticks, options.seconds, abort_),
          shrinkBudget_(2 * options.ticks, 1.5 * options.seconds, abort_),
          judge_(subject, inputs_, goals_),
          isSlow_(subject.costOf(0) > 100) {}

    Generated run() {
        std::vector<MutantResult>& mutants = result_.mutation.mutants = describeMutants(subject_);
        std::vector<std::size_t> all(mutants.size());
        std::iota(all.begin(), all.end(), 0);
        testMutants(subject_, all, mutants, effort_);
        abort_.check();
        result_.scoreBefore = result_.mutation.score();
        goals_ = findGoals(subject_, mutants, inputs_);
        const std::vector<Goal> before = goals_;
        try {
            search();
            trim(before);
            describeFault();
        } catch (const Error&) {
            if (!abort_.requested()) {
                throw;
            }
            result_.stop = Budget::Stop::Interrupted;
        }
        return finish(before);
    }

private:
    static Interface declaredInputs(const Subject& subject) {
        Interface interface = Interface::of(subject, Rig(subject, {}).frame());
        forRecordedInputs(subject, [&](const TraceBuffer& trace, const std::string&, std::size_t) {
            interface.learn(trace);
        });
        requireInputs(interface);
        return interface;
    }

    bool goesOn() const {
        return !budget_.isOver() &&
               std::any_of(goals_.begin(), goals_.end(), std::mem_fn(&Goal::isOpen));
    }

    void search() {
        std::size_t round = 0;
        for (; round < 2 && goesOn(); ++round) {
            tryAll(drawCandidates(round));
        }
        searchStates();
        for (std::size_t fruitless = 0; fruitless < kMostFruitlessRounds && goesOn(); ++round) {
            fruitless = tryAll(drawCandidates(round)) ? 0 : fruitless + 1;
        }
        result_.stop = std::any_of(goals_.begin(), goals_.end(), std::mem_fn(&Goal::isOpen))
                           ? budget_.stop()
                           : Budget::Stop::None;
    }

    std::vector<Stimulus> drawCandidates(std::size_t round) {
        constexpr std::array<Tick, 8> kLengths = {32, 64, 128, 32, 512, 64, 4096, 128};
        constexpr Tick kLongestPrefix = 100;
        const Tick length =
            kLengths[round % kLengths.size()] * (isSlow_ && round % kLengths.size() != 6 ? 8 : 1)
            << std::min<std::size_t>(round / kLengths.size(), 2);
        std::vector<Stimulus> stimuli(
            inputs_.ports().empty() ? 1
            : isSlow_               ? 2
                                    : std::clamp<std::size_t>(2048 / length, 2, kMostCandidates));
        for (Stimulus& stimulus : stimuli) {
            // What has been found so far leads to the states that were hard to reach.
            if (!kept_.empty() && random_() % 4 != 0) {
                stimulus =
                    kept_[std::max(random_() % kept_.size(), random_() % kept_.size())].stimulus;
                if (stimulus.size() > kLongestPrefix || random_() % 2 == 0) {
                    stimulus.resize(stimulus.size() - random_() % stimulus.size());
                }
            }
            inputs_.extend(stimulus, length, random_);
            avoidFaults(stimulus);
        }
        return stimuli;
    }

    /// Where the model itself errs, other inputs may get past that tick.
    void avoidFaults(Stimulus& stimulus) {
        constexpr int kMostTries = 8;
        const std::size_t length = stimulus.size();
        Profile unused;
        for (int tries = 0; tries < kMostTries && fault_; ++tries) {
            if (!isFault(record(stimulus, unused))) {
                break;
            }
            inputs_.extend(stimulus, length - stimulus.size(), random_);
        }
    }

    Outcome record(Stimulus& stimulus, Profile& profile) {
        const std::uint64_t spent = judge_.spent();
        Stimulus whole = fault_ ? Stimulus() : stimulus;
        Outcome outcome = judge_.record(stimulus, profile);
        budget_.spend(judge_.spent() - spent);
        if (isFault(outcome) && !fault_) {
            whole.resize(std::min<Tick>(whole.size(), faultTick(outcome) + 1));
            fault_ = std::move(whole);
        }
        return outcome;
    }

    /// Gives each candidate its hits among the goals that `isMeant`.
    void judgeAll(std::vector<Candidate>& candidates,
                  const std::function<bool(std::size_t)>& isMeant, Budget& budget) {
        std::vector<std::size_t> meant;
        for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
            if (isMeant(goal)) {
                meant.push_back(goal);
            }
        }
        std::vector<std::vector<Hit>> hits(meant.size());
        std::atomic<std::uint64_t> spent{0};
        const auto judgeOne = [&](std::size_t position) {
            Judge judge(subject_, inputs_, goals_);
            for (const Candidate& candidate : candidates) {
                if (budget.isCutShort() ||
                    (!hits[position].empty() && hits[position].back().level == Fate::Endless)) {
                    break;
                }
                hits[position].push_back(judge.test(meant[position], candidate.profile));
            }
            spent += judge.spent();
        };
        effort_.forEach(meant.size(), judgeOne, [&](std::size_t) { return progress(); });
        budget.spend(spent);
        for (const std::vector<Hit>& ofGoal : hits) {
            for (std::size_t index = 0; index < ofGoal.size(); ++index) {
                if (ofGoal[index].level > Fate::Survived) {
                    candidates[index].hits.push_back(ofGoal[index]);
                }
            }
        }
    }

    std::string progress() const {
        return fmt::format(
            "{}: {} found, {} left, {}% of the budget spent", subject_.name(),
            counted(kept_.size(), "trace"),
            counted(std::count_if(goals_.begin(), goals_.end(), std::mem_fn(&Goal::isOpen)),
                    "goal"),
            100 - 100 * budget_.left() / budget_.total());
    }

    /// Keeps those that meet a goal, and tells whether there were any.
    bool tryAll(std::vector<Stimulus> stimuli) {
        std::vector<Candidate> candidates(stimuli.size());
        for (std::size_t index = 0; index < stimuli.size(); ++index) {
            candidates[index].stimulus = std::move(stimuli[index]);
            record(candidates[index].stimulus, candidates[index].profile);
        }
        judgeAll(
            candidates, [&](std::size_t goal) { return goals_[goal].isOpen(); }, budget_);
        const std::size_t first = kept_.size();
        while (keepBest(candidates)) {
        }
        const std::uint64_t share =
            shrinkBudget_.left() / 4 / std::max<std::size_t>(kept_.size() - first, 1);
        std::atomic<std::uint64_t> spent{0};
        effort_.forEach(
            kept_.size() - first,
            [&](std::size_t index) { spent += shrinkFor(kept_[first + index], share); },
            [&](std::size_t) { return progress(); });
        shrinkBudget_.spend(spent);
        return kept_.size() > first;
    }

    static Tick ticksFor(const std::vector<Hit>& hits) {
        return std::accumulate(hits.begin(), hits.end(), Tick{0},
                               [](Tick most, const Hit& hit) { return std::max(most, hit.ticks); });
    }

    bool keepBest(std::vector<Candidate>& candidates) {
        for (Candidate& candidate : candidates) {
            std::erase_if(candidate.hits,
                          [&](const Hit& hit) { return hit.level <= goals_[hit.goal].level; });
        }
        const auto best = std::max_element(candidates.begin(), candidates.end(),
                                           [](const Candidate& a, const Candidate& b) {
                                               return std::pair(a.hits.size(), ticksFor(b.hits)) <
                                                      std::pair(b.hits.size(), ticksFor(a.hits));
                                           });
        if (best == candidates.end() || best->hits.empty()) {
            return false;
        }
        for (const Hit& hit : best->hits) {
            goals_[hit.goal].level = hit.level;
        }
        best->stimulus.resize(ticksFor(best->hits));
        best->profile.trace.truncate(best->stimulus.size());
        kept_.push_back(std::exchange(*best, {}));
        return true;
    }

    /// Tells what that took.
    std::uint64_t shrinkFor(Candidate& candidate, std::uint64_t ticks) const {
        Judge judge(subject_, inputs_, goals_);
        Stimulus stimulus = candidate.stimulus;
        shrink(
            stimulus, inputs_,
            [&](const Stimulus& smaller) { return judge.keeps(smaller, candidate.hits); },
            [&] { return judge.spent() < ticks && !shrinkBudget_.isCutShort(); });
        Profile profile;
        judge.record(stimulus, profile);
        candidate.stimulus = std::move(stimulus);
        candidate.profile = std::move(profile);
        return judge.spent();
    }

    void searchStates() {
        std::vector<Quarry> quarries;
        std::vector<std::uint32_t> points;
        for (const Goal& goal : goals_) {
            if (goal.isOpen() && goal.kind == Goal::Kind::KillMutant) {
                quarries.push_back({goal.mutant, goal.level == Fate::Errs});
            } else if (goal.isOpen()) {
                points.insert(points.end(), goal.points.begin(), goal.points.end());
            }
        }
        if (!goesOn() || (quarries.empty() && points.empty())) {
            return;
        }
        const std::vector<std::uint32_t> triggers = triggersOf(subject_, quarries);
        points.insert(points.end(), triggers.begin(), triggers.end());
        const StateGraph graph(subject_, inputs_, points,
                               budget_.left() / (inputs_.isComplete() ? 4 : 32), budget_);
        budget_.spend(graph.edgeCount());
        result_.states = graph.states().size();
        result_.whyNotExhausted = graph.whyIncomplete();
        if (const std::optional<std::size_t> edge = graph.faultyEdge();
            edge && !fault_ && !abort_.requested()) {
            fault_ = graph.pathThrough(*edge);
        }
        budget_.spend(pursue(subject_, inputs_, graph, quarries,
                             budget_.left() / 8 * (graph.isComplete() ? 6 : 1), budget_, effort_));
        abort_.check();

        std::vector<std::pair<Stimulus, std::size_t>> found;
        auto quarry = quarries.begin();
        for (std::size_t index = 0; index < goals_.size(); ++index) {
            Goal& goal = goals_[index];
            if (goal.isOpen() && goal.kind == Goal::Kind::KillMutant) {
                goal.isBeyondReach = quarry->isBeyondReach;
                found.emplace_back(std::move(quarry++->stimulus), index);
            } else if (goal.isOpen() && goal.kind == Goal::Kind::ReachPoint) {
                const auto take = [&](std::size_t edge) {
                    found.emplace_back(graph.pathThrough(edge), index);
                    return false;
                };
                goal.isBeyondReach = graph.forEdges(goal.points, take) && graph.isComplete();
            }
        }
        tryFound(std::move(found));
        if (graph.states().size() == 0) {
            tryFrontier();
        }
    }

    /// The last ones go first, since they lead deepest.
    void tryFrontier() {
        constexpr Tick kTicksBehind = 4;
        std::vector<Stimulus> found =
            findFrontier(subject_, inputs_, budget_.left() / 3, budget_, effort_);
        const std::uint64_t reserve = budget_.left() / 2;
        for (; !found.empty() && goesOn() && budget_.left() > reserve; found.pop_back()) {
            inputs_.extend(found.back(), kTicksBehind, random_);
            tryAll({std::move(found.back())});
        }
    }

    /// The long ones go first, since they meet the goals of many short ones on their way.
    void tryFound(std::vector<std::pair<Stimulus, std::size_t>> found) {
        std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
            return a.first.size() < b.first.size();
        });
        while (!found.empty() && !budget_.isCutShort()) {
            std::vector<Stimulus> batch;
            for (; !found.empty() && batch.size() < kMostCandidates; found.pop_back()) {
                if (!found.back().first.empty() && goals_[found.back().second].isOpen()) {
                    batch.push_back(std::move(found.back().first));
                }
            }
            tryAll(std::move(batch));
        }
    }

    void trim(const std::vector<Goal>& before) {
        std::vector<Candidate> all = kept_;
        for (Candidate& candidate : all) {
            candidate.hits.clear();
        }
        judgeAll(
            all, [&](std::size_t goal) { return goals_[goal].level > before[goal].level; },
            shrinkBudget_);
        if (shrinkBudget_.isCutShort()) {
            return;
        }
        // Shrinking for one goal may by chance have met another better.
        for (const Candidate& candidate : all) {
            for (const Hit& hit : candidate.hits) {
                goals_[hit.goal].level = std::max(goals_[hit.goal].level, hit.level);
            }
        }
        std::vector<std::size_t> meeting(goals_.size());
        for (Candidate& candidate : all) {
            std::erase_if(candidate.hits,
                          [&](const Hit& hit) { return hit.level != goals_[hit.goal].level; });
            for (const Hit& hit : candidate.hits) {
                ++meeting[hit.goal];
            }
        }
        kept_ = std::move(all);
        // Goals gather in the traces that meet most, so that the others can go.
        std::stable_sort(kept_.begin(), kept_.end(), [](const Candidate& a, const Candidate& b) {
            return a.hits.size() > b.hits.size();
        });
        for (std::size_t index = kept_.size(); index-- > 0;) {
            std::erase_if(kept_[index].hits,
                          [&](const Hit& hit) { return meeting[hit.goal]-- > 1; });
        }
        std::erase_if(kept_, [](const Candidate& candidate) { return candidate.hits.empty(); });
        const std::uint64_t share = shrinkBudget_.left() / std::max<std::size_t>(kept_.size(), 1);
        effort_.forEach(
            kept_.size(), [&](std::size_t index) { shrinkFor(kept_[index], share); },
            [&](std::size_t) { return progress(); });
    }

    void describeFault() {
        if (!fault_) {
            return;
        }
        Rig rig(subject_, {.job = Rig::Job::Run});
        TraceBuffer trace;
        std::uint64_t spent = 0;
        const auto errs = [&](const Stimulus& stimulus) {
            inputs_.write(stimulus, trace);
            const Outcome outcome = rig.run(trace);
            abort_.check();
            spent += subject_.costOf(outcome.ticks);
            return isFault(outcome) ? std::optional(faultTick(outcome) + 1) : std::nullopt;
        };
        shrink(*fault_, inputs_, errs,
               [&] { return spent < budget_.total() / 4 && !shrinkBudget_.isCutShort(); });
        inputs_.write(*fault_, trace);
        result_.fault = {inputsText(*fault_, inputs_),
                         subject_.model->entry().result(subject_.implementation)};
        result_.fault->result.setOutcome(rig.run(trace));
    }

    Generated finish(const std::vector<Goal>& before) {
        for (std::size_t index = 0; index < goals_.size(); ++index) {
            goals_[index].level = before[index].level;
        }
        for (Candidate& candidate : kept_) {
            result_.traces.push_back({std::move(candidate.profile.trace), {}});
            for (const Hit& hit : candidate.hits) {
                goals_[hit.goal].level = std::max(goals_[hit.goal].level, hit.level);
                result_.traces.back().goals.push_back(hit.goal);
            }
            std::sort(result_.traces.back().goals.begin(), result_.traces.back().goals.end());
        }
        for (const Goal& goal : goals_) {
            if (goal.kind == Goal::Kind::KillMutant) {
                const bool isEquivalent = goal.isBeyondReach && goal.level == Fate::Survived;
                result_.mutation.mutants[goal.mutant].status =
                    isEquivalent ? Status::Equivalent : statusOf(goal.level);
            }
        }
        result_.goals = goals_;
        result_.isRestricted = inputs_.isRestricted();
        return std::move(result_);
    }

    const Subject& subject_;
    const Effort& effort_;
    const Abort& abort_;
    InputSpace inputs_;
    Random random_;
    Budget budget_;
    Budget shrinkBudget_;
    std::vector<Goal> goals_;
    Judge judge_;
    /// Whether each trace starts a process, so that few long ones are better than many short ones.
    bool isSlow_;
    std::vector<Candidate> kept_;
    std::optional<Stimulus> fault_;
    Generated result_;
};

}  // namespace

Generated generate(const Subject& subject, const SearchOptions& options, const Effort& effort) {
    return Generator(subject, options, effort).run();
}

std::string purposeOf(const NewTrace& trace, const std::vector<Goal>& goals) {
    constexpr std::size_t kMostListed = 5;
    std::string text;
    for (std::size_t index = 0; index < std::min(trace.goals.size(), kMostListed); ++index) {
        const Goal& goal = goals[trace.goals[index]];
        text += fmt::format("{} {}\n", goal.kind == Goal::Kind::KillMutant ? "catches" : "covers",
                            printable(goal.text));
    }
    return trace.goals.size() > kMostListed
               ? text + fmt::format("and {} more\n", trace.goals.size() - kMostListed)
               : text;
}

}  // namespace retick::quality
