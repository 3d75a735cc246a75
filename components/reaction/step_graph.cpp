// The steps that each kind of statement makes.
#include "components/reaction/step_graph.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "components/reaction/graph_builder.h"
#include "components/reaction/surface.h"

namespace retick::reaction {
namespace {

constexpr std::size_t kMostStepsPerStatement = 64;

enum class Entry : std::uint8_t { Start, Resume };

class StepMaker : GraphBuilder {
public:
    StepMaker(const Plan& plan, const Places& places, bool withNotes)
        : plan_(plan),
          places_(places),
          withNotes_(withNotes),
          surfaces_(surfaceCodes(plan)),
          incarnations_(plan.signals.size()),
          limit_(kMostStepsPerStatement * (plan.nodes.size() + plan.conditions.size()) +
                 plan.needs.size() + plan.signals.size()) {}

    std::optional<StepGraph> run() {
        const Id root = plan_.program.root;
        isHopeless_ = std::max({plan_.nodes.size(), plan_.signals.size(), plan_.actions.size()}) >
                      Step::kMostSubjects;
        graph_.steps.reserve(8 * plan_.nodes.size());
        std::generate(incarnations_.begin(), incarnations_.end(), [this] { return incarnate(); });
        graph_.resumes.resize(places_.threads.size(), kNone);
        Exits exits = make(root, Entry::Start, graph_.start = add());
        if (canRest(root)) {
            merge(exits, make(root, Entry::Resume, graph_.resumes[Places::kRootThread] = add()));
        }
        append(exits.ends, {Move::Rest, Places::kRootThread, Places::kEnded});
        append(exits.pauses, {Move::Stop});
        return isHopeless_ ? std::nullopt : std::optional(std::move(graph_));
    }

private:
    struct Incarnation {
        Id number;
        /// It comes behind all emissions, and before all tests.
        Id step;
    };

    std::span<const Id> childrenOf(Id id) const { return plan_.childrenOf(plan_.nodes[id]); }
    const Trigger& triggerOf(Id id, std::uint32_t index = 0) const {
        return plan_.triggers[plan_.nodes[id].firstTrigger + index];
    }

    bool canRest(Id id) const { return places_.extents[id].canRest(); }
    Id threadOf(Id id) const { return places_.extents[id].thread; }

    Incarnation incarnate() { return {graph_.incarnations++, add()}; }

    Id note(Id from, Step step) { return withNotes_ ? append(from, step) : from; }

    Id restAt(Id from, Id id) {
        return append(from, {Move::Rest, threadOf(id), places_.extents[id].first});
    }

    /// Goes on when nothing can emit the signal any more.
    Id awaitSignal(Id from, Id signal) {
        if (!plan_.signals[signal].isEmitted) {
            return from;
        }
        const Id step = append(append(from, {Move::Wait}), {});
        graph_.orders.emplace_back(incarnations_[signal].step, step);
        return step;
    }

    Id awaitValues(Id from, Id action) {
        for (const Need& need : plan_.needsOf(plan_.actions[action])) {
            from = awaitSignal(from, need.signal);
        }
        return from;
    }

    /// `listener` is the thread that must be woken for the test, or kNone.
    Outcomes test(Id from, Id condition, Id listener) {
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
                if (listener != kNone) {
                    graph_.listeners.push_back({incarnations_[left].number, listener});
                }
                return ask(awaitSignal(from, left),
                           {Move::IfPresent, left, incarnations_[left].number});
            case Form::WasPresent:
                return ask(from, {Move::IfWasPresent, left});
            case Form::Data:
                return ask(awaitValues(from, left), {Move::IfData, left});
            default:
                break;
        }
        const Outcomes first = test(from, left, listener);
        if (form == Form::Not) {
            return {first.fails, first.holds};
        }
        Outcomes both = test(form == Form::And ? first.holds : first.fails, right, listener);
        merge(both.holds, form == Form::And ? kNone : first.holds);
        merge(both.fails, form == Form::And ? first.fails : kNone);
        return both;
    }

    /// Whether a statement's test holds, or its delay ends.
    Outcomes trigger(Id from, Id id, Entry entry, std::uint32_t index = 0) {
        const Trigger& tested = triggerOf(id, index);
        Outcomes outcomes =
            test(from, tested.condition, entry == Entry::Resume ? threadOf(id) : kNone);
        outcomes = {note(outcomes.holds, {Move::NoteHolds, id, index}),
                    note(outcomes.fails, {Move::NoteFails, id, index})};
        if (tested.countDown != kNone && outcomes.holds != kNone) {
            const Outcomes counted = ask(outcomes.holds, {Move::IfData, tested.countDown});
            outcomes.holds = counted.holds;
            merge(outcomes.fails, counted.fails);
        }
        return outcomes;
    }

    /// For each child, the loose end at which it is resumed.
    std::vector<Id> entrances(Id id, Entry entry, Id from) {
        if (entry == Entry::Start) {
            return {};
        }
        std::vector<Id> ends(plan_.nodes[id].childCount, kNone);
        std::vector<Id> resting;
        std::ranges::copy_if(childrenOf(id), std::back_inserter(resting),
                             [this](Id child) { return canRest(child); });
        bisect(resting, from, ends);
        return ends;
    }

    void bisect(std::span<const Id> children, Id from, std::vector<Id>& ends) {
        if (children.size() == 1) {
            ends[plan_.nodes[children[0]].position] = from;
            return;
        }
        const std::size_t half = children.size() / 2;
        const Places::Extent& middle = places_.extents[children[half]];
        const Outcomes isBefore = ask(from, {Move::IfBefore, middle.thread, middle.first});
        bisect(children.first(half), isBefore.holds, ends);
        bisect(children.subspan(half), isBefore.fails, ends);
    }

    /// A child that is not there does nothing.
    Exits startChild(Id id, Id index, Id from) {
        if (index >= plan_.nodes[id].childCount) {
            return {from};
        }
        return make(childrenOf(id)[index], Entry::Start, from);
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
        isHopeless_ |= !withNotes_ && graph_.steps.size() > limit_;
        if (from == kNone || isHopeless_) {
            return {};
        }
        const Node& node = plan_.nodes[id];
        const bool starts = entry == Entry::Start;
        from = starts ? note(from, {Move::NoteStart, id}) : from;
        switch (node.what) {
            case Do::Pause:
                return starts ? Exits{.pauses = restAt(from, id)} : Exits{from};
            case Do::Halt:
                return {.pauses = starts ? restAt(from, id) : from};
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
                const Outcomes outcomes = trigger(starts ? from : kNone, id, entry);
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
        from = node.action == kNone ? from : awaitValues(from, node.action);
        if (node.what != Do::Emit) {
            return append(from, node.what == Do::Initialize ? Step{Move::Initialize, id}
                                                            : Step{Move::Perform, node.action});
        }
        const Incarnation signal = incarnations_[node.target];
        const Id step =
            append(from, node.action == kNone ? Step{Move::Emit, node.target, signal.number}
                                              : Step{Move::EmitValue, id, signal.number});
        graph_.orders.emplace_back(step, signal.step);
        return step;
    }

    Exits makeSequence(Id id, Entry entry, Id from) {
        const std::vector<Id> resumes = entrances(id, entry, from);
        Exits exits{entry == Entry::Start ? from : kNone};
        for (Id index = 0; index < plan_.nodes[id].childCount; ++index) {
            merge(exits, enterChild(id, index, std::exchange(exits.ends, kNone), resumes));
        }
        return exits;
    }

    Exits makeParallel(Id id, Entry entry, Id from) {
        const bool starts = entry == Entry::Start;
        const Id join = add({Move::Join, id});
        const std::span<const Id> threads = childrenOf(id);
        const Id fork = append(starts && canRest(id) ? restAt(from, id) : from,
                               {.move = starts ? Move::Start : Move::Resume,
                                .subject = threads.empty() ? 0 : threadOf(threads.back()),
                                .next = join});
        std::vector<Id> firstSteps;
        std::uint64_t codes = kCanEnd;
        for (const Id thread : threads) {
            firstSteps.push_back(starts || canRest(thread) ? add() : kNone);
            codes = together(codes, makeThread(thread, entry, firstSteps.back(), join));
        }
        setTable(fork, firstSteps);
        Exits exits;
        std::vector<Id> table(std::max<std::size_t>(std::bit_width(codes), 2), kNone);
        for (Code code = 0; code < table.size(); ++code) {
            exits[code] = table[code] = (codes >> code & 1) != 0 ? add() : kNone;
        }
        setTable(join, table);
        return exits;
    }

    /// Gives its completion codes.
    std::uint64_t makeThread(Id id, Entry entry, Id first, Id join) {
        Exits exits = make(id, entry, first);
        std::uint64_t codes = 0;
        for (Code code = 0; code < exits.count(); ++code) {
            codes |= exits[code] == kNone ? 0 : std::uint64_t{1} << code;
            if (code == kPauses) {
                append(exits[code], {.move = Move::Stop, .next = join});
                continue;
            }
            const Step last = code == kEnds ? Step{Move::Rest, threadOf(id), Places::kEnded}
                                            : Step{Move::Leave, plan_.nodes[id].parent, code};
            append(append(exits[code], last), {.move = Move::Wait, .next = join});
        }
        if (entry == Entry::Start) {
            return codes;
        }
        graph_.resumes[threadOf(id)] = first;
        // It may have ended in an earlier tick.
        return first == kNone ? kCanEnd : codes | (surfaces_[id] & kCanEnd);
    }

    Exits makeScope(Id id, Entry entry, Id from) {
        const std::vector<Id>& locals = plan_.program.statements[id].signals;
        std::vector<Incarnation> resumed;
        if (entry == Entry::Start) {
            for (const Id signal : locals) {
                resumed.push_back(std::exchange(incarnations_[signal], incarnate()));
            }
            from = append(from, locals.empty() ? Step{Move::Perform, plan_.nodes[id].action}
                                               : Step{Move::Renew, id});
        }
        Exits exits = make(childrenOf(id)[0], entry, from);
        for (std::size_t index = 0; index < resumed.size(); ++index) {
            incarnations_[locals[index]] = resumed[index];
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
                    const Outcomes outcomes = trigger(end, id, entry, index);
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
                entry == Entry::Start ? Outcomes{kNone, from} : trigger(from, id, entry);
            Exits exits = make(body, entry, outcomes.fails);
            merge(exits.pauses, outcomes.holds);
            return exits;
        }
        const bool starts = entry == Entry::Start;
        const Outcomes outcomes = trigger(starts ? restAt(from, id) : from, id, entry);
        const Outcomes isFresh =
            starts || !canRest(body) || outcomes.fails == kNone
                ? Outcomes{outcomes.fails, kNone}
                : ask(outcomes.fails, {Move::IfBefore, threadOf(id), places_.extents[body].first});
        Exits exits = make(body, Entry::Start, isFresh.holds);
        merge(exits, make(body, Entry::Resume, isFresh.fails));
        merge(exits.pauses, outcomes.holds);
        return exits;
    }

    const Plan& plan_;
    const Places& places_;
    const bool withNotes_;
    const std::vector<std::uint64_t> surfaces_;
    /// The present one of each signal.
    std::vector<Incarnation> incarnations_;
    const std::size_t limit_;
    bool isHopeless_ = false;
};

}  // namespace

std::optional<StepGraph> makeSteps(const Plan& plan, const Places& places, bool withNotes) {
    return StepMaker(plan, places, withNotes).run();
}

}  // namespace retick::reaction
