#include "components/reaction/noted_tick.h"

#include <set>

namespace retick::reaction {

Value valueOfSignal(const Plan& plan, const Store& store, Id signal) {
    const Signal& declared = plan.program.signals[signal];
    const bool hasText = declared.type != DataType::Pure && declared.type != DataType::Opaque;
    const Value value = hasText ? store.read({plan.signals[signal].value, declared.type}) : Value();
    return value.present() ? value : Value::pure();
}

Value valueOfVariable(const Plan& plan, const Store& store, Id id) {
    const Variable& variable = plan.program.variables[id];
    return store.readArray({plan.variables[id], variable.type}, variable.shape);
}

std::vector<bool> presence(const Plan& plan, const NotedTick& tick, std::size_t count) {
    std::vector<bool> isPresent(plan.signals.size());
    for (const Id signal : plan.inputs) {
        isPresent[signal] = bitAt(tick.inputs.data(), plan.signals[signal].input);
    }
    for (const Note& note : std::span(tick.notes).first(count)) {
        const Node& node = plan.nodes[note.what.statement];
        if (node.what == Do::Emit || node.what == Do::Clear) {
            isPresent[node.target] = node.what == Do::Emit;
        }
    }
    return isPresent;
}

std::vector<std::string> namesOf(const Program& program) {
    std::set<std::string> names;
    const auto addAll = [&](const auto& parts) {
        for (const auto& part : parts) {
            if (!part.span.empty()) {
                names.insert(part.name);
            }
        }
    };
    addAll(program.signals);
    addAll(program.variables);
    return {names.begin(), names.end()};
}

std::vector<NamedValue> localsOf(const Plan& plan, const Store& store, const NotedTick& tick) {
    const auto isLocal = [](const auto& part) {
        return !part.isInput && !part.isOutput && !part.span.empty();
    };
    std::vector<NamedValue> locals;
    const std::vector<bool> isPresent = presence(plan, tick, tick.notes.size());
    for (Id id = 0; id < plan.signals.size(); ++id) {
        if (const Signal& signal = plan.program.signals[id]; isLocal(signal)) {
            locals.push_back(
                {signal.name, isPresent[id] ? valueOfSignal(plan, store, id) : Value()});
        }
    }
    const std::vector<bool> isActive = plan.around(tick.after);
    for (Id id = 0; id < plan.variables.size(); ++id) {
        const Id scope = plan.variableScopes[id];
        if (const Variable& variable = plan.program.variables[id];
            isLocal(variable) && variable.type != DataType::Opaque) {
            const bool isLive = scope == kNone || isActive[scope];
            locals.push_back({variable.name, isLive ? valueOfVariable(plan, store, id) : Value()});
        }
    }
    return locals;
}

}  // namespace retick::reaction
