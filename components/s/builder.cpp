#include "components/s/builder.h"

#include <fmt/format.h>

#include <algorithm>

namespace retick::s {
namespace {

constexpr std::size_t kMostElements = std::size_t{1} << 20;

}  // namespace

Value converted(const Value& number, DataType type) {
    const double real = number.asReal();
    switch (type) {
        case DataType::Boolean:
            return Value::boolean(real != 0);
        case DataType::Float:
            return Value::single(static_cast<float>(real));
        case DataType::Double:
            return Value::real(real);
        default:
            return Value::integer(
                static_cast<std::int32_t>(std::clamp<double>(real, INT32_MIN, INT32_MAX)));
    }
}

void Builder::name(const Tokens& tokens, Span span, Meaning meaning) {
    const auto [entry, isNew] = names_.try_emplace(program.text(span), meaning);
    if (!isNew) {
        const Meaning& first = entry->second;
        const Span firstSpan = first.signal != kNone ? program.signals[first.signal].span
                                                     : program.variables[first.variable].span;
        tokens.fail(span, fmt::format("'{}' is already declared in line {}", entry->first,
                                      tokens.source().placeOf(firstSpan.offset).line));
    }
}

void Builder::declare(const Tokens& tokens, reaction::Signal signal) {
    name(tokens, signal.span, {.signal = static_cast<Id>(program.signals.size())});
    program.signals.push_back(std::move(signal));
}

void Builder::declare(const Tokens& tokens, reaction::Variable variable, Id initial,
                      bool isConstant) {
    const auto id = static_cast<Id>(program.variables.size());
    name(tokens, variable.span, {.variable = id, .isConstant = isConstant});
    std::size_t count = 1;
    for (const std::uint32_t length : variable.shape) {
        count = std::min(count * length, kMostElements + 1);
    }
    if (elements_ += count; elements_ > kMostElements) {
        tokens.fail(variable.span,
                    fmt::format("the variables hold more than {} values", kMostElements));
    }
    if (initial != kNone) {
        const reaction::Expression& value = program.expressions[initial];
        if (value.op == Op::Constant) {
            variable.initial = converted(value.constant, variable.type);
        } else if (variable.isInput || !variable.shape.empty()) {
            tokens.fail(value.span, "an input or an array can only start with a literal");
        } else {
            prologue.push_back(program.add(
                {.what = Do::Assign, .target = id, .expression = convert(initial, variable.type)}));
        }
    }
    program.variables.push_back(std::move(variable));
}

const Builder::Meaning& Builder::lookUp(const Tokens& tokens, const Token& name) const {
    const auto entry = names_.find(name.text);
    if (entry == names_.end()) {
        std::vector<std::string> known;
        known.reserve(names_.size());
        for (const auto& [text, meaning] : names_) {
            known.emplace_back(text);
        }
        std::sort(known.begin(), known.end());
        tokens.fail(name.span, fmt::format("'{}' is not declared", name.text),
                    suggest(name.text, known));
    }
    return entry->second;
}

Id Builder::signal(Tokens& tokens) const {
    const Token& name = tokens.expectName("the name of a signal");
    const Id signal = lookUp(tokens, name).signal;
    if (signal == kNone) {
        tokens.fail(name.span, fmt::format("'{}' is a variable, not a signal", name.text));
    }
    return signal;
}

void Builder::requireMutable(const Tokens& tokens, const Token& name) const {
    const Meaning& meaning = lookUp(tokens, name);
    if (meaning.variable == kNone) {
        tokens.fail(name.span,
                    fmt::format("'{}' is a signal, and cannot be assigned to", name.text),
                    fmt::format("write 'emit({}(...))'", name.text));
    }
    if (meaning.isConstant) {
        tokens.fail(name.span, fmt::format("'{}' is constant", name.text));
    }
}

Id Builder::constant(Value value, Span span) {
    const DataType type = value.kind() == Kind::Bool    ? DataType::Boolean
                          : value.kind() == Kind::Int   ? DataType::Integer
                          : value.kind() == Kind::Float ? DataType::Float
                                                        : DataType::Double;
    return program.add({.type = type, .constant = std::move(value), .span = span, .token = span});
}

Id Builder::convert(Id expression, DataType type) {
    const reaction::Expression& from = program.expressions[expression];
    if (from.type == type) {
        return expression;
    }
    return program.add(
        {.op = Op::Convert, .type = type, .operands = {expression}, .span = from.span});
}

Id Builder::unary(Op op, Id operand, Span span, Span token) {
    const DataType type =
        op == Op::Not ? DataType::Boolean : std::max(typeOf(operand), DataType::Integer);
    return program.add({.op = op,
                        .type = type,
                        .operands = {convert(operand, type)},
                        .span = span,
                        .token = token});
}

Id Builder::binary(const Tokens& tokens, Op op, Id left, Id right, Span span, Span token) {
    const bool isLogical = op == Op::And || op == Op::Or;
    const DataType common =
        isLogical ? DataType::Boolean : std::max({typeOf(left), typeOf(right), DataType::Integer});
    if ((op == Op::Modulo || op == Op::BitAnd || op == Op::BitOr) && common != DataType::Integer) {
        tokens.fail(token, fmt::format("'{}' needs integers", program.text(token)));
    }
    return program.add({.op = op,
                        .type = op >= Op::Equal ? DataType::Boolean : common,
                        .operands = {convert(left, common), convert(right, common)},
                        .span = span,
                        .token = span.empty() ? span : token});
}

Id Builder::assign(Id place, Id value, Span span) {
    value = convert(value, typeOf(place));
    const reaction::Expression& variable = program.expressions[place];
    return program.add({.what = Do::Assign,
                        .target = variable.target,
                        .expression = value,
                        .arguments = variable.operands,
                        .span = span});
}

}  // namespace retick::s
