// Random stimuli come first, since one of them meets many goals at once. A search of the states
// then finds what needs exact inputs, or proves that nothing does, and longer random stimuli get
// what lies too deep for it.
#include "schedules/quality/generate.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "schedules/quality/collection.h"
#include "schedules/quality/equivalence.h"
#include "schedules/quality/findings.h"
#include "schedules/quality/frontier.h"
#include "schedules/quality/shrink.h"
#include "schedules/results/failure_text.h"

namespace retick::quality {
namespace {

constexpr std::size_t kMostCandidates = 16;
constexpr std::size_t kMostFruitlessRounds = 24;

class Generator {
public:
    Generator(const Subject& subject, const SearchOptions& options, const Effort& effort)
        : whole_(subject),
          subject_(impatient(subject)),
          effort_(effort),
          abort_(*subject.model->context().abort),
          inputs_(declaredInputs(subject)),
          random_(options.seed),
          budget_(options.ticks, options.seconds, abort_),
          shrinkBudget_(2 * options.ticks, 1.5 * options.seconds, abort_),
          judge_(subject_, inputs_, goals_),
          isSlow_(subject.costOf(0) > 100) {}

    Generated run(Tick mostTicks) {
        std::vector<MutantResult>& mutants = result_.mutation.mutants = describeMutants(subject_);
        std::vector<std::size_t> all(mutants.size());
        std::iota(all.begin(), all.end(), 0);
        testMutants(whole_, all, mutants, effort_);
        abort_.check();
        goals_ = findGoals(whole_, mutants, inputs_);
        collection_.emplace(subject_, inputs_, goals_, shrinkBudget_, effort_,
                            [this] { return progress(); });
        try {
            search();
            collection_->trim();
            describeFault();
            collection_->limit(mostTicks);
        } catch (const Error&) {
            if (!abort_.requested()) {
                throw;
            }
            result_.stop = Budget::Stop::Interrupted;
            collection_->limit(mostTicks);
        }
        return finish();
    }

private:
    static Subject impatient(const Subject& subject) {
        Subject hasty = subject;
        if (auto instrumented =
                subject.instrumented ? subject.instrumented->impatient() : nullptr) {
            hasty.instrumented = std::move(instrumented);
        }
        return hasty;
    }

    static Interface declaredInputs(const Subject& subject) {
        Interface interface = Interface::of(subject, Rig(subject, {}).frame());
        interface.learn(subject);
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
        const Tick wanted =
            kLengths[round % kLengths.size()] * (isSlow_ && round % kLengths.size() != 6 ? 8 : 1)
            << std::min<std::size_t>(round / kLengths.size(), 2);
        const Tick length = std::min(wanted, inputs_.longestStimulus());
        const Tick together = std::min<Tick>(2048, inputs_.longestStimulus());
        std::vector<Stimulus> stimuli(
            inputs_.ports().empty() ? 1
            : isSlow_               ? 2
                      : std::clamp<std::size_t>(together / length, 2, kMostCandidates));
        for (Stimulus& stimulus : stimuli) {
            // What has been found so far leads to the states that were hard to reach.
            if (!collection_->kept().empty() && random_() % 4 != 0) {
                stimulus = collection_
                               ->kept()[std::max(random_() % collection_->kept().size(),
                                                 random_() % collection_->kept().size())]
                               .stimulus;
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
        for (int tries = 0; tries < kMostTries && fault_ && !budget_.isOver(); ++tries) {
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

    std::string progress() const {
        return fmt::format(
            "{}: {} found, {} left, {}% of the budget spent", subject_.name(),
            counted(collection_->kept().size(), "trace"),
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
        return collection_->offer(std::move(candidates), budget_);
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

    void describeFault() {
        if (!fault_) {
            return;
        }
        Profiler profiler(subject_, {.job = Rig::Job::Run});
        Rig& rig = profiler.rig();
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
        if (Outcome outcome = Rig(whole_, {.job = Rig::Job::Run}).run(trace); isFault(outcome)) {
            abort_.check();
            result_.fault = {inputsText(*fault_, inputs_),
                             subject_.model->entry().result(subject_.implementation)};
            result_.fault->result.setOutcome(std::move(outcome));
        }
    }

    Generated finish() {
        for (const Candidate& candidate : collection_->kept()) {
            NewTrace& trace = result_.traces.emplace_back(NewTrace{candidate.profile.trace, {}});
            for (const Hit& hit : candidate.hits) {
                trace.goals.push_back(hit.goal);
            }
            std::sort(trace.goals.begin(), trace.goals.end());
        }
        for (const Goal& goal : goals_) {
            if (goal.kind == Goal::Kind::KillMutant) {
                const bool isEquivalent =
                    goal.isBeyondReach && !goal.isLeftOut && goal.level == Fate::Survived;
                result_.mutation.mutants[goal.mutant].status =
                    isEquivalent ? Status::Equivalent : statusOf(goal.level);
            }
        }
        result_.goals = goals_;
        result_.isRestricted = inputs_.isRestricted();
        return std::move(result_);
    }

    const Subject& whole_;
    /// Gives up early on a tick that does not seem to end.
    const Subject subject_;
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
    std::optional<Collection> collection_;
    std::optional<Stimulus> fault_;
    Generated result_;
};

}  // namespace

Generated generate(const Subject& subject, const SearchOptions& options, Tick mostTicks,
                   const Effort& effort) {
    return Generator(subject, options, effort).run(mostTicks);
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
