#include "components/reaction/step_order.h"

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
    if (step.hasTable()) {
        std::for_each_n(graph.tables.begin() + step.other, step.detail, visitIfThere);
    } else {
        visitIfThere(step.other);
    }
}

/// Fewer steps come back from a cycle.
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
    std::vector<Id> ranks(order.size());
    for (Id rank = 0; rank < order.size(); ++rank) {
        ranks[order[rank]] = rank;
    }
    // A Wait for a Join is never needless.
    std::vector<Id> awaited(order.size(), kNone);
    for (const auto& [before, behind] : graph.orders) {
        awaited[behind] = ranks[before];
    }
    // When a step runs, all that stands before this rank has run or never will.
    std::vector<Id> settled(order.size(), kNone);
    settled[graph.start] = 0;
    if (const Id resume = graph.resumes[Places::kRootThread]; resume != kNone) {
        settled[resume] = 0;
    }
    for (const Id id : order) {
        Step& step = graph.steps[id];
        if (step.move == Move::Wait && awaited[step.next] < settled[id]) {
            step.move = Move::Pass;
        }
        const Id rank = step.move == Move::Wait   ? ranks[step.next]
                        : step.move == Move::Join ? ranks[id]
                                                  : settled[id];
        forEachNext(graph, step, [&](Id next) { settled[next] = std::min(settled[next], rank); });
    }
}

}  // namespace

std::optional<std::vector<Id>> orderSteps(StepGraph& graph) {
    std::vector<Id> order = sortSteps(graph);
    if (order.size() < graph.steps.size()) {
        return std::nullopt;
    }
    dropNeedlessWaits(graph, order);
    return order;
}

}  // namespace retick::reaction
