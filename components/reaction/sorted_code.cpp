// Lists the steps that do something, and numbers the turns and the cues.
#include "components/reaction/sorted_code.h"

#include <algorithm>
#include <utility>

#include "components/reaction/step_order.h"

namespace retick::reaction {
namespace {

/// Fewer tests in a row are made faster one by one.
constexpr std::size_t kShortestRun = 4;

class Lister {
public:
    Lister(const StepGraph& graph, const std::vector<Id>& order, const Places& places)
        : graph_(graph),
          order_(order),
          places_(places),
          listed_(graph.steps.size()),
          turnOfStep_(graph.steps.size(), kNone) {}

    Listing run() {
        numberTurns();
        listing_.steps.reserve(graph_.steps.size());
        add({Move::Stop});
        // Last first, so that all that a step leads to is known.
        std::for_each(order_.rbegin(), order_.rend(), [this](Id id) { listed_[id] = list(id); });
        for (Id& step : listing_.turns) {
            step = listed_[step];
        }
        listing_.start = listed_[graph_.start];
        listing_.resumes.resize(places_.all.size(), kStop);
        for (Id thread = 0; thread < places_.threads.size(); ++thread) {
            const Places::Extent& extent = places_.extents[places_.threads[thread]];
            listResumes(listedOrStop(graph_.resumes[thread]), extent.first, extent.end);
            addCue(kNone, false);
        }
        findRuns();
        listWakes();
        return std::move(listing_);
    }

private:
    static constexpr Id kStop = Listing::kStop;

    std::span<const Id> tableOf(const Step& step) const {
        return std::span(graph_.tables).subspan(step.other, step.detail);
    }
    Id listedOrStop(Id id) const { return id == kNone ? kStop : listed_[id]; }

    Id add(const Step& step) {
        listing_.steps.push_back(step);
        return listing_.steps.size() - 1;
    }

    Id addTable(std::span<const Id> table) {
        for (const Id entry : table) {
            listing_.tables.push_back(listedOrStop(entry));
        }
        return listing_.tables.size() - table.size();
    }

    Id addCue(Id step, bool isAlwaysAwake) {
        const Id cue = listing_.cues.size();
        listing_.cues.push_back(step);
        listing_.alwaysAwake.resize(cue / 64 + 1);
        listing_.alwaysAwake.back() |= isAlwaysAwake ? bitOf(cue) : 0;
        return cue;
    }

    void numberTurns() {
        for (const Step& step : graph_.steps) {
            if (step.move == Move::Start || step.move == Move::Resume || step.move == Move::Wait) {
                turnOfStep_[step.next] = 0;
            }
        }
        for (const Id id : order_) {
            if (turnOfStep_[id] != kNone) {
                turnOfStep_[id] = listing_.turns.size();
                listing_.turns.push_back(id);
            }
        }
    }

    Id list(Id id) {
        Step step = graph_.steps[id];
        switch (step.move) {
            case Move::Pass:
                return listedOrStop(step.next);
            case Move::Stop:
                return kStop;
            case Move::Wait:
                step.next = turnOfStep_[step.next];
                break;
            case Move::Start:
            case Move::Resume:
                step.other = addTable(tableOf(step));
                step.next = needsJoin(step) ? turnOfStep_[step.next] : kNone;
                break;
            case Move::Join:
                step.other = addTable(tableOf(step));
                break;
            default:
                step.next = listedOrStop(step.next);
                step.other = listedOrStop(step.other);
        }
        return add(step);
    }

    /// A thread that ends or exits calls for the Join, so only a pause may be left to see to.
    bool needsJoin(const Step& fork) const {
        return fork.detail == 0 || listedOrStop(tableOf(graph_.steps[fork.next])[kPauses]) != kStop;
    }

    /// The tests of the place with which a thread begins are made once and for all.
    void listResumes(Id id, Id first, Id end) {
        if (const Step& step = listing_.steps[id]; step.move == Move::IfBefore) {
            listResumes(step.next, first, step.detail);
            listResumes(step.other, step.detail, end);
        } else {
            std::fill(listing_.resumes.begin() + first, listing_.resumes.begin() + end, id);
        }
    }

    void findRuns() {
        std::vector<Step>& steps = listing_.steps;
        std::vector<Id> run;
        for (Id first = steps.size(); first-- > 0; run.clear()) {
            Id end = first;
            for (; steps[end].move == Move::IfPresent; end = steps[end].other) {
                run.push_back(end);
            }
            if (run.size() < kShortestRun) {
                continue;
            }
            for (const Id id : run) {
                const Id cue = addCue(steps[id].next, false);
                steps[id].move = Move::IfAny;
                wakes_.emplace_back(std::exchange(steps[id].detail, cue), cue);
            }
            addCue(end, true);
        }
    }

    void listWakes() {
        for (const auto& [incarnation, thread] : graph_.listeners) {
            wakes_.emplace_back(incarnation, thread);
        }
        std::sort(wakes_.begin(), wakes_.end());
        std::vector<CueBits>& lists = listing_.wakes;
        auto wake = wakes_.begin();
        for (Id incarnation = 0; incarnation <= graph_.incarnations; ++incarnation) {
            listing_.firstWakes.push_back(lists.size());
            for (Id word = kNone; wake != wakes_.end() && wake->first == incarnation; ++wake) {
                if (std::exchange(word, wake->second / 64) != wake->second / 64) {
                    lists.push_back({word, 0});
                }
                lists.back().bits |= bitOf(wake->second);
            }
        }
    }

    const StepGraph& graph_;
    const std::vector<Id>& order_;
    const Places& places_;
    /// For each step of the graph, the listed one that stands for it.
    std::vector<Id> listed_;
    std::vector<Id> turnOfStep_;
    /// An incarnation, and a cue that it wakes.
    std::vector<std::pair<Id, Id>> wakes_;
    Listing listing_;
};

std::optional<Listing> listSteps(const Plan& plan, const Places& places, bool withNotes) {
    std::optional<StepGraph> graph = makeSteps(plan, places, withNotes);
    const std::optional<std::vector<Id>> order = graph ? orderSteps(*graph) : std::nullopt;
    return order ? std::optional(Lister(*graph, *order, places).run()) : std::nullopt;
}

}  // namespace

std::shared_ptr<const SortedCode> SortedCode::of(const Plan& plan) {
    auto code = std::make_shared<SortedCode>(plan);
    std::optional<Listing> plain = listSteps(plan, code->places, false);
    if (!plain) {
        return nullptr;
    }
    code->plain = std::move(*plain);
    return code;
}

const Listing& SortedCode::noted(const Plan& plan) const {
    std::call_once(once_, [&] { noted_ = listSteps(plan, places, true).value(); });
    return noted_;
}

}  // namespace retick::reaction
