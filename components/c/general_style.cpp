// The general form: the schedule names the state, the calls and an expression for each port.
#include <fmt/format.h>

#include <algorithm>

#include "components/c/harness.h"
#include "components/c/probe.h"

namespace retick::c {
namespace {

using Form = CType::Form;

Base baseOf(const CType& type, const std::string& name) {
    switch (type.form) {
        case Form::Bool:
            return Base::Bool;
        case Form::Integer:
        case Form::Enumeration:
            return Base::Integer;
        case Form::Real:
            return Base::Real;
        case Form::Float:
            return Base::Float;
        case Form::TextPointer:
        case Form::TextArray:
        case Form::TextObject:
            return Base::String;
        default:
            throw Error(fmt::format("the type of '{}' is {}, which a trace cannot hold", name,
                                    type.name.empty() ? "an empty structure" : type.name),
                        "a signal is a number, a boolean, an enumeration, a string, or an array or "
                        "structure of these");
    }
}

void bindParts(Binding whole, std::vector<Binding>& bindings) {
    Type& type = whole.port.type;
    if (whole.type.form == Form::Array) {
        whole.access += fmt::format("[retick_i{}]", type.shape.size());
        type.shape.push_back(whole.type.size);
        whole.type = CType(whole.type.parts[0]);
        bindParts(std::move(whole), bindings);
    } else if (whole.type.form == Form::Structure && !whole.type.parts.empty()) {
        const std::string prefix = whole.port.name.empty() ? "" : whole.port.name + '.';
        for (const CType& member : whole.type.parts) {
            bindParts({{prefix + member.member, type}, member, whole.access + '.' + member.member},
                      bindings);
        }
    } else {
        type.base = baseOf(whole.type, whole.port.name.empty() ? whole.access : whole.port.name);
        if (type.base == Base::Integer) {
            type.width = whole.type.size;
            type.isSigned = whole.type.isSigned;
            whole.port.range = whole.type.range;
        }
        bindings.push_back(std::move(whole));
    }
}

bool holdsUnion(const CType& type) {
    return type.hasUnion || std::ranges::any_of(type.parts, holdsUnion);
}

std::vector<Binding> bindNamed(const NamedExpression& named, const CType& type) {
    std::vector<Binding> bindings;
    try {
        bindings = bindObject(named.name, '(' + named.expression.text + ')', type);
    } catch (const Error& error) {
        named.setting.fail(error.diagnostic().message, error.diagnostic().help);
    }
    for (Binding& binding : bindings) {
        if (binding.port.name.empty()) {
            named.setting.fail("this is no structure, so its signal needs a name",
                               fmt::format(R"(write {{"NAME": "{}"}})", named.expression.text));
        }
        binding.origin = named.expression;
    }
    return bindings;
}

}  // namespace

std::vector<Binding> bindObject(const std::string& name, const std::string& access,
                                const CType& type) {
    std::vector<Binding> bindings;
    bindParts({{name, Type::variable(Base::Untyped)}, type, access}, bindings);
    return bindings;
}

Interface generalInterface(Builder& builder, const CSettings& settings) {
    std::vector<NamedExpression> all = settings.inputs;
    all.insert(all.end(), settings.outputs.begin(), settings.outputs.end());
    std::vector<Snippet> expressions;
    expressions.reserve(all.size());
    for (const NamedExpression& named : all) {
        expressions.push_back(named.expression);
    }
    const Probed probed = probe(builder, settings, settings.state, expressions);
    Interface interface = {settings.state, settings.reset, settings.step};
    for (std::size_t index = 0; index < all.size(); ++index) {
        std::vector<Binding>& side =
            index < settings.inputs.size() ? interface.inputs : interface.outputs;
        if (&side == &interface.inputs && holdsUnion(probed.types[index])) {
            all[index].setting.fail("this holds a union, whose members would overwrite each other",
                                    "list the members that are inputs, and only one of each union");
        }
        const std::vector<Binding> bindings = bindNamed(all[index], probed.types[index]);
        side.insert(side.end(), bindings.begin(), bindings.end());
    }
    return interface;
}

}  // namespace retick::c
