#include "components/reaction/places.h"

#include <algorithm>
#include <optional>

namespace retick::reaction {
namespace {

/// What a condition gives while all signals are absent, if that is always the same.
std::optional<bool> inSilence(const Plan& plan, Id condition) {
    using Form = Condition::Form;
    const auto [form, left, right] = plan.conditions[condition];
    switch (form) {
        case Form::WasPresent:
        case Form::Data:
            return std::nullopt;
        case Form::Not: {
            const std::optional<bool> operand = inSilence(plan, left);
            return operand ? std::optional(!*operand) : std::nullopt;
        }
        case Form::And:
        case Form::Or: {
            const std::optional<bool> first = inSilence(plan, left);
            return first == (form == Form::And) ? inSilence(plan, right) : first;
        }
        default:
            return form == Form::True;
    }
}

/// Whether the statement has work in a silent tick in which its first child rests.
bool isBusyAround(const Plan& plan, const Node& node) {
    if (node.what != Do::Abort && node.what != Do::Suspend) {
        return node.what == Do::Scope && node.hasMemory;
    }
    return std::ranges::any_of(plan.triggersOf(node), [&](const Trigger& trigger) {
        return inSilence(plan, trigger.condition).value_or(true);
    });
}

bool isLeafPlace(const Plan& plan, const Node& node) {
    return node.what == Do::Pause || node.what == Do::Halt ||
           (node.what == Do::Suspend && plan.triggersOf(node)[0].isImmediate);
}

class PlaceFinder {
public:
    PlaceFinder(const Plan& plan, Places& places) : plan_(plan), places_(places) {
        std::vector<Id> leaves;
        for (Id id = 0; id < plan.nodes.size(); ++id) {
            if (isLeafPlace(plan, plan.nodes[id])) {
                leaves.push_back(id);
            }
        }
        canRest_ = plan.around(leaves);
    }

    /// The threads of a Parallel are only listed, to be visited later.
    void visit(Id id, Id thread, bool isBusy) {
        const Node& node = plan_.nodes[id];
        const std::span<const Id> children = plan_.childrenOf(node);
        const Id first = places_.all.size();
        if (isLeafPlace(plan_, node) || (node.what == Do::Parallel && canRest_[id])) {
            places_.all.push_back({id, node.what == Do::Halt && !isBusy});
        }
        if (node.what == Do::Parallel) {
            places_.threads.insert(places_.threads.end(), children.rbegin(), children.rend());
        } else {
            for (const Id child : children) {
                visit(child, thread, isBusy || (child == children[0] && isBusyAround(plan_, node)));
            }
        }
        places_.extents[id] = {thread, first, static_cast<Id>(places_.all.size())};
    }

private:
    const Plan& plan_;
    Places& places_;
    std::vector<bool> canRest_;
};

}  // namespace

Places::Places(const Plan& plan)
    : all{{kNone, true}}, threads{plan.program.root}, extents(plan.nodes.size()) {
    PlaceFinder finder(plan, *this);
    for (Id thread = 0; thread < threads.size(); ++thread) {
        finder.visit(threads[thread], thread, false);
    }
}

}  // namespace retick::reaction
