// The walk that finds what can still be emitted, and the error for a tick that it cannot help.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "components/reaction/constructive.h"
#include "components/reaction/surface.h"

namespace retick::reaction {
namespace {

constexpr std::size_t kMostWaitsShown = 12;

}  // namespace

/// Tells how many signals are still open.
std::size_t Constructive::findPotentials() {
    ++walk_;
    possibleCount_ = 0;
    can<Entry::Proceed>(plan_.program.root);
    horizon_ = walk_;
    return possibleCount_;
}

template <Constructive::Entry entry>
Constructive::Codes Constructive::can(Id id) {
    const Node& node = plan_.nodes[id];
    switch (node.what) {
        case Do::Pause:
            return entry == Entry::Start ? kCanPause : kCanEnd;
        case Do::Halt:
            return kCanPause;
        case Do::Exit:
            return Codes{1} << node.target;
        case Do::Emit:
            possibleCount_ += std::exchange(possibleAt_[node.target], walk_) != walk_ ? 1 : 0;
            signals_[node.target].possibleEmitter = id;
            return kCanEnd;
        case Do::Sequence:
            return canSequence<entry>(id, node);
        case Do::If:
        case Do::Present:
            return canBranch<entry>(id, node);
        case Do::Parallel:
            return canParallel<entry>(node);
        case Do::Loop: {
            const Id body = plan_.childrenOf(node)[0];
            Codes codes = can<entry>(body);
            const bool isFresh =
                entry == Entry::Start || (entry == Entry::Proceed && progress_[id].isFresh);
            if ((codes & kCanEnd) != 0 && !isFresh) {
                codes |= canStart<entry>(body);
            }
            return codes & ~kCanEnd;
        }
        case Do::Scope:
            return entry == Entry::Start ? canStartScope(id, node)
                                         : can<entry>(plan_.childrenOf(node)[0]);
        case Do::Trap:
            return canTrap<entry>(id, node);
        case Do::Abort:
            return canAbort<entry>(id, node);
        case Do::Suspend:
            return canSuspend<entry>(id, node);
        default:
            return kCanEnd;
    }
}

/// Starts a child of a statement that was entered by `entry`.
template <Constructive::Entry entry>
Constructive::Codes Constructive::canStart(Id id) {
    if constexpr (entry != Entry::Start) {
        origin_ = id;
    }
    return can<Entry::Start>(id);
}

template <Constructive::Entry entry>
Constructive::Codes Constructive::canSequence(Id id, const Node& node) {
    if (node.childCount == 0) {
        return kCanEnd;
    }
    const std::span<const Id> children = plan_.childrenOf(node);
    Id index = entry == Entry::Start ? 0 : positions_[id].child;
    Codes codes = can<entry>(children[index]);
    while ((codes & kCanEnd) != 0 && ++index < node.childCount) {
        codes = (codes & ~kCanEnd) | canStart<entry>(children[index]);
    }
    return codes;
}

template <Constructive::Entry entry>
Constructive::Codes Constructive::canBranch(Id id, const Node& node) {
    const std::span<const Id> children = plan_.childrenOf(node);
    if (entry != Entry::Start && positions_[id].child != kNone) {
        return can<entry>(children[positions_[id].child]);
    }
    const Truth truth = foresee(plan_.triggers[node.firstTrigger].condition);
    Codes codes = 0;
    if (truth != Truth::False) {
        codes |= canStart<entry>(children[0]);
    }
    if (truth != Truth::True) {
        codes |= node.childCount > 1 ? canStart<entry>(children[1]) : kCanEnd;
    }
    return codes;
}

template <Constructive::Entry entry>
Constructive::Codes Constructive::canParallel(const Node& node) {
    Codes codes = kCanEnd;
    for (const Id child : plan_.childrenOf(node)) {
        const Code code = positions_[child].code;
        const bool goesOn =
            entry == Entry::Start || code == (entry == Entry::Resume ? kPauses : kBlocked);
        codes = together(codes, goesOn ? can<entry>(child) : Codes{1} << code);
    }
    return codes;
}

Constructive::Codes Constructive::canStartScope(Id id, const Node& node) {
    const std::vector<Id>& locals = plan_.program.statements[id].signals;
    for (const Id signal : locals) {
        const bool isOpen = plan_.signals[signal].isEmitted &&
                            !(looksAhead_ && absentAhead_.contains({origin_, signal}));
        shadowed_.emplace_back(std::exchange(signals_[signal], {}),
                               std::exchange(possibleAt_[signal], isOpen ? horizon_ : 0));
    }
    const Codes codes = can<Entry::Start>(plan_.childrenOf(node)[0]);
    for (auto signal = locals.rbegin(); signal != locals.rend(); ++signal) {
        if (possibleAt_[*signal] == walk_) {
            --possibleCount_;
        } else if (looksAhead_) {
            absentAhead_.emplace(origin_, *signal);
        }
        std::tie(signals_[*signal], possibleAt_[*signal]) = shadowed_.back();
        shadowed_.pop_back();
    }
    return codes;
}

template <Constructive::Entry entry>
Constructive::Codes Constructive::canTrap(Id id, const Node& node) {
    const std::span<const Id> children = plan_.childrenOf(node);
    if (entry != Entry::Start && positions_[id].child != 0) {
        return can<entry>(children[1]);
    }
    const Codes body = can<entry>(children[0]);
    Codes codes = beyondTrap(body);
    if ((body & kCanExitInnermost) != 0) {
        codes |= node.childCount > 1 ? canStart<entry>(children[1]) : kCanEnd;
    }
    return codes;
}

template <Constructive::Entry entry>
Constructive::Codes Constructive::canAbort(Id id, const Node& node) {
    const Progress& progress = progress_[id];
    const std::span<const Id> children = plan_.childrenOf(node);
    if (entry != Entry::Start && positions_[id].child != 0) {
        return can<entry>(children[positions_[id].child]);
    }
    const bool isBegun = entry == Entry::Proceed;
    const bool isFresh = entry == Entry::Start || (isBegun && progress.isFresh);
    const auto canBody = [&] {
        if (!isBegun || !progress.hasEntered) {
            return isFresh ? canStart<entry>(children[0]) : can<Entry::Resume>(children[0]);
        }
        const Code code = positions_[children[0]].code;
        return code == kBlocked ? can<Entry::Proceed>(children[0]) : Codes{1} << code;
    };
    const Codes body = node.isWeak ? canBody() : kCanPause;
    Codes codes = body & ~(kCanEnd | kCanPause);
    if (codes == body) {
        return codes;
    }
    if (isBegun && progress.hasFired) {
        return codes | canStart<entry>(children[1 + progress.passed]);
    }
    for (Id index = isBegun ? progress.passed : 0; index < node.triggerCount; ++index) {
        const Trigger& trigger = plan_.triggers[node.firstTrigger + index];
        const Truth truth =
            trigger.isImmediate || !isFresh ? foresee(trigger.condition) : Truth::False;
        if (truth != Truth::False) {
            codes |= canStart<entry>(children[1 + index]);
        }
        if (truth == Truth::True && trigger.countDown == kNone) {
            return codes;
        }
    }
    return codes | (node.isWeak ? body : canBody());
}

template <Constructive::Entry entry>
Constructive::Codes Constructive::canSuspend(Id id, const Node& node) {
    const Progress& progress = progress_[id];
    const Id body = plan_.childrenOf(node)[0];
    if (entry == Entry::Proceed && progress.hasEntered) {
        return can<Entry::Proceed>(body);
    }
    const Trigger& trigger = plan_.triggers[node.firstTrigger];
    const Truth truth =
        trigger.isImmediate || entry != Entry::Start ? foresee(trigger.condition) : Truth::False;
    Codes codes = truth == Truth::False ? 0 : kCanPause;
    if (truth != Truth::True) {
        const bool starts = entry == Entry::Start || positions_[id].child == kNone;
        codes |= starts ? canStart<entry>(body) : can<Entry::Resume>(body);
    }
    return codes;
}

void Constructive::failCausality() {
    std::vector<Wait> waits;
    listWaits(plan_.program.root, waits);
    const Program& program = plan_.program;
    const auto spanOf = [&](Id id) {
        while (program.statements[id].span.empty() && plan_.nodes[id].parent != kNone) {
            id = plan_.nodes[id].parent;
        }
        return program.statements[id].span;
    };
    std::vector<Id> undecided;
    std::vector<std::string> names;
    std::vector<Diagnostic> notes;
    for (const Wait& wait : std::span(waits).first(std::min(waits.size(), kMostWaitsShown))) {
        const std::string& name = program.signals[wait.signal].name;
        notes.push_back(program.at(
            spanOf(wait.statement),
            fmt::format(fmt::runtime(wait.isForValue ? "this waits for the value of '{}'"
                                                     : "this waits to know if '{}' is present"),
                        name)));
        if (std::find(undecided.begin(), undecided.end(), wait.signal) == undecided.end()) {
            undecided.push_back(wait.signal);
            names.push_back(fmt::format("'{}' (line {})", name, notes.back().place.line));
        }
    }
    Diagnostic diagnostic =
        program.at(spanOf(waits.at(0).statement),
                   fmt::format("causality error: cannot decide {}{}", fmt::join(names, ", "),
                               waits.size() > kMostWaitsShown ? " and more" : ""));
    diagnostic.notes.assign(notes.begin() + 1, notes.end());
    for (const Id signal : undecided) {
        diagnostic.notes.push_back(program.at(
            spanOf(signals_[signal].possibleEmitter),
            fmt::format("'{}' may still be emitted here", program.signals[signal].name)));
    }
    diagnostic.help =
        "an emission must not depend on its own signal in the same tick; use 'pre' or a pause";
    throw Error(std::move(diagnostic));
}

/// `id` is blocked.
void Constructive::listWaits(Id id, std::vector<Wait>& waits) {
    const Node& node = plan_.nodes[id];
    const Progress& progress = progress_[id];
    const std::span<const Id> children = plan_.childrenOf(node);
    const auto trigger = [&](Id index) { return plan_.triggers[node.firstTrigger + index]; };
    if (node.childCount == 0) {
        listWaitsOfAction(id, node.action, waits);
    } else if (node.what == Do::Parallel) {
        for (const Id child : children) {
            if (positions_[child].code == kBlocked) {
                listWaits(child, waits);
            }
        }
    } else if (node.what == Do::Loop || node.what == Do::Scope) {
        listWaits(children[0], waits);
    } else if (node.what == Do::Abort && positions_[id].child == 0) {
        if (node.hasMemory && progress.isFresh && progress.counted < node.triggerCount) {
            listWaitsOfAction(id, trigger(progress.counted).load, waits);
        } else if (!progress.hasFired && progress.passed < node.triggerCount) {
            listWaitsOfTest(id, trigger(progress.passed).condition, waits);
        }
        if (progress.hasEntered && positions_[children[0]].code == kBlocked) {
            listWaits(children[0], waits);
        }
    } else if (node.what == Do::Suspend ? !progress.hasEntered : positions_[id].child == kNone) {
        listWaitsOfTest(id, trigger(0).condition, waits);
    } else {
        listWaits(children[positions_[id].child], waits);
    }
}

void Constructive::listWaitsOfTest(Id statement, Id condition, std::vector<Wait>& waits) {
    const Condition& test = plan_.conditions[condition];
    if (foresee(condition) != Truth::Unknown) {
        return;
    }
    if (test.form == Condition::Form::Present) {
        waits.push_back({test.left, statement, false});
    } else if (test.form == Condition::Form::Data) {
        listWaitsOfAction(statement, test.left, waits);
    } else {
        listWaitsOfTest(statement, test.left, waits);
        if (test.right != kNone) {
            listWaitsOfTest(statement, test.right, waits);
        }
    }
}

void Constructive::listWaitsOfAction(Id statement, Id action, std::vector<Wait>& waits) const {
    for (const Need& need : plan_.needsOf(plan_.actions[action])) {
        if (isOpen(need.signal)) {
            waits.push_back({need.signal, statement, true});
        }
    }
}

}  // namespace retick::reaction
