// The walk that runs what must run.
#include "components/reaction/constructive.h"

#include <algorithm>

#include "components/mutants.h"

namespace retick::reaction {
namespace {

/// How often a tick looks at the clock.
constexpr std::size_t kRoundsPerGlance = 16;

}  // namespace

Constructive::Constructive(const Plan& plan, Effects& effects)
    : Control(plan, effects),
      positions_(plan.nodes.size()),
      progress_(plan.nodes.size()),
      possibleAt_(plan.signals.size()) {
    for (Id signal = 0; signal < plan.signals.size(); ++signal) {
        possibleAt_[signal] = plan.signals[signal].isEmitted ? walk_ : 0;
    }
}

void Constructive::runThreads(bool isFirst) {
    if (hasEnded_ && !isFirst) {
        return;
    }
    const Id root = plan_.program.root;
    horizon_ = 1;
    Code code = isFirst ? run<Entry::Start>(root) : run<Entry::Resume>(root);
    std::uint64_t steps = steps_ - 1;
    std::size_t open = 0;
    for (std::size_t round = 1; code == kBlocked; ++round) {
        if (round % kRoundsPerGlance == 0) {
            effects_.patience().checkLongTick(tick_, plan_.program, {});
        }
        const bool hasMoved = std::exchange(steps, steps_) != steps_;
        if (hasMoved) {
            looksAhead_ = false;
            absentAhead_.clear();
        }
        const std::size_t known = absentAhead_.size();
        const std::size_t wasOpen = std::exchange(open, findPotentials());
        if (!hasMoved && open == wasOpen && absentAhead_.size() == known &&
            std::exchange(looksAhead_, true)) {
            failCausality();
        }
        code = run<Entry::Proceed>(root);
    }
    hasEnded_ = code == kEnds;
}

template <Constructive::Entry entry>
Code Constructive::run(Id id) {
    const Node& node = plan_.nodes[id];
    if constexpr (entry == Entry::Start) {
        effects_.noteStart(id);
    }
    switch (node.what) {
        case Do::Pause:
            return entry == Entry::Start ? kPauses : kEnds;
        case Do::Halt:
            return kPauses;
        case Do::Exit:
            return node.target;
        case Do::Emit:
        case Do::Assign:
        case Do::Initialize:
        case Do::Call:
            return runAction(id, node);
        case Do::Sequence:
            return runSequence<entry>(id, node);
        case Do::If:
        case Do::Present:
            return runBranch<entry>(id, node);
        case Do::Parallel:
            return runParallel<entry>(node);
        case Do::Loop:
            return runLoop<entry>(id, node);
        case Do::Scope:
            return runScope<entry>(id, node);
        case Do::Trap:
            return runTrap<entry>(id, node);
        case Do::Abort:
            return runAbort<entry>(id, node);
        case Do::Suspend:
            return runSuspend<entry>(id, node);
        default:
            return kEnds;
    }
}

Code Constructive::runAction(Id id, const Node& node) {
    if (node.action != kNone && !isReady(node.action)) {
        return kBlocked;
    }
    ++steps_;
    if (node.what == Do::Emit) {
        emit(id);
    } else if (node.what == Do::Initialize) {
        initialize(node);
    } else {
        perform(node.action);
    }
    return kEnds;
}

template <Constructive::Entry entry>
Code Constructive::runSequence(Id id, const Node& node) {
    if (node.childCount == 0) {
        return kEnds;
    }
    const std::span<const Id> children = plan_.childrenOf(node);
    Id index = entry == Entry::Start ? 0 : positions_[id].child;
    Code code = run<entry>(children[index]);
    while (code == kEnds && ++index < node.childCount) {
        code = run<Entry::Start>(children[index]);
    }
    positions_[id].child = index;
    return code;
}

template <Constructive::Entry entry>
Code Constructive::runBranch(Id id, const Node& node) {
    Id& child = positions_[id].child;
    if (entry != Entry::Start && child != kNone) {
        return run<entry>(plan_.childrenOf(node)[child]);
    }
    const Truth truth = decide(plan_.triggers[node.firstTrigger].condition);
    if (truth == Truth::Unknown) {
        child = kNone;
        return kBlocked;
    }
    effects_.noteTest(id, 0, truth == Truth::True);
    child = truth == Truth::True ? 0 : 1;
    return child < node.childCount ? run<Entry::Start>(plan_.childrenOf(node)[child]) : kEnds;
}

template <Constructive::Entry entry>
Code Constructive::runParallel(const Node& node) {
    Code highest = kEnds;
    for (const Id child : plan_.childrenOf(node)) {
        Code& code = positions_[child].code;
        if (entry == Entry::Start || code == (entry == Entry::Resume ? kPauses : kBlocked)) {
            code = run<entry>(child);
        }
        highest = std::max(highest, code);
    }
    return highest;
}

template <Constructive::Entry entry>
Code Constructive::runLoop(Id id, const Node& node) {
    bool& isFresh = progress_[id].isFresh;
    if constexpr (entry != Entry::Proceed) {
        isFresh = entry == Entry::Start;
    }
    const Id body = plan_.childrenOf(node)[0];
    Code code = run<entry>(body);
    if (code == kEnds && !std::exchange(isFresh, true)) {
        code = run<Entry::Start>(body);
    }
    if (code == kEnds) {
        throw EndlessTick(plan_.program.at(plan_.program.statements[id].span,
                                           "instantaneous loop: the tick never ends"));
    }
    return code;
}

template <Constructive::Entry entry>
Code Constructive::runScope(Id id, const Node& node) {
    if constexpr (entry == Entry::Start) {
        for (const Id signal : plan_.program.statements[id].signals) {
            possibleAt_[signal] = plan_.signals[signal].isEmitted ? walk_ : 0;
        }
        renew(id);
    }
    const Code code = run<entry>(plan_.childrenOf(node)[0]);
    if (node.hasMemory && code == kPauses) {
        rememberSignalsOf(id);
    }
    return code;
}

template <Constructive::Entry entry>
Code Constructive::runTrap(Id id, const Node& node) {
    Id& child = positions_[id].child;
    if constexpr (entry == Entry::Start) {
        child = 0;
    }
    const std::span<const Id> children = plan_.childrenOf(node);
    const Code code = run<entry>(children[child]);
    if (child != 0 || code <= kPauses || code == kBlocked) {
        return code;
    }
    if (code > 2) {
        return code - 1;
    }
    child = 1;
    return node.childCount > 1 ? run<Entry::Start>(children[1]) : kEnds;
}

template <Constructive::Entry entry>
Code Constructive::runAbort(Id id, const Node& node) {
    Progress& progress = progress_[id];
    const std::span<const Id> children = plan_.childrenOf(node);
    if (entry != Entry::Start && positions_[id].child != 0) {
        return run<entry>(children[positions_[id].child]);
    }
    if constexpr (entry != Entry::Proceed) {
        positions_[id].child = 0;
        progress.counted = progress.passed = 0;
        progress.hasFired = progress.hasEntered = false;
        progress.isFresh = entry == Entry::Start;
    }
    if (node.hasMemory && progress.isFresh && !loadCounts(node, progress)) {
        return kBlocked;
    }
    const bool isDecided = testDelays(id, node, progress);
    Code& body = positions_[children[0]].code;
    if (node.isWeak || (isDecided && !progress.hasFired)) {
        if (!std::exchange(progress.hasEntered, true)) {
            body =
                progress.isFresh ? run<Entry::Start>(children[0]) : run<Entry::Resume>(children[0]);
        } else if (body == kBlocked) {
            body = run<Entry::Proceed>(children[0]);
        }
        if (isDecided && (!progress.hasFired || body > kPauses)) {
            return body;
        }
    }
    if (!isDecided) {
        return kBlocked;
    }
    positions_[id].child = 1 + progress.passed;
    return run<Entry::Start>(children[positions_[id].child]);
}

bool Constructive::loadCounts(const Node& node, Progress& progress) {
    for (; progress.counted < node.triggerCount; ++progress.counted) {
        if (const Id load = plan_.triggers[node.firstTrigger + progress.counted].load;
            load != kNone) {
            if (!isReady(load)) {
                return false;
            }
            ++steps_;
            perform(load);
        }
    }
    return true;
}

/// Tells whether it is known which delay ends, if any.
bool Constructive::testDelays(Id id, const Node& node, Progress& progress) {
    while (!progress.hasFired && progress.passed < node.triggerCount) {
        const Trigger& trigger = plan_.triggers[node.firstTrigger + progress.passed];
        if (trigger.isImmediate || !progress.isFresh) {
            const Truth truth = foresee(trigger.condition);
            if (truth == Truth::Unknown) {
                return false;
            }
            ++steps_;
            effects_.noteTest(id, progress.passed, truth == Truth::True);
            progress.hasFired =
                truth == Truth::True && (trigger.countDown == kNone || test(trigger.countDown));
        }
        progress.passed += progress.hasFired ? 0 : 1;
    }
    return true;
}

template <Constructive::Entry entry>
Code Constructive::runSuspend(Id id, const Node& node) {
    Progress& progress = progress_[id];
    const Id body = plan_.childrenOf(node)[0];
    if constexpr (entry != Entry::Proceed) {
        progress.passed = 0;
        progress.hasFired = progress.hasEntered = false;
        progress.isFresh = entry == Entry::Start;
        positions_[id].child = entry == Entry::Start ? kNone : positions_[id].child;
    } else if (progress.hasEntered) {
        return run<Entry::Proceed>(body);
    }
    if (!testDelays(id, node, progress)) {
        return kBlocked;
    }
    if (progress.hasFired) {
        return kPauses;
    }
    progress.hasEntered = true;
    return std::exchange(positions_[id].child, 0) == kNone ? run<Entry::Start>(body)
                                                           : run<Entry::Resume>(body);
}

Constructive::Truth Constructive::decide(Id condition) {
    const Condition& tested = plan_.conditions[condition];
    const Truth truth = tested.form != Condition::Form::Data ? foresee(condition)
                        : !isReady(tested.left)              ? Truth::Unknown
                        : test(tested.left)                  ? Truth::True
                                                             : Truth::False;
    steps_ += truth == Truth::Unknown ? 0 : 1;
    return truth;
}

bool Constructive::isReady(Id action) const {
    const std::span<const Need> needs = plan_.needsOf(plan_.actions[action]);
    return std::none_of(needs.begin(), needs.end(),
                        [this](const Need& need) { return isOpen(need.signal); });
}

Constructive::Truth Constructive::foreseeCompound(const Condition& test) {
    const auto truthOf = [](bool holds) { return holds ? Truth::True : Truth::False; };
    switch (test.form) {
        case Condition::Form::WasPresent:
            return truthOf(signals_[test.left].wasPresent);
        case Condition::Form::Not: {
            const Truth operand = foresee(test.left);
            return operand == Truth::Unknown ? operand : truthOf(operand == Truth::False);
        }
        case Condition::Form::And:
        case Condition::Form::Or: {
            const Truth deciding = truthOf(test.form == Condition::Form::Or);
            const Truth left = foresee(test.left);
            if (left == deciding) {
                return deciding;
            }
            const Truth right = foresee(test.right);
            return right == deciding || left != Truth::Unknown ? right : Truth::Unknown;
        }
        case Condition::Form::Data:
            return Truth::Unknown;
        default:
            return truthOf(test.form == Condition::Form::True);
    }
}

void Constructive::saveThreads(ControlState& state) const {
    if (!hasEnded_) {
        listRestingPlaces(plan_.program.root, state);
    }
}

void Constructive::listRestingPlaces(Id id, ControlState& state) const {
    for (;;) {
        const Node& node = plan_.nodes[id];
        const std::span<const Id> children = plan_.childrenOf(node);
        if (node.what == Do::Parallel) {
            for (const Id child : children) {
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

void Constructive::loadThreads(std::span<const std::uint32_t> threads) {
    hasEnded_ = threads.empty();
    for (Id id : threads) {
        positions_[id].child = kNone;
        for (Id parent = plan_.nodes[id].parent; parent != kNone; parent = plan_.nodes[id].parent) {
            const Node& node = plan_.nodes[parent];
            Position& position = positions_[parent];
            const bool isLoaded = std::exchange(position.loadedAt, tick_) == tick_;
            if (node.what == Do::Parallel && !isLoaded) {
                for (const Id child : plan_.childrenOf(node)) {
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

std::unique_ptr<Control> makeConstructive(const Plan& plan, Effects& effects) {
    return std::make_unique<Constructive>(plan, effects);
}

}  // namespace retick::reaction
