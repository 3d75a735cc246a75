#include "components/reaction/surface.h"

namespace retick::reaction {
namespace {

std::uint64_t ownCodes(const Plan& plan, const Node& node, const std::vector<std::uint64_t>& all) {
    const auto child = [&](std::uint32_t index) {
        return index < node.childCount ? all[plan.childrenOf(node)[index]] : kCanEnd;
    };
    std::uint64_t codes = child(0);
    switch (node.what) {
        case Do::Pause:
        case Do::Halt:
            return kCanPause;
        case Do::Exit:
            return std::uint64_t{1} << node.target;
        case Do::Sequence:
            for (std::uint32_t index = 1; index < node.childCount && (codes & kCanEnd) != 0;
                 ++index) {
                codes = (codes & ~kCanEnd) | child(index);
            }
            return codes;
        case Do::Parallel:
            for (std::uint32_t index = 1; index < node.childCount; ++index) {
                codes = together(codes, child(index));
            }
            return codes;
        case Do::If:
        case Do::Present:
            return codes | child(1);
        case Do::Loop:
            return codes & ~kCanEnd;
        case Do::Trap:
            return beyondTrap(codes) | ((codes & kCanExitInnermost) != 0 ? child(1) : 0);
        case Do::Abort:
            if (node.isWeak && (codes & (kCanEnd | kCanPause)) == 0) {
                return codes;
            }
            for (std::uint32_t index = 0; index < node.triggerCount; ++index) {
                codes |=
                    plan.triggers[node.firstTrigger + index].isImmediate ? child(1 + index) : 0;
            }
            return codes;
        case Do::Suspend:
            return codes | (plan.triggers[node.firstTrigger].isImmediate ? kCanPause : 0);
        default:
            return codes;
    }
}

void fill(const Plan& plan, Id id, std::vector<std::uint64_t>& all) {
    const Node& node = plan.nodes[id];
    for (const Id child : plan.childrenOf(node)) {
        fill(plan, child, all);
    }
    all[id] = ownCodes(plan, node, all);
}

}  // namespace

std::vector<std::uint64_t> surfaceCodes(const Plan& plan) {
    std::vector<std::uint64_t> all(plan.nodes.size());
    fill(plan, plan.program.root, all);
    return all;
}

}  // namespace retick::reaction
