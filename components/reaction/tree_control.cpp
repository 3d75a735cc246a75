#include "components/reaction/tree_control.h"

namespace retick::reaction {

void TreeControl::renew(Id scope) {
    for (const Id signal : plan_.program.statements[scope].signals) {
        signals_[signal] = {};
    }
    perform(plan_.nodes[scope].action);
}

void TreeControl::rememberSignalsOf(Id scope) {
    for (const Id signal : plan_.program.statements[scope].signals) {
        remember(signal);
    }
}

void TreeControl::saveThreads(ControlState& state) const {
    if (!hasEnded_) {
        listRestingPlaces(plan_.program.root, state);
    }
}

void TreeControl::listRestingPlaces(Id id, ControlState& state) const {
    for (;;) {
        const Node& node = plan_.nodes[id];
        const Id* children = plan_.childrenOf(node);
        if (node.what == Do::Parallel) {
            for (const Id child : std::span(children, node.childCount)) {
                if (positions_[child].code == kPauses) {
                    listRestingPlaces(child, state);
                }
            }
            return;
        }
        const Id child = node.what == Do::Loop || node.what == Do::Scope ? 0 : positions_[id].child;
        if (child >= node.childCount) {
            state.push_back(id);
            return;
        }
        id = children[child];
    }
}

void TreeControl::loadThreads(std::span<const std::uint32_t> threads) {
    hasEnded_ = threads.empty();
    for (Id id : threads) {
        positions_[id].child = kNone;
        for (Id parent = plan_.nodes[id].parent; parent != kNone; parent = plan_.nodes[id].parent) {
            const Node& node = plan_.nodes[parent];
            Position& position = positions_[parent];
            const bool isLoaded = std::exchange(position.loadedAt, tick_) == tick_;
            if (node.what == Do::Parallel && !isLoaded) {
                for (const Id child : std::span(plan_.childrenOf(node), node.childCount)) {
                    positions_[child].code = kEnds;
                }
            }
            position.child = plan_.nodes[id].position;
            positions_[id].code = kPauses;
            if (isLoaded) {
                break;
            }
            id = parent;
        }
    }
}

std::vector<Id> TreeControl::restingPlaces(std::span<const std::uint32_t> state) const {
    const std::span<const std::uint32_t> threads = threadsOf(state);
    return {threads.begin(), threads.end()};
}

}  // namespace retick::reaction
