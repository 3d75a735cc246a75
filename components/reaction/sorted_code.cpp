// Ranks the steps of a graph, and lists those that do something.
#include "components/reaction/sorted_code.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace retick::reaction {
namespace {

bool hasTable(const Step& step) {
    return step.move == Move::Switch || step.move == Move::Join;
}

/// Where there is a choice, the order is that of the source. Fewer steps come back from a cycle.
std::vector<Id> sortSteps(StepGraph& graph) {
    std::sort(graph.orders.begin(), graph.orders.end());
    std::vector<Id> firstOrders(graph.steps.size(), kNone);
    for (Id index = graph.orders.size(); index-- > 0;) {
        firstOrders[graph.orders[index].first] = index;
    }
    const auto forEachSuccessor = [&](Id id, const auto& visit) {
        const auto visitIfThere = [&](Id successor) {
            if (successor != kNone) {
                visit(successor);
            }
        };
        const Step& step = graph.steps[id];
        visitIfThere(step.next);
        if (hasTable(step)) {
            std::for_each_n(&graph.tables[step.other], step.detail, visitIfThere);
        } else {
            visitIfThere(step.other);
        }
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
        for (const Id id : order_) {
            if (ranks_[id] != kNone) {
                ranks_[id] = listing_.byRank.size();
                listing_.byRank.push_back(id);
            }
        }
        listing_.steps.push_back({Move::Stop});
        std::for_each(order_.rbegin(), order_.rend(), [this](Id id) { listed_[id] = list(id); });
        for (Id& id : listing_.byRank) {
            id = listed_[id];
        }
        listing_.start = listed_[graph_.start];
        listing_.resume = listed_[graph_.resume];
        return std::move(listing_);
    }

private:
    static constexpr Id kStop = 0;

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
        const Step first = listing_.steps[branch];
        return add(first.move == Move::Wait
                       ? Step{.move = Move::Arm, .next = rest, .other = first.next}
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
    return std::make_shared<const SortedCode>(SortedCode{Lister(*graph, order, false).run(),
                                                         Lister(*graph, order, true).run(),
                                                         std::move(graph->onlyChildren)});
}

}  // namespace retick::reaction
