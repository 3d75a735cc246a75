// Ranks the steps of a graph, and lists those that do something.
#include "components/reaction/sorted_code.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace retick::reaction {
namespace {

template <typename Visit>
void forEachNext(const StepGraph& graph, const Step& step, const Visit& visit) {
    const auto visitIfThere = [&](Id next) {
        if (next != kNone) {
            visit(next);
        }
    };
    visitIfThere(step.next);
    if (step.move == Move::Switch || step.move == Move::Join) {
        std::for_each_n(&graph.tables[step.other], step.detail, visitIfThere);
    } else {
        visitIfThere(step.other);
    }
}

/// Where there is a choice, the order is that of the source. Fewer steps come back from a cycle.
std::vector<Id> sortSteps(StepGraph& graph) {
    std::sort(graph.orders.begin(), graph.orders.end());
    std::vector<Id> firstOrders(graph.steps.size(), kNone);
    for (Id index = graph.orders.size(); index-- > 0;) {
        firstOrders[graph.orders[index].first] = index;
    }
    const auto forEachSuccessor = [&](Id id, const auto& visit) {
        forEachNext(graph, graph.steps[id], visit);
        for (Id index = firstOrders[id];
             index < graph.orders.size() && graph.orders[index].first == id; ++index) {
            visit(graph.orders[index].second);
        }
    };
    std::vector<std::uint32_t> waitsFor(graph.steps.size());
    for (Id id = 0; id < graph.steps.size(); ++id) {
        forEachSuccessor(id, [&](Id successor) { ++waitsFor[successor]; });
    }
    std::vector<Id> order;
    order.reserve(graph.steps.size());
    // The steps that were passed over, and have become free since.
    std::priority_queue<Id, std::vector<Id>, std::greater<>> late;
    for (Id front = 0; front < graph.steps.size(); ++front) {
        for (Id id = waitsFor[front] == 0 ? front : kNone; id != kNone;) {
            order.push_back(id);
            forEachSuccessor(id, [&](Id successor) {
                if (--waitsFor[successor] == 0 && successor < front) {
                    late.push(successor);
                }
            });
            id = late.empty() ? kNone : late.top();
            if (id != kNone) {
                late.pop();
            }
        }
    }
    return order;
}

/// A thread that has waited for a later step than a signal's need not wait for that signal.
void dropNeedlessWaits(StepGraph& graph, const std::vector<Id>& order) {
    std::vector<Id> places(order.size());
    for (Id place = 0; place < order.size(); ++place) {
        places[order[place]] = place;
    }
    std::vector<Id> awaited(order.size());
    for (const auto& [before, behind] : graph.orders) {
        awaited[behind] = places[before];
    }
    // When a step runs, all that stands before this place has run or never will.
    std::vector<Id> settled(order.size(), kNone);
    settled[graph.start] = settled[graph.resume] = 0;
    for (const Id id : order) {
        Step& step = graph.steps[id];
        if (step.move == Move::Wait && awaited[step.next] < settled[id]) {
            step.move = Move::Pass;
        }
        const Id place = step.move == Move::Wait   ? places[step.next]
                         : step.move == Move::Join ? places[id]
                                                   : settled[id];
        forEachNext(graph, step, [&](Id next) { settled[next] = std::min(settled[next], place); });
    }
}

/// Lists the steps last first, so that all that one leads to is known.
class Lister {
public:
    Lister(const StepGraph& graph, const std::vector<Id>& order, bool keepsNotes)
        : graph_(graph),
          order_(order),
          keepsNotes_(keepsNotes),
          listed_(graph.steps.size()),
          ranks_(graph.steps.size(), kNone) {}

    Listing run() {
        for (const Step& step : graph_.steps) {
            if (step.move == Move::Wait || step.move == Move::Arm) {
                ranks_[step.move == Move::Wait ? step.next : step.other] = 0;
            }
        }
        listing_.byRank.push_back(graph_.start);
        for (const Id id : order_) {
            if (ranks_[id] != kNone) {
                ranks_[id] = Listing::kAtRank + listing_.byRank.size();
                listing_.byRank.push_back(id);
            }
        }
        std::for_each(order_.rbegin(), order_.rend(), [this](Id id) { listed_[id] = list(id); });
        for (Id& id : listing_.byRank) {
            id = listed_[id];
        }
        listing_.start = listed_[graph_.start];
        listing_.resume = listed_[graph_.resume];
        return std::move(listing_);
    }

private:
    static constexpr Id kStop = Listing::kStop;

    Id listedOrStop(Id id) const { return id == kNone ? kStop : listed_[id]; }

    Id add(const Step& step) {
        listing_.steps.push_back(step);
        return listing_.steps.size() - 1;
    }

    Id list(Id id) {
        Step step = graph_.steps[id];
        const Id next = listedOrStop(step.next);
        switch (step.move) {
            case Move::Pass:
                return next;
            case Move::Stop:
                return kStop;
            case Move::NoteStart:
            case Move::NoteHolds:
            case Move::NoteFails:
                if (!keepsNotes_) {
                    return next;
                }
                break;
            case Move::Wait:
                return ranks_[step.next];
            case Move::End:
            case Move::Leave:
                step.next = ranks_[step.next];
                return add(step);
            case Move::Arm: {
                // A branch that ends or exits calls for the Join, so only a pause needs this.
                const Id pause = graph_.tables[graph_.steps[step.other].other + kPauses];
                const bool hasBranch = graph_.steps[step.next].move == Move::Spawn;
                return listedOrStop(pause) == kStop && hasBranch
                           ? next
                           : add({.move = Move::Arm, .next = next, .other = ranks_[step.other]});
            }
            case Move::Spawn:
                return listSpawn(next, listed_[step.other]);
            case Move::Switch:
            case Move::Join:
                for (const Id entry : std::span(graph_.tables).subspan(step.other, step.detail)) {
                    listing_.tables.push_back(listedOrStop(entry));
                }
                step.other = listing_.tables.size() - step.detail;
                return add(step);
            default:
                break;
        }
        step.next = next;
        step.other = listedOrStop(step.other);
        return add(step);
    }

    Id listSpawn(Id branch, Id rest) {
        if (branch == kStop || rest == kStop) {
            return branch == kStop ? rest : branch;
        }
        return add(branch >= Listing::kAtRank
                       ? Step{.move = Move::Arm, .next = rest, .other = branch}
                       : Step{.move = Move::Spawn, .next = branch, .other = rest});
    }

    const StepGraph& graph_;
    const std::vector<Id>& order_;
    bool keepsNotes_;
    /// For each step of the graph, the listed one that stands for it.
    std::vector<Id> listed_;
    std::vector<Id> ranks_;
    Listing listing_;
};

}  // namespace

std::shared_ptr<const SortedCode> sortCode(const Plan& plan) {
    std::optional<StepGraph> graph = makeSteps(plan);
    if (!graph) {
        return nullptr;
    }
    const std::vector<Id> order = sortSteps(*graph);
    if (order.size() < graph->steps.size()) {
        return nullptr;
    }
    dropNeedlessWaits(*graph, order);
    return std::make_shared<const SortedCode>(SortedCode{Lister(*graph, order, false).run(),
                                                         Lister(*graph, order, true).run(),
                                                         std::move(graph->onlyChildren)});
}

}  // namespace retick::reaction
