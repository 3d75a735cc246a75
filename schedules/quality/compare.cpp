// Recorded inputs come first. If both models can save their states, these are searched together,
// which alone can prove them equivalent. If only one can, its states still lead the way to ticks
// that random inputs would seldom reach, and so does the coverage of the other's source. Random
// inputs get the rest of the budget.
#include "schedules/quality/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "schedules/quality/findings.h"
#include "schedules/quality/frontier.h"
#include "schedules/quality/mirror.h"
#include "schedules/quality/pair_search.h"
#include "schedules/quality/recorded_inputs.h"
#include "schedules/quality/shared_inputs.h"
#include "schedules/quality/shrink.h"
#include "schedules/results/failure_text.h"

namespace retick::quality {
namespace {

/// A wrong state may take some ticks to show in the outputs.
constexpr Tick kTicksBehind = 8;

Error unsteadyError(std::string_view where) {
    return Error(
        fmt::format("the models differed once {}, but not when the same inputs ran again", where),
        "a model must give the same outputs for the same inputs");
}

class Comparer {
public:
    Comparer(const Subject& first, const Subject& second, const SearchOptions& options,
             const Effort& effort)
        : first_(first),
          second_(second),
          options_(options),
          effort_(effort),
          abort_(*first.model->context().abort),
          rules_((first.model->schedule().file.empty() ? second : first).model->schedule().rules),
          shared_(shareInputs(first, second)),
          inputs_(shared_.interface),
          budget_(options.ticks, options.seconds, abort_) {}

    Compared run() {
        result_.isRestricted = inputs_.isRestricted();
        result_.leftOut = shared_.leftOut;
        try {
            tryRecorded(first_);
            if (first_.model->entry().path != second_.model->entry().path) {
                tryRecorded(second_);
            }
            searchStates();
            tryRandom(closed_.empty() ? 0 : budget_.left() / 3 * 2);
            for (const Subject* subject : closed_) {
                followSource(*subject);
            }
            tryRandom(0);
        } catch (const Error&) {
            if (!abort_.requested()) {
                throw;
            }
        }
        result_.stop = budget_.stop();
        if (result_.finding) {
            shrinkFinding();
        }
        return std::move(result_);
    }

private:
    Duel makeDuel(std::size_t waves = 0) const {
        auto first = std::make_unique<Rig>(
            first_, Rig::Setup{.job = Rig::Job::Record, .rules = rules_, .withAssertions = false});
        auto second =
            std::make_unique<Rig>(second_, Rig::Setup{.rules = rules_,
                                                      .withAssertions = false,
                                                      .sink = makeMirror(first->frame(), rules_),
                                                      .waves = waves});
        return {std::move(first), std::move(second), inputs_};
    }

    bool isOpen() const { return !result_.finding && !result_.isEquivalent && !budget_.isOver(); }
    std::uint64_t costOf(Tick ticks) const { return first_.costOf(ticks) + second_.costOf(ticks); }

    /// `duel` has just run the stimulus.
    void note(Duel& duel, const Stimulus& stimulus, Clash clash, std::string origin) {
        result_.ticks += clash.tick;
        if (clash.isReal()) {
            duel.restate(clash, first_.name());
            stimulus_.assign(stimulus.begin(),
                             stimulus.begin() + std::min<Tick>(stimulus.size(), clash.tick + 1));
            result_.finding = {std::move(clash), inputsText(stimulus_, inputs_),
                               duel.first().recorded(), std::move(origin)};
            result_.finding->ticks.truncate(stimulus_.size());
        } else if (clash.kind == Clash::Kind::BothErr) {
            ++result_.sharedErrors;
            result_.sharedError = clash.outcome.error;
        }
    }

    void tryOne(const Stimulus& stimulus, std::string origin) {
        Duel duel = makeDuel();
        Clash clash = duel.run(stimulus);
        abort_.check();
        result_.valuesCompared += duel.valuesCompared();
        note(duel, stimulus, std::move(clash), std::move(origin));
    }

    void tryRecorded(const Subject& owner) {
        for (const TraceFile& file : owner.model->entry().traceFiles) {
            RecordedInputs traces(owner, file.path);
            for (std::size_t number = 0; !result_.finding && traces.nextTrace(); ++number) {
                if (!traces.readOn()) {
                    continue;
                }
                ++result_.recordedTraces;
                const std::string origin = fmt::format("trace {} of {}", number, file.path);
                if (traces.hasEnded()) {
                    tryOne(inputs_.read(traces.part()), origin);
                } else if (!agreeOnRest(traces)) {
                    const std::uint64_t sharedErrors = result_.sharedErrors;
                    tryOne(readAgain(owner, file.path, number, traces.ticks()), origin);
                    if (!result_.finding && result_.sharedErrors == sharedErrors) {
                        throw unsteadyError("in " + origin);
                    }
                }
            }
        }
    }

    /// Holds only a part of the trace at a time.
    bool agreeOnRest(RecordedInputs& traces) {
        Duel duel = makeDuel();
        duel.reset();
        bool agrees = true;
        do {
            agrees = duel.runOn(inputs_.read(traces.part()));
        } while (agrees && traces.readOn());
        agrees = agrees && duel.finish();
        abort_.check();
        if (agrees) {
            result_.ticks += traces.ticks();
            result_.valuesCompared += duel.valuesCompared();
        }
        return agrees;
    }

    Stimulus readAgain(const Subject& owner, const std::string& file, std::size_t number,
                       Tick ticks) const {
        RecordedInputs traces(owner, file);
        for (std::size_t passed = 0; passed <= number; ++passed) {
            traces.nextTrace();
        }
        Stimulus stimulus;
        while (stimulus.size() < ticks && traces.readOn()) {
            std::ranges::move(inputs_.read(traces.part()), std::back_inserter(stimulus));
        }
        return stimulus;
    }

    void searchStates() {
        if (!isOpen()) {
            return;
        }
        Duel duel = makeDuel();
        const TraceBuffer none;
        std::vector<const Subject*> guides;
        for (Rig* rig : {&duel.first(), &duel.second()}) {
            const Subject& subject = rig == &duel.first() ? first_ : second_;
            rig->load(none);
            rig->reset();
            if (const std::string reason = whyNoStates(*rig, *rules_); reason.empty()) {
                guides.push_back(&subject);
            } else {
                result_.whyNotExhausted = fmt::format("for {}, {}", subject.name(), reason);
                closed_.push_back(&subject);
            }
        }
        if (guides.size() == 2) {
            searchPairs(duel);
        } else if (guides.size() == 1) {
            followStates(*guides[0]);
        }
    }

    void searchPairs(Duel& duel) {
        const auto show = [&](std::size_t states) {
            effort_.onProgress(
                [&] { return fmt::format("searching: {}", counted(states, "state")); });
        };
        const auto isWanted = [](Clash::Kind clash) { return clash != Clash::Kind::BothErr; };
        const std::uint64_t share = budget_.left() / (inputs_.isComplete() ? 4 : 8) * 3;
        const PairSearch::Result found =
            PairSearch(duel, inputs_, {share, kMostStateBytes, budget_, isWanted, show})
                .fromReset();
        budget_.spend(found.ticks);
        result_.states = found.states;
        result_.steps = found.ticks / 2;
        result_.valuesCompared += duel.valuesCompared();
        abort_.check();
        result_.sharedErrors += found.deadEnds;
        result_.isEquivalent = found.isExhausted && inputs_.isComplete();
        result_.whyNotExhausted = inputs_.isComplete() ? fmt::format("the search stopped after {}",
                                                                     counted(found.states, "state"))
                                                       : inputs_.whyIncomplete();
        if (!found.stimulus.empty()) {
            confirm(found.stimulus, found.stimulus.size() - 1);
        }
    }

    /// Goes to each state first, and then through each edge.
    void followStates(const Subject& guide) {
        const StateGraph graph(guide, inputs_, {}, budget_.left() / 16, budget_);
        budget_.spend(graph.edgeCount());
        const std::size_t states = graph.states().size();
        const std::uint64_t reserve = budget_.left() / 3;
        const auto make = [&](std::size_t index, Random& random) {
            // The deep states come first: random inputs find the others anyway.
            Stimulus path = index < states
                                ? graph.states().pathTo(states - 1 - index, inputs_).first
                                : graph.pathThrough(graph.edgeCount() - 1 - (index - states));
            inputs_.extend(path, kTicksBehind, random);
            return path;
        };
        tryMany(states + graph.edgeCount(), make, reserve);
    }

    void followSource(const Subject& subject) {
        Subject counting = subject;
        try {
            if (isOpen()) {
                counting = Subject::instrument(*subject.model, subject.implementation);
            }
        } catch (const Error& error) {
            result_.whyNotExhausted += fmt::format("; nor could it follow the source of {}: {}",
                                                   subject.name(), error.diagnostic().message);
        }
        if (counting.instrumented) {
            const std::vector<Stimulus> found =
                findFrontier(counting, inputs_, budget_.left() / 2, budget_, effort_);
            const auto make = [&](std::size_t index, Random& random) {
                Stimulus path = found[found.size() - 1 - index];
                inputs_.extend(path, kTicksBehind, random);
                return path;
            };
            tryMany(found.size(), make, 0);
        }
    }

    void tryRandom(std::uint64_t reserve) {
        const Tick shortest = std::clamp<Tick>(costOf(0), 16, 1024);
        const auto make = [&](std::size_t index, Random& random) {
            Stimulus stimulus;
            // Each doubling of the length comes half as often.
            const Tick length = shortest << std::min(std::countr_zero(index + 1), 12);
            inputs_.extend(stimulus, std::min(length, inputs_.longestStimulus()), random);
            return stimulus;
        };
        tryMany(std::numeric_limits<std::size_t>::max(), make, reserve);
    }

    /// Each stimulus has a seed of its own and the first that clashes is taken, so the number of
    /// threads does not change what is found.
    void tryMany(std::size_t count, const std::function<Stimulus(std::size_t, Random&)>& make,
                 std::uint64_t reserve) {
        const std::size_t batch = costOf(0) > 10'000 ? 16 : 256;
        const std::uint64_t seed = seeds_();
        const auto makeAt = [&](std::size_t index) {
            Random random(seed + index);
            return make(index, random);
        };
        std::vector<std::optional<Duel>> duels(std::min(effort_.threads(), batch));
        for (std::size_t first = 0; first < count && isOpen() && budget_.left() > reserve;
             first += batch) {
            std::vector<std::optional<Clash>> clashes(std::min(batch, count - first));
            std::atomic<bool> hasClashed{false};
            std::atomic<std::size_t> next{0};
            std::atomic<std::uint64_t> compared{0};
            const auto work = [&](std::size_t lane) {
                Duel& duel = duels[lane] ? *duels[lane] : duels[lane].emplace(makeDuel());
                const std::uint64_t before = duel.valuesCompared();
                for (std::size_t index = 0;
                     !hasClashed && !budget_.isCutShort() && (index = next++) < clashes.size();) {
                    Clash clash = duel.run(makeAt(first + index));
                    if (!abort_.requested()) {
                        if (clash.isReal()) {
                            hasClashed = true;
                        }
                        clashes[index] = std::move(clash);
                    }
                }
                compared += duel.valuesCompared() - before;
            };
            effort_.forEach(duels.size(), work, [&](std::size_t) {
                return fmt::format("comparing: {} in {}", counted(result_.ticks, "tick"),
                                   counted(result_.generatedTraces, "trace"));
            });
            result_.valuesCompared += compared;
            for (std::size_t index = 0;
                 index < clashes.size() && clashes[index] && !result_.finding; ++index) {
                ++result_.generatedTraces;
                budget_.spend(costOf(clashes[index]->tick));
                if (clashes[index]->isReal()) {
                    confirm(makeAt(first + index), clashes[index]->tick);
                } else {
                    note(*duels[0], {}, std::move(*clashes[index]), {});
                }
            }
        }
    }

    void confirm(const Stimulus& stimulus, Tick tick) {
        tryOne(stimulus, {});
        if (!result_.finding) {
            throw unsteadyError(fmt::format("at tick {}", tick));
        }
    }

    void shrinkFinding() {
        Finding& finding = *result_.finding;
        Budget budget(std::max(options_.ticks, 1000 * costOf(0)) * 4, options_.seconds, abort_);
        Duel duel = makeDuel(SchedulerOptions().waves);
        Duel quick = makeDuel();
        // A wrong output says more than an error, so shrinking may turn an error into one.
        Clash::Kind kind = finding.clash.kind;
        const auto shows = [&](const Stimulus& smaller) -> std::optional<Tick> {
            const Clash clash = quick.run(smaller);
            budget.spend(costOf(smaller.size()));
            effort_.onProgress(
                [&] { return fmt::format("shrinking: {}", counted(stimulus_.size(), "tick")); });
            if (abort_.requested() || (clash.kind != kind && clash.kind != Clash::Kind::Differs)) {
                return std::nullopt;
            }
            kind = clash.kind;
            finding.clash = clash;
            quick.restate(finding.clash, first_.name());
            finding.ticks = quick.first().recorded();
            return clash.tick + 1;
        };
        finding.isMinimal = shrink(stimulus_, inputs_, shows, [&] { return !budget.isOver(); }) &&
                            !abort_.requested();
        finding.inputs = inputsText(stimulus_, inputs_);
        finding.ticks.truncate(stimulus_.size());
        if (Clash drawn = duel.run(stimulus_); !abort_.requested() && drawn.kind == kind) {
            duel.restate(drawn, first_.name());
            finding.clash = std::move(drawn);
        }
    }

    const Subject& first_;
    const Subject& second_;
    const SearchOptions& options_;
    const Effort& effort_;
    const Abort& abort_;
    std::shared_ptr<const Rules> rules_;
    SharedInputs shared_;
    InputSpace inputs_;
    Budget budget_;
    Random seeds_{options_.seed};
    /// Those whose state cannot be seen.
    std::vector<const Subject*> closed_;
    Stimulus stimulus_;
    Compared result_;
};

}  // namespace

Compared compare(const Subject& first, const Subject& second, const SearchOptions& options,
                 const Effort& effort) {
    return Comparer(first, second, options, effort).run();
}

}  // namespace retick::quality
