// A state is the length of the threads' part, that part, and the signals that were present.
#include "components/reaction/control.h"

#include <fmt/format.h>

namespace retick::reaction {

Control::Control(const Plan& plan, Effects& effects)
    : plan_(plan), effects_(effects), signals_(plan.signals.size()) {
    for (Id id = 0; id < plan.signals.size(); ++id) {
        const SignalPlan& signal = plan.signals[id];
        signals_[id].isInput = signal.input != kNone;
        signals_[id].isOutput = signal.output != kNone;
        if (signal.input != kNone && signal.output != kNone) {
            passedThrough_.push_back(id);
        }
        if (signal.keepsPresence) {
            withPast_.push_back(id);
        }
    }
}

void Control::react() {
    ++tick_;
    emitted_.clear();
    takeInputs();
    runThreads(!std::exchange(hasStarted_, true));
    for (const Id signal : emitted_) {
        report(signal);
    }
    for (const Id signal : plan_.remembered) {
        remember(signal);
    }
}

void Control::takeInputs() {
    effects_.forEachGiven([this](Id signal) {
        makePresent(signal);
        signals_[signal].valuedAt = tick_;
        signals_[signal].emitter = kNone;
    });
    for (std::size_t index = 0; effects_.writesPath() && index < passedThrough_.size(); ++index) {
        ask(passedThrough_[index]);
    }
}

void Control::report(Id signal) {
    if (isPresent(signal)) {
        const SignalPlan& planned = plan_.signals[signal];
        effects_.report(planned.output);
        if (planned.report != kNone) {
            perform(planned.report);
        }
    }
}

void Control::remember(Id signal) {
    const SignalPlan& planned = plan_.signals[signal];
    if (planned.keepsPresence) {
        signals_[signal].wasPresent = isPresent(signal);
    }
    if (planned.keepsPrevious) {
        perform(planned.latch);
    }
}

void Control::renew(Id scope) {
    for (const Id signal : plan_.program.statements[scope].signals) {
        signals_[signal] = {};
    }
    perform(plan_.nodes[scope].action);
}

void Control::rememberSignalsOf(Id scope) {
    for (const Id signal : plan_.program.statements[scope].signals) {
        remember(signal);
    }
}

std::vector<Id> Control::restingPlaces(std::span<const std::uint32_t> state) const {
    const std::span<const std::uint32_t> threads = threadsOf(state);
    return {threads.begin(), threads.end()};
}

void Control::save(ControlState& state) const {
    state.clear();
    if (!hasStarted_) {
        return;
    }
    state.push_back(0);
    saveThreads(state);
    state[0] = state.size() - 1;
    // A signal whose scope was left has no past.
    std::vector<bool> isActive;
    for (const Id signal : withPast_) {
        const Id scope = plan_.signals[signal].scope;
        if (!signals_[signal].wasPresent) {
            continue;
        }
        if (scope != kNone && isActive.empty()) {
            isActive = plan_.around(restingPlaces(state));
        }
        if (scope == kNone || isActive[scope]) {
            state.push_back(signal);
        }
    }
}

void Control::load(std::span<const std::uint32_t> state) {
    ++tick_;
    hasStarted_ = !state.empty();
    for (const Id signal : withPast_) {
        signals_[signal].wasPresent = false;
    }
    loadThreads(threadsOf(state));
    for (const Id signal : state.empty() ? state : state.subspan(1 + state[0])) {
        signals_[signal].wasPresent = true;
    }
}

void Control::ask(Id signal) {
    if (std::exchange(signals_[signal].askedAt, tick_) != tick_) {
        effects_.writeInput(plan_.signals[signal].input);
    }
}

void Control::emitValue(Id statement) {
    const Node& node = plan_.nodes[statement];
    SignalState& state = signals_[node.target];
    dependOn(node.target);
    if (state.valuedAt != tick_) {
        perform(node.action);
        state.valuedAt = tick_;
        state.emitter = statement;
        return;
    }
    const Program& program = plan_.program;
    const Signal& signal = program.signals[node.target];
    if (signal.combine != Op::Constant) {
        perform(node.action + 1);
        return;
    }
    Diagnostic diagnostic =
        program.at(program.statements[statement].span,
                   fmt::format("the single signal '{}' is emitted twice in one tick", signal.name));
    diagnostic.notes.push_back(
        state.emitter == kNone
            ? program.at(signal.span, "the trace gave it as an input")
            : program.at(program.statements[state.emitter].span, "it was first emitted here"));
    diagnostic.help = "declare it with 'combine' to fold the values";
    throw Error(std::move(diagnostic));
}

void Control::providePresence(const Action& action) {
    for (const Need& need : plan_.needsOf(action)) {
        if (need.op != Op::Value) {
            effects_.set(need.into, need.op == Op::Present ? isPresent(need.signal)
                                                           : signals_[need.signal].wasPresent);
        }
    }
}

}  // namespace retick::reaction
