// Resolves the names in expressions and checks their types. Esterel converts nothing implicitly.
#include "components/esterel/typing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace retick::esterel {
namespace {

using Form = Expression::Form;

bool isNumber(TypeId type) {
    return type == kInteger || type == kFloat || type == kDouble;
}

std::string conversionAdvice(TypeId one, TypeId other) {
    if (isNumber(one) && isNumber(other) && one != other) {
        return "numbers are never converted: 1 is an integer, 1.0f a float and 1.0 a double";
    }
    return {};
}

std::optional<TypeId> typeIf(bool fits, TypeId type) {
    return fits ? std::optional(type) : std::nullopt;
}

}  // namespace

std::optional<TypeId> resultOf(Operator op, std::span<const TypeId> operands) {
    const std::size_t arity = op == Operator::Not || op == Operator::Negate ? 1 : 2;
    if (operands.size() != arity || operands.front() != operands.back()) {
        return std::nullopt;
    }
    const TypeId type = operands.front();
    switch (op) {
        case Operator::Or:
        case Operator::And:
        case Operator::Not:
            return typeIf(type == kBoolean, kBoolean);
        case Operator::Equal:
        case Operator::Unequal:
            return kBoolean;
        case Operator::Less:
        case Operator::LessOrEqual:
        case Operator::Greater:
        case Operator::GreaterOrEqual:
            return typeIf(isNumber(type), kBoolean);
        case Operator::Modulo:
            return typeIf(type == kInteger, type);
        default:
            return typeIf(isNumber(type), type);
    }
}

TypeId Typing::check(Expression& expression) {
    ++symbols_.module().size;
    expression.type = infer(expression);
    return expression.type;
}

void Typing::expect(Expression& expression, TypeId type, std::string_view role,
                    std::string_view name) {
    if (check(expression) != type) {
        symbols_.fail(expression.span,
                      fmt::format("type mismatch: {}{} must be {}, but this is {}", role,
                                  name.empty() ? "" : fmt::format(" '{}'", name),
                                  symbols_.typeName(type), symbols_.typeName(expression.type)),
                      conversionAdvice(type, expression.type));
    }
}

TypeId Typing::infer(Expression& expression) {
    switch (expression.form) {
        case Form::Literal:
            checkLiteral(expression);
            return expression.type;
        case Form::Variable:
        case Form::Datum:
            return inferName(expression);
        case Form::Call: {
            const Datum& function = symbols_.resolveDatum(DataKind::Function, expression.name);
            checkArguments(expression.name, function, expression.operands);
            return function.type->index;
        }
        case Form::Operation:
            return inferOperation(expression);
        default:
            return inferValue(expression);
    }
}

void Typing::checkLiteral(const Expression& literal) const {
    const std::string_view digits = literal.name.text;
    std::int32_t value = 0;
    if (literal.type == kInteger &&
        std::from_chars(digits.begin(), digits.end(), value).ec != std::errc()) {
        symbols_.fail(literal.span, "this number does not fit in an integer",
                      "integers go from -2147483648 to 2147483647");
    }
}

TypeId Typing::inferName(Expression& expression) {
    if (expression.form == Form::Datum || symbols_.isConstant(expression.name.text)) {
        expression.form = Form::Datum;
        return symbols_.resolveDatum(DataKind::Constant, expression.name).type->index;
    }
    const TypeId type = symbols_.resolveVariable(expression.name).type.index;
    sharing_.read(expression.name);
    return type;
}

TypeId Typing::inferValue(Expression& expression) {
    Name& name = expression.name;
    const bool isTrap = expression.form == Form::TrapValue;
    const SignalDeclaration& signal =
        isTrap ? symbols_.resolveTrap(symbols_.handledTraps, name,
                                      "the value of a trap is read in its handlers")
               : symbols_.resolveSignal(name);
    if (!signal.type) {
        symbols_.fail(expression.span, fmt::format("'{}' is pure, so it has no value", name.text),
                      signal.name,
                      isTrap ? "" : fmt::format("test it with 'present {}'", name.text));
    }
    if (expression.form == Form::PreviousValue && signal.role == SignalRole::Sensor) {
        symbols_.fail(expression.span,
                      fmt::format("'{}' is a sensor, so it has no previous value", name.text),
                      signal.name);
    }
    return signal.type->index;
}

TypeId Typing::inferOperation(Expression& expression) {
    std::vector<Expression>& operands = expression.operands;
    const bool isLowestInteger = expression.op == Operator::Negate &&
                                 operands.front().form == Form::Literal &&
                                 operands.front().name.text == "2147483648";
    if (isLowestInteger) {
        return kInteger;
    }
    const TypeId first = check(operands.front());
    const std::array types = {first, operands.size() == 1 ? first : check(operands.back())};
    if (const auto result = resultOf(expression.op, {types.data(), operands.size()})) {
        return *result;
    }
    symbols_.fail(
        expression.name.span,
        fmt::format("type mismatch: '{}' cannot be applied to {}{}{}", expression.name.text,
                    symbols_.typeName(types[0]), operands.size() == 1 ? "" : " and ",
                    operands.size() == 1 ? "" : symbols_.typeName(types[1])),
        conversionAdvice(types[0], types[1]));
}

void Typing::checkCount(const Name& use, const Datum& routine, std::size_t given,
                        std::size_t wanted, std::string_view what) const {
    if (given != wanted) {
        symbols_.fail(use.span,
                      fmt::format("'{}' takes {} {}{}, but is given {}", use.text, wanted, what,
                                  wanted == 1 ? "" : "s", given),
                      routine.name);
    }
}

void Typing::checkArguments(const Name& use, const Datum& routine,
                            std::vector<Expression>& arguments) {
    checkCount(use, routine, arguments.size(), routine.parameters.size(), "value");
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        expect(arguments[index], routine.parameters[index].index, "this argument of", use.text);
    }
}

void Typing::checkReferences(const Name& use, const Datum& routine, std::vector<Name>& variables) {
    checkCount(use, routine, variables.size(), routine.references.size(), "variable");
    for (std::size_t index = 0; index < variables.size(); ++index) {
        Expression variable{Form::Variable};
        symbols_.resolveVariable(variables[index]);
        variable.name = variables[index];
        variable.span = variable.name.span;
        expect(variable, routine.references[index].index, "this argument of", use.text);
        sharing_.write(variable.name);
    }
}

void Typing::checkSignals(Expression& expression, bool isInPre) {
    ++symbols_.module().size;
    if (expression.form == Form::Presence) {
        const SignalDeclaration& signal = symbols_.resolveSignal(expression.name);
        if (signal.role == SignalRole::Sensor) {
            symbols_.fail(expression.span,
                          fmt::format("'{}' is a sensor, so it is neither present nor absent",
                                      signal.name.text),
                          signal.name, fmt::format("read its value with '?{}'", signal.name.text));
        }
        if (isInPre && signal.name.index == kTick) {
            symbols_.fail(expression.span, "'pre' cannot be applied to 'tick'");
        }
    }
    if (expression.form == Form::Previous && isInPre) {
        symbols_.fail(expression.span, "'pre' cannot be nested",
                      "emit a local signal where 'pre(S)' holds, and take its 'pre'");
    }
    for (Expression& operand : expression.operands) {
        checkSignals(operand, isInPre || expression.form == Form::Previous);
    }
}

void Typing::checkTraps(Expression& expression, const std::vector<SignalDeclaration>& traps) {
    constexpr std::string_view kRule = "a handler names traps of its own 'trap' statement";
    if (expression.form == Form::Previous) {
        symbols_.fail(expression.span, "'pre' cannot be applied to a trap");
    }
    if (expression.form == Form::Presence) {
        symbols_.resolveTrap(symbols_.handledTraps, expression.name, kRule);
        if (expression.name.index < traps.front().name.index) {
            symbols_.resolveTrap({}, expression.name, kRule);
        }
    }
    for (Expression& operand : expression.operands) {
        checkTraps(operand, traps);
    }
}

void Typing::checkDeclaration(SignalDeclaration& signal) {
    signal.name.index = symbols_.module().signalCount++;
    ++symbols_.module().size;
    if (!signal.type) {
        return;
    }
    symbols_.resolveDatum(DataKind::Type, *signal.type);
    if (signal.initial) {
        expect(*signal.initial, signal.type->index, "the initial value of", signal.name.text);
    }
    if (signal.combine) {
        checkCombine(*signal.combine, signal.type->index);
    }
}

void Typing::checkCombine(Expression& combine, TypeId type) {
    const std::string_view typeName = symbols_.typeName(type);
    if (combine.form == Form::Operation) {
        const bool isCombining = combine.op == Operator::Add || combine.op == Operator::Multiply ||
                                 combine.op == Operator::And || combine.op == Operator::Or;
        if (!isCombining || !resultOf(combine.op, std::array{type, type})) {
            symbols_.fail(combine.span,
                          fmt::format("type mismatch: '{}' cannot combine values of type {}",
                                      combine.name.text, typeName),
                          "'+' and '*' combine numbers, and 'and' and 'or' booleans");
        }
        return;
    }
    const Datum& function = symbols_.resolveDatum(DataKind::Function, combine.name);
    const auto fits = [type](const Name& each) { return each.index == type; };
    if (function.parameters.size() != 2 || !fits(*function.type) ||
        !std::all_of(function.parameters.begin(), function.parameters.end(), fits)) {
        symbols_.fail(combine.span,
                      fmt::format("type mismatch: a combine function must be '{0}({1}, {1}) : {1}'",
                                  combine.name.text, typeName),
                      function.name);
    }
}

}  // namespace retick::esterel
