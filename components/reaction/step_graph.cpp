// Makes the steps of a program. A loose end is a step whose `next` is still to be set, and kNone
// stands for a place that control cannot reach.
#include <algorithm>
#include <bit>

#include "components/reaction/sorted_code.h"
#include "components/reaction/surface.h"

namespace retick::reaction {
namespace {

constexpr std::size_t kMostStepsPerStatement = 100;

/// The loose end for each way in which a statement completes.
struct Exits {
    Id ends = kNone;
    Id pauses = kNone;
    /// From code 2 on.
    std::vector<Id> leaves{};

    Code count() const { return 2 + leaves.size(); }
    Id& operator[](Code code) {
        leaves.resize(std::max<std::size_t>(count(), code + 1) - 2, kNone);
        return code == kEnds ? ends : code == kPauses ? pauses : leaves[code - 2];
    }
};

struct Outcomes {
    Id holds = kNone;
    Id fails = kNone;
};

enum class Entry : std::uint8_t { Start, Resume };

class StepMaker {
public:
    explicit StepMaker(const Plan& plan)
        : plan_(plan),
          surfaces_(surfaceCodes(plan)),
          restingChildren_(plan.nodes.size()),
          canRest_(plan.nodes.size()),
          signalSteps_(plan.signals.size()),
          limit_(kMostStepsPerStatement * (plan.nodes.size() + plan.conditions.size()) +
                 plan.needs.size() + plan.signals.size()) {}

    std::optional<StepGraph> run() {
        const Id root = plan_.program.root;
        graph_.steps.reserve(8 * plan_.nodes.size());
        graph_.onlyChildren.resize(plan_.nodes.size());
        findRests(root);
        std::generate(signalSteps_.begin(), signalSteps_.end(), [this] { return add(); });
        Exits exits = make(root, Entry::Start, graph_.start = add());
        graph_.resume = add();
        merge(exits,
              canRest_[root] ? make(root, Entry::Resume, graph_.resume) : Exits{graph_.resume});
        append(exits.ends, {Move::Finish});
        append(exits.pauses, {Move::Stop});
        return isHopeless_ ? std::nullopt : std::optional(std::move(graph_));
    }

private:
    std::span<const Id> childrenOf(Id id) const {
        return {plan_.childrenOf(plan_.nodes[id]), plan_.nodes[id].childCount};
    }
    const Trigger& triggerOf(Id id, std::uint32_t index = 0) const {
        return plan_.triggers[plan_.nodes[id].firstTrigger + index];
    }

    void findRests(Id id) {
        for (const Id child : childrenOf(id)) {
            findRests(child);
            if (canRest_[child]) {
                ++restingChildren_[id];
                graph_.onlyChildren[id] = plan_.nodes[child].position;
            }
        }
        const Do what = plan_.nodes[id].what;
        canRest_[id] = what == Do::Pause || what == Do::Halt || restingChildren_[id] > 0 ||
                       (what == Do::Suspend && triggerOf(id).isImmediate);
    }

    Id add(Step step = {}) {
        graph_.steps.push_back(step);
        return graph_.steps.size() - 1;
    }

    Id append(Id from, Step step) {
        if (from == kNone) {
            return kNone;
        }
        const Id id = add(step);
        return graph_.steps[from].next = id;
    }

    void merge(Id& into, Id from) {
        if (into != kNone && from != kNone) {
            const Id both = append(into, {});
            graph_.steps[from].next = both;
            into = both;
        } else if (from != kNone) {
            into = from;
        }
    }

    void merge(Exits& into, Exits from) {
        for (Code code = 0; code < from.count(); ++code) {
            merge(into[code], from[code]);
        }
    }

    Outcomes ask(Id from, Move move, Id subject) {
        const Id step = append(from, {move, subject});
        const Id fails = add();
        graph_.steps[step].other = fails;
        return {step, fails};
    }

    /// Goes on when nothing can emit the signal any more.
    Id awaitSignal(Id from, Id signal) {
        if (!plan_.signals[signal].isEmitted) {
            return from;
        }
        const Id step = append(append(from, {Move::Wait}), {});
        graph_.orders.emplace_back(signalSteps_[signal], step);
        return step;
    }

    Id awaitValues(Id from, Id action) {
        for (const Need& need : plan_.needsOf(plan_.actions[action])) {
            from = awaitSignal(from, need.signal);
        }
        return from;
    }

    Outcomes test(Id from, Id condition) {
        using Form = Condition::Form;
        const auto [form, left, right] = plan_.conditions[condition];
        if (from == kNone) {
            return {};
        }
        switch (form) {
            case Form::False:
                return {kNone, from};
            case Form::True:
                return {from, kNone};
            case Form::Present:
                return ask(awaitSignal(from, left), Move::IfPresent, left);
            case Form::WasPresent:
                return ask(from, Move::IfWasPresent, left);
            case Form::Data:
                return ask(awaitValues(from, left), Move::IfData, left);
            default:
                break;
        }
        const Outcomes first = test(from, left);
        if (form == Form::Not) {
            return {first.fails, first.holds};
        }
        Outcomes both = test(form == Form::And ? first.holds : first.fails, right);
        merge(both.holds, form == Form::And ? kNone : first.holds);
        merge(both.fails, form == Form::And ? first.fails : kNone);
        return both;
    }

    /// Whether a statement's test holds, or its delay ends.
    Outcomes trigger(Id from, Id id, std::uint32_t index = 0) {
        const Trigger& tested = triggerOf(id, index);
        Outcomes outcomes = test(from, tested.condition);
        outcomes = {append(outcomes.holds, {Move::NoteHolds, id, index}),
                    append(outcomes.fails, {Move::NoteFails, id, index})};
        if (tested.countDown != kNone && outcomes.holds != kNone) {
            const Outcomes counted = ask(outcomes.holds, Move::IfData, tested.countDown);
            outcomes.holds = counted.holds;
            merge(outcomes.fails, counted.fails);
        }
        return outcomes;
    }

    /// For each child, the loose end at which it is resumed.
    std::vector<Id> entrances(Id id, Entry entry, Id from) {
        const std::span<const Id> children = childrenOf(id);
        std::vector<Id> ends(children.size(), kNone);
        if (entry == Entry::Resume && restingChildren_[id] == 1) {
            ends[graph_.onlyChildren[id]] = from;
        } else if (entry == Entry::Resume) {
            for (std::size_t index = 0; index < children.size(); ++index) {
                ends[index] = canRest_[children[index]] ? add() : kNone;
            }
            setTable(append(from, {Move::Switch, id}), ends);
        }
        return ends;
    }

    void setTable(Id step, const std::vector<Id>& table) {
        graph_.steps[step].other = graph_.tables.size();
        graph_.steps[step].detail = table.size();
        graph_.tables.insert(graph_.tables.end(), table.begin(), table.end());
    }

    /// A child that is not there does nothing.
    Exits startChild(Id id, Id index, Id from) {
        if (index >= plan_.nodes[id].childCount) {
            return {from};
        }
        const Id child = childrenOf(id)[index];
        const bool selects = restingChildren_[id] > 1 && canRest_[child];
        return make(child, Entry::Start, selects ? append(from, {Move::Select, id, index}) : from);
    }

    /// Where the child starts, and where it is resumed.
    Exits enterChild(Id id, Id index, Id start, const std::vector<Id>& resumes) {
        Exits exits = startChild(id, index, start);
        if (index < resumes.size()) {
            merge(exits, make(childrenOf(id)[index], Entry::Resume, resumes[index]));
        }
        return exits;
    }

    Exits make(Id id, Entry entry, Id from) {
        isHopeless_ |= graph_.steps.size() > limit_;
        if (from == kNone || isHopeless_) {
            return {};
        }
        const Node& node = plan_.nodes[id];
        const bool starts = entry == Entry::Start;
        from = starts ? append(from, {Move::NoteStart, id}) : from;
        switch (node.what) {
            case Do::Pause:
                return starts ? Exits{.pauses = from} : Exits{from};
            case Do::Halt:
                return {.pauses = from};
            case Do::Exit: {
                Exits exits;
                exits[node.target] = from;
                return exits;
            }
            case Do::Emit:
            case Do::Assign:
            case Do::Initialize:
            case Do::Call:
                return {makeAction(id, from)};
            case Do::Sequence:
                return makeSequence(id, entry, from);
            case Do::If:
            case Do::Present: {
                const std::vector<Id> resumes = entrances(id, entry, from);
                const Outcomes outcomes = trigger(starts ? from : kNone, id);
                Exits exits = enterChild(id, 0, outcomes.holds, resumes);
                merge(exits, enterChild(id, 1, outcomes.fails, resumes));
                return exits;
            }
            case Do::Parallel:
                return makeParallel(id, entry, from);
            case Do::Loop: {
                Exits exits = make(childrenOf(id)[0], entry, from);
                if (!starts) {
                    merge(exits, startChild(id, 0, std::exchange(exits.ends, kNone)));
                }
                isHopeless_ |= exits.ends != kNone;
                return exits;
            }
            case Do::Scope:
                return makeScope(id, entry, from);
            case Do::Trap:
                return makeTrap(id, entry, from);
            case Do::Abort:
                return makeAbort(id, entry, from);
            case Do::Suspend:
                return makeSuspend(id, entry, from);
            default:
                return {from};
        }
    }

    Id makeAction(Id id, Id from) {
        const Node& node = plan_.nodes[id];
        const Id step = node.action == kNone ? append(from, {Move::Emit, node.target})
                        : node.what == Do::Assign || node.what == Do::Call
                            ? append(awaitValues(from, node.action), {Move::Perform, node.action})
                            : append(awaitValues(from, node.action), {Move::Act, id});
        if (node.what == Do::Emit) {
            graph_.orders.emplace_back(step, signalSteps_[node.target]);
        }
        return step;
    }

    Exits makeSequence(Id id, Entry entry, Id from) {
        const std::vector<Id> resumes =
            entry == Entry::Resume ? entrances(id, entry, from) : std::vector<Id>();
        Exits exits{entry == Entry::Start ? from : kNone};
        for (Id index = 0; index < plan_.nodes[id].childCount; ++index) {
            merge(exits, enterChild(id, index, std::exchange(exits.ends, kNone), resumes));
        }
        return exits;
    }

    Exits makeParallel(Id id, Entry entry, Id from) {
        const Id join = add({Move::Join, id});
        from = append(from, {.move = Move::Arm, .other = join});
        std::uint64_t codes = kCanEnd;
        for (const Id branch : childrenOf(id)) {
            if (entry == Entry::Start || canRest_[branch]) {
                const Id rest = add();
                codes = together(
                    codes, makeBranch(branch, entry,
                                      append(from, {.move = Move::Spawn, .other = rest}), join));
                from = rest;
            }
        }
        append(from, {.move = Move::Stop, .next = join});
        Exits exits;
        std::vector<Id> table(std::max<std::size_t>(std::bit_width(codes), 2), kNone);
        for (Code code = 0; code < table.size(); ++code) {
            exits[code] = table[code] = (codes >> code & 1) != 0 ? add() : kNone;
        }
        setTable(join, table);
        return exits;
    }

    /// Gives its completion codes.
    std::uint64_t makeBranch(Id branch, Entry entry, Id from, Id join) {
        const Id first = append(from, {entry == Entry::Start ? Move::Revive : Move::Pass, branch});
        Exits exits = make(branch, entry, first);
        std::uint64_t codes = 0;
        for (Code code = 0; code < exits.count(); ++code) {
            codes |= exits[code] == kNone ? 0 : std::uint64_t{1} << code;
            append(exits[code], code == kEnds ? Step{Move::End, branch, 0, join}
                                : code == kPauses
                                    ? Step{.move = Move::Stop, .next = join}
                                    : Step{Move::Leave, plan_.nodes[branch].parent, code, join});
        }
        if (entry == Entry::Resume && ((codes | surfaces_[branch]) & kCanEnd) != 0) {
            const Id skip = add({.move = Move::Stop, .next = join});
            graph_.steps[first].move = Move::IfAlive;
            graph_.steps[first].other = skip;
            codes |= kCanEnd;
        }
        return codes;
    }

    Exits makeScope(Id id, Entry entry, Id from) {
        const std::vector<Id>& locals = plan_.program.statements[id].signals;
        std::vector<Id> resumed;
        if (entry == Entry::Start) {
            for (const Id signal : locals) {
                resumed.push_back(std::exchange(signalSteps_[signal], add()));
            }
            from = append(from, {Move::Renew, id});
        }
        Exits exits = make(childrenOf(id)[0], entry, from);
        for (std::size_t index = 0; index < resumed.size(); ++index) {
            signalSteps_[locals[index]] = resumed[index];
        }
        if (plan_.nodes[id].hasMemory) {
            exits.pauses = append(exits.pauses, {Move::Remember, id});
        }
        return exits;
    }

    Exits makeTrap(Id id, Entry entry, Id from) {
        const std::vector<Id> resumes = entrances(id, entry, from);
        Exits exits = enterChild(id, 0, entry == Entry::Start ? from : kNone, resumes);
        const Id caught = exits[2];
        exits.leaves.erase(exits.leaves.begin());
        merge(exits, enterChild(id, 1, caught, resumes));
        return exits;
    }

    Exits makeAbort(Id id, Entry entry, Id from) {
        const Node& node = plan_.nodes[id];
        const bool starts = entry == Entry::Start;
        const std::vector<Id> resumes = entrances(id, entry, from);
        from = starts ? from : resumes[0];
        for (Id index = 0; starts && index < node.triggerCount; ++index) {
            if (const Id load = triggerOf(id, index).load; load != kNone) {
                from = append(awaitValues(from, load), {Move::Perform, load});
            }
        }
        std::vector<Id> handlers(node.triggerCount, kNone);
        // Gives the end at which no handler starts.
        const auto testDelays = [&](Id end, bool handlerWins) {
            Id overruled = kNone;
            for (Id index = 0; index < node.triggerCount; ++index) {
                if (!starts || triggerOf(id, index).isImmediate) {
                    const Outcomes outcomes = trigger(end, id, index);
                    merge(handlerWins ? handlers[index] : overruled, outcomes.holds);
                    end = outcomes.fails;
                }
            }
            merge(end, overruled);
            return end;
        };
        from = node.isWeak ? from : testDelays(from, true);
        Exits exits = starts ? startChild(id, 0, from) : make(childrenOf(id)[0], entry, from);
        for (Code code = 0; node.isWeak && code < exits.count(); ++code) {
            exits[code] = testDelays(exits[code], code <= kPauses);
        }
        for (Id index = 0; index < node.triggerCount; ++index) {
            merge(exits, enterChild(id, 1 + index, handlers[index], resumes));
        }
        return exits;
    }

    Exits makeSuspend(Id id, Entry entry, Id from) {
        const Id body = childrenOf(id)[0];
        if (!triggerOf(id).isImmediate) {
            const Outcomes outcomes =
                entry == Entry::Start ? Outcomes{kNone, from} : trigger(from, id);
            Exits exits = make(body, entry, outcomes.fails);
            merge(exits.pauses, outcomes.holds);
            return exits;
        }
        const bool starts = entry == Entry::Start;
        const Outcomes outcomes =
            trigger(starts ? append(from, {Move::Select, id, kNone}) : from, id);
        const Outcomes begun = starts || !canRest_[body] || outcomes.fails == kNone
                                   ? Outcomes{kNone, outcomes.fails}
                                   : ask(outcomes.fails, Move::IfBegun, id);
        Exits exits = make(body, Entry::Start, append(begun.fails, {Move::Select, id, 0}));
        merge(exits, make(body, Entry::Resume, begun.holds));
        merge(exits.pauses, outcomes.holds);
        return exits;
    }

    const Plan& plan_;
    const std::vector<std::uint64_t> surfaces_;
    std::vector<std::uint32_t> restingChildren_;
    std::vector<bool> canRest_;
    /// The step that stands for the present incarnation of each signal.
    std::vector<Id> signalSteps_;
    const std::size_t limit_;
    bool isHopeless_ = false;
    StepGraph graph_;
};

}  // namespace

std::optional<StepGraph> makeSteps(const Plan& plan) {
    return StepMaker(plan).run();
}

}  // namespace retick::reaction
