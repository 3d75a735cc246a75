#include "schedules/quality/equivalence.h"

#include <fmt/format.h>

#include <atomic>
#include <set>

#include "schedules/quality/pair_search.h"

namespace retick::quality {

std::uint64_t pursue(const Subject& subject, const InputSpace& inputs, const StateGraph& graph,
                     std::vector<Quarry>& quarries, std::uint64_t ticks, const Budget& budget,
                     const Effort& effort) {
    // The same on any machine, so that the number of cores does not change the result.
    constexpr std::size_t kBytesOfOne = kMostStateBytes / 8;
    std::vector<Quarry*> open;
    open.reserve(quarries.size());
    for (Quarry& quarry : quarries) {
        open.push_back(&quarry);
    }
    std::atomic<std::uint64_t> spent{0};
    std::vector<char> isOver(quarries.size());
    // What the easy ones leave of their share goes to the others.
    for (std::uint64_t last = 0; graph.edgeCount() > 0 && !open.empty() && spent < ticks;) {
        const std::uint64_t share = (ticks - spent) / open.size();
        if (share <= 2 * std::exchange(last, share)) {
            break;
        }
        const auto search = [&](std::size_t position) {
            Quarry& quarry = *open[position];
            if (budget.isCutShort()) {
                return;
            }
            // Only a whole graph shows that the model has no endless tick, of which a probe may
            // tire sooner.
            Duel duel(
                std::make_unique<Rig>(
                    subject, Rig::Setup{.job = Rig::Job::Record,
                                        .substitute = graph.isComplete()
                                                          ? nullptr
                                                          : subject.instrumented->startProbe()}),
                std::make_unique<Rig>(
                    subject,
                    Rig::Setup{.substitute = subject.instrumented->startMutant(quarry.mutant)}),
                inputs);
            const auto isWanted = [&](Clash::Kind clash) {
                return clash == Clash::Kind::Differs ||
                       (clash == Clash::Kind::SecondErrs && !quarry.errs);
            };
            PairSearch::Result result =
                PairSearch(duel, inputs, {share, kBytesOfOne, budget, isWanted})
                    .fromGraph(graph, subject.instrumented->mutants()[quarry.mutant]);
            spent += result.ticks;
            isOver[&quarry - quarries.data()] =
                result.isExhausted || !result.stimulus.empty() ? 1 : 0;
            quarry.stimulus = std::move(result.stimulus);
            quarry.isBeyondReach = result.isExhausted && graph.isComplete();
        };
        effort.forEach(open.size(), search, [&](std::size_t done) {
            return fmt::format("{}: searching the states of {} of {} mutants", subject.name(), done,
                               open.size());
        });
        std::erase_if(open,
                      [&](const Quarry* quarry) { return isOver[quarry - quarries.data()] != 0; });
    }
    return spent;
}

std::vector<std::uint32_t> triggersOf(const Subject& subject, const std::vector<Quarry>& quarries) {
    std::set<std::uint32_t> points;
    for (const Quarry& quarry : quarries) {
        const std::span<const std::uint32_t> triggers =
            triggersOf(subject.instrumented->mutants()[quarry.mutant]);
        points.insert(triggers.begin(), triggers.end());
    }
    return {points.begin(), points.end()};
}

void markEquivalents(const Subject& subject, std::vector<MutantResult>& results,
                     const SearchOptions& options, const Effort& effort) {
    std::vector<Quarry> quarries;
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (results[index].status == Status::Survived) {
            quarries.push_back({index});
        }
    }
    const InputSpace inputs(Interface::of(subject, Rig(subject, {}).frame()));
    if (quarries.empty() || !inputs.isComplete()) {
        return;
    }
    const Budget budget(options.ticks, options.seconds, *subject.model->context().abort);
    const StateGraph graph(subject, inputs, triggersOf(subject, quarries), options.ticks / 4,
                           budget);
    if (graph.isComplete()) {
        pursue(subject, inputs, graph, quarries, options.ticks - graph.edgeCount(), budget, effort);
    }
    for (const Quarry& quarry : quarries) {
        if (quarry.isBeyondReach) {
            results[quarry.mutant].status = Status::Equivalent;
        }
    }
}

}  // namespace retick::quality
