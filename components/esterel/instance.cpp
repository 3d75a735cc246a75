// Lowers the declarations and expressions of one copy of a module.
#include "components/esterel/instance.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>

namespace retick::esterel {
namespace {

using reaction::DataType;
using reaction::Op;
using Form = Expression::Form;

Op opOf(Operator op) {
    constexpr std::array kOps = {Op::Or,           Op::And,    Op::Not,       Op::Equal,
                                 Op::NotEqual,     Op::Less,   Op::LessEqual, Op::Greater,
                                 Op::GreaterEqual, Op::Add,    Op::Subtract,  Op::Multiply,
                                 Op::Divide,       Op::Modulo, Op::Negate};
    static_assert(kOps.size() == static_cast<std::size_t>(Operator::Negate) + 1);
    return kOps[static_cast<std::size_t>(op)];
}

template <typename Number>
Number numberOf(std::string_view digits, bool isNegative) {
    Number number = 0;
    fast_float::from_chars(digits.begin(), digits.end(), number);
    return isNegative ? -number : number;
}

std::string unquote(std::string_view quoted) {
    std::string text;
    for (std::size_t at = 1; at + 1 < quoted.size(); at += quoted[at] == '"' ? 2 : 1) {
        text += quoted[at];
    }
    return text;
}

bool isLiteral(const Expression& expression) {
    return expression.form == Form::Literal ||
           (expression.form == Form::Operation && expression.op == Operator::Negate &&
            expression.operands.front().form == Form::Literal);
}

/// Of a literal with or without a minus sign.
Value valueOf(const Expression& expression) {
    const bool isNegative = expression.form == Form::Operation;
    const Expression& literal = isNegative ? expression.operands.front() : expression;
    const std::string_view text = literal.name.text;
    switch (literal.type) {
        case kBoolean:
            return Value::boolean(text == "true");
        case kInteger:
            return Value::integer(static_cast<std::int64_t>(numberOf<double>(text, isNegative)));
        case kFloat:
            return Value::single(numberOf<float>(text, isNegative));
        case kDouble:
            return Value::real(numberOf<double>(text, isNegative));
        default:
            return Value::string(unquote(text));
    }
}

std::uint32_t fileOf(const reaction::Program& program, const Module& module) {
    const auto found = std::find_if(program.sources.begin(), program.sources.end(),
                                    [&](const auto& file) { return file.get() == module.source; });
    return found - program.sources.begin();
}

}  // namespace

Id Assembly::routine(HostRoutine routine, reaction::Span use) {
    const auto [entry, isNew] =
        routineIds.try_emplace({routine.form, routine.name}, routines.size());
    if (isNew) {
        program.routines.push_back(
            {routine.name, routine.result ? routine.result->type : DataType::Pure, use});
        routines.push_back(std::move(routine));
    }
    return entry->second;
}

HostType Assembly::hostType(TypeId typeInMain) const {
    constexpr std::array<DataType, kPredefinedTypes> kTypes = {
        DataType::Boolean, DataType::Integer, DataType::Float, DataType::Double, DataType::String};
    return {typeInMain < kPredefinedTypes ? kTypes[typeInMain] : DataType::Opaque,
            std::string(main->data[typeInMain].name.text)};
}

Instance::Instance(Assembly& assembly, const Module& module)
    : assembly_(assembly),
      module_(module),
      file_(fileOf(assembly.program, module)),
      signals_(module.signalCount, kNone),
      variables_(module.variableCount, kNone) {
    data_.reserve(module.data.size());
}

Instance::Instance(Assembly& assembly) : Instance(assembly, *assembly.main) {
    for (const Datum& datum : module_.data) {
        data_.push_back(datum.value ? bind(*datum.value) : Binding{datum.name.index});
    }
}

Instance::Instance(const Instance& caller, const Run& run)
    : Instance(caller.assembly_, *run.target) {
    for (const Datum& datum : module_.data) {
        data_.push_back(datum.value ? bind(*datum.value) : caller.bind(run.data[datum.name.index]));
    }
    for (std::size_t index = 0; index < run.signals.size(); ++index) {
        signals_[module_.interface[index].name.index] = caller.signals_[run.signals[index]];
    }
}

Instance::Binding Instance::bind(const Expression& actual) const {
    return actual.form == Form::Datum ? data_[actual.name.index] : Binding{0, &actual};
}

Id Instance::declare(const SignalDeclaration& signal) {
    reaction::Signal lowered{.name = std::string(signal.name.text), .span = span(signal.name.span)};
    if (signal.type) {
        lowered.type = hostType(signal.type->index).type;
    }
    if (signal.combine) {
        const Expression* builtIn = bind(*signal.combine).expression;
        lowered.combine = builtIn != nullptr ? opOf(builtIn->op) : Op::Call;
        if (builtIn == nullptr) {
            lowered.combiner = routine(HostRoutine::Form::Function, signal.combine->name);
        }
    }
    assembly_.program.signals.push_back(std::move(lowered));
    return signals_[signal.name.index] = assembly_.program.signals.size() - 1;
}

Id Instance::declare(const VariableDeclaration& variable) {
    assembly_.program.variables.push_back({.name = std::string(variable.name.text),
                                           .type = hostType(variable.type.index).type,
                                           .span = span(variable.name.span)});
    return variables_[variable.name.index] = assembly_.program.variables.size() - 1;
}

Id Instance::routine(HostRoutine::Form form, const Name& use) {
    const Datum& datum = assembly_.main->data[data_[use.index].index];
    HostRoutine routine{form, std::string(datum.name.text)};
    for (const Name& type : datum.references) {
        routine.references.push_back(assembly_.hostType(type.index));
    }
    for (const Name& type : datum.parameters) {
        routine.parameters.push_back(assembly_.hostType(type.index));
    }
    if (datum.type) {
        routine.result = assembly_.hostType(datum.type->index);
    }
    return assembly_.routine(std::move(routine), span(use.span));
}

std::vector<Id> Instance::lowerValues(const std::vector<Expression>& expressions) {
    std::vector<Id> values;
    values.reserve(expressions.size());
    for (const Expression& expression : expressions) {
        values.push_back(lowerValue(expression));
    }
    return values;
}

Id Instance::lowerValue(const Expression& expression) {
    reaction::Expression lowered;
    if (isLiteral(expression)) {
        const Span digits =
            expression.operands.empty() ? expression.name.span : expression.operands.front().span;
        lowered = {.constant = valueOf(expression),
                   .token = span(expression.name.span.through(digits))};
    } else if (expression.form == Form::Datum) {
        lowered = lowerConstant(expression);
    } else if (expression.form == Form::Variable) {
        lowered = {.op = Op::Variable, .target = variable(expression.name)};
    } else if (expression.form == Form::Operation) {
        lowered = lowerOperation(expression.op, expression);
    } else if (expression.form != Form::Call) {
        lowered = {.op = expression.form == Form::PreviousValue ? Op::PreviousValue : Op::Value,
                   .target = signal(expression.name)};
    } else if (const Expression* builtIn = data_[expression.name.index].expression) {
        lowered = lowerOperation(builtIn->op, expression);
        lowered.token = {};
    } else {
        lowered = {.op = Op::Call,
                   .target = routine(HostRoutine::Form::Function, expression.name),
                   .operands = lowerValues(expression.operands)};
    }
    lowered.type = hostType(expression.type).type;
    lowered.span = span(expression.span);
    return add(std::move(lowered));
}

reaction::Expression Instance::lowerConstant(const Expression& expression) {
    const Expression* literal = data_[expression.name.index].expression;
    if (literal == nullptr) {
        return {.op = Op::Call, .target = routine(HostRoutine::Form::Constant, expression.name)};
    }
    // Only a value that is the same in every copy could be written in the place of the name.
    const std::optional<Expression>& own = module_.data[expression.name.index].value;
    const bool isOwn = own && &*own == literal;
    return {.constant = valueOf(*literal), .token = span(isOwn ? expression.name.span : Span{})};
}

reaction::Expression Instance::lowerOperation(Operator op, const Expression& expression) {
    reaction::Expression lowered{.op = opOf(op), .operands = lowerValues(expression.operands)};
    const HostType type = hostType(expression.operands.front().type);
    if (type.type != DataType::Opaque) {
        lowered.token = span(expression.name.span);
        return lowered;
    }
    lowered.op = Op::Call;
    lowered.target =
        assembly_.routine({.name = (op == Operator::Equal ? "_eq_" : "_ne_") + type.name,
                           .parameters = {type, type},
                           .result = hostType(kBoolean)},
                          span(expression.name.span));
    return lowered;
}

Id Instance::lowerTest(const Expression& expression, bool isWritten) {
    Id test = kNone;
    if (expression.form == Form::Previous) {
        test = lowerPrevious(expression.operands.front(), false);
    } else if (expression.form == Form::Operation) {
        reaction::Expression lowered{.op = opOf(expression.op),
                                     .token = span(isWritten ? expression.name.span : Span{})};
        for (const Expression& operand : expression.operands) {
            lowered.operands.push_back(lowerTest(operand, isWritten));
        }
        test = add(std::move(lowered));
    } else if (signal(expression.name) == kNone) {
        test = add({.constant = Value::boolean(true)});
    } else {
        test = add({.op = Op::Present, .target = signal(expression.name)});
    }
    assembly_.program.expressions[test].span = span(isWritten ? expression.span : Span{});
    return test;
}

/// Moves `pre` and `not` down to the signals.
Id Instance::lowerPrevious(const Expression& expression, bool isNegated) {
    if (expression.form == Form::Operation) {
        if (expression.op == Operator::Not) {
            return lowerPrevious(expression.operands.front(), !isNegated);
        }
        return add({.op = (expression.op == Operator::And) != isNegated ? Op::And : Op::Or,
                    .operands = {lowerPrevious(expression.operands.front(), isNegated),
                                 lowerPrevious(expression.operands.back(), isNegated)}});
    }
    const Id target = signal(expression.name);
    const Id wasPresent =
        add({.op = Op::WasPresent, .target = target == kNone ? companionOf(kNone) : target});
    if (!isNegated) {
        return wasPresent;
    }
    return add({.op = Op::And,
                .operands = {add({.op = Op::Not, .operands = {wasPresent}}),
                             add({.op = Op::WasPresent, .target = companionOf(target)})}});
}

Id Instance::companionOf(Id signal) {
    std::vector<reaction::Signal>& signals = assembly_.program.signals;
    const auto [entry, isNew] = assembly_.companions.try_emplace(signal, signals.size());
    if (isNew) {
        signals.push_back({"tick"});
    }
    return entry->second;
}

}  // namespace retick::esterel
