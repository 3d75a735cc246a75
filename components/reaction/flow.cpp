#include "components/reaction/flow.h"

#include <algorithm>

namespace retick::reaction {

Flow::Flow(const Plan& plan, const std::vector<Id>& goals)
    : plan_(plan), sources_(2 * plan.nodes.size()), leads_(sources_.size()) {
    link(plan.program.root);
    std::vector<Point> pending(goals.size());
    std::transform(goals.begin(), goals.end(), pending.begin(), startOf);
    while (!pending.empty()) {
        const Point point = pending.back();
        pending.pop_back();
        if (!leads_[point]) {
            leads_[point] = true;
            pending.insert(pending.end(), sources_[point].begin(), sources_[point].end());
        }
    }
}

Flow::Point Flow::branch(Id statement, std::uint32_t child) const {
    const Node& node = plan_.nodes[statement];
    return child < node.childCount ? startOf(plan_.childrenOf(node)[child]) : endOf(statement);
}

void Flow::link(Id id) {
    const Statement& statement = plan_.program.statements[id];
    const Do what = statement.what;
    for (std::uint32_t index = 0; index < statement.children.size(); ++index) {
        const Id child = statement.children[index];
        link(child);
        addStep(endOf(child), what == Do::Sequence ? branch(id, index + 1)
                              : what == Do::Loop   ? startOf(child)
                                                   : endOf(id));
        if (index > 0 && (what == Do::Parallel ||
                          (what == Do::Abort && statement.delays[index - 1].isImmediate))) {
            addStep(startOf(id), startOf(child));
        }
    }
    switch (what) {
        case Do::Pause:
        case Do::Halt:
        case Do::Await:
        case Do::End:
            return;
        case Do::Exit:
            addStep(startOf(id), branch(statement.target, 1));
            return;
        case Do::Goto:
        case Do::Yield:
            addStep(startOf(id), startOf(statement.target));
            return;
        case Do::Fork:
            addStep(startOf(id), startOf(statement.target));
            break;
        case Do::If:
        case Do::Present:
            addStep(startOf(id), branch(id, 1));
            break;
        default:
            break;
    }
    addStep(startOf(id), branch(id, 0));
}

}  // namespace retick::reaction
