#include "components/reaction/assembler.h"

#include <fmt/format.h>

#include <stdexcept>

namespace retick::reaction {
namespace {

bool isRealType(DataType type) {
    return type == DataType::Float || type == DataType::Double;
}

Opcode opcodeOf(Op op, bool onReals) {
    switch (op) {
        case Op::Add:
            return onReals ? Opcode::AddReal : Opcode::Add;
        case Op::Subtract:
            return onReals ? Opcode::SubtractReal : Opcode::Subtract;
        case Op::Multiply:
            return onReals ? Opcode::MultiplyReal : Opcode::Multiply;
        case Op::Divide:
            return onReals ? Opcode::DivideReal : Opcode::Divide;
        case Op::Minimum:
            return onReals ? Opcode::MinimumReal : Opcode::Minimum;
        case Op::Maximum:
            return onReals ? Opcode::MaximumReal : Opcode::Maximum;
        case Op::Equal:
            return onReals ? Opcode::EqualReal : Opcode::Equal;
        case Op::NotEqual:
            return onReals ? Opcode::NotEqualReal : Opcode::NotEqual;
        case Op::Less:
            return onReals ? Opcode::LessReal : Opcode::Less;
        case Op::LessEqual:
            return onReals ? Opcode::LessEqualReal : Opcode::LessEqual;
        case Op::Modulo:
            return Opcode::Modulo;
        case Op::BitAnd:
            return Opcode::BitAnd;
        case Op::BitOr:
            return Opcode::BitOr;
        default:
            throw std::logic_error("not a binary operator");
    }
}

}  // namespace

Assembler::Assembler(Plan& plan) : plan_(plan) {
    constant(Value::integer(0));
    constant(Value::integer(1));
    if (!plan.program.unwrittenIsZero) {
        unwritten_ = allocate({});
    }
}

Register Assembler::allocate(const Value& initial, std::uint32_t count) {
    const auto first = static_cast<Register>(plan_.words.size());
    const bool isUnwritten = !initial.present() && !plan_.program.unwrittenIsZero;
    plan_.words.resize(first + count, isUnwritten ? kUnwritten : initial.word());
    if (initial.kind() == Kind::String) {
        plan_.texts.resize(first);
        plan_.texts.resize(first + count, initial.bytes());
    }
    return first;
}

Register Assembler::constant(const Value& value) {
    if (value.kind() == Kind::String) {
        return allocate(value);
    }
    const auto [entry, isNew] = constants_.try_emplace(value.word());
    if (isNew) {
        entry->second = allocate(value);
    }
    return entry->second;
}

Register Assembler::temporary() {
    if (temporariesInUse_ == temporaries_.size()) {
        temporaries_.push_back(allocate(Value::integer(0)));
    }
    return temporaries_[temporariesInUse_++];
}

void Assembler::begin() {
    action_.first = plan_.code.size();
    action_.firstNeed = plan_.needs.size();
    action_.readsPresence = action_.skips = false;
    temporariesInUse_ = 0;
}

Id Assembler::end(Register result) {
    action_.size = plan_.code.size() - action_.first;
    action_.needCount = plan_.needs.size() - action_.firstNeed;
    action_.result = result;
    add(Opcode::Return, 0);
    plan_.actions.push_back(action_);
    return plan_.actions.size() - 1;
}

void Assembler::move(DataType type, Register to, Register from) {
    if (to != from) {
        add(isText(type) ? Opcode::MoveText : Opcode::Move, to, from);
    }
}

Register Assembler::evaluate(Id expression, Register into) {
    requireWritten(expression, 0);
    const Register result = compute(expression, into);
    if (into == kNone) {
        return result;
    }
    move(plan_.program.expressions[expression].type, into, result);
    return into;
}

/// The checks come first, since Esterel v5 makes them for an operand that is skipped too.
void Assembler::requireWritten(Id expression, std::size_t depth) {
    const Expression& read = plan_.program.expressions[expression];
    if (depth > kMaxNesting) {
        throw Error(plan_.program.at(
            read.span, fmt::format("an expression is nested more than {} deep", kMaxNesting)));
    }
    const Register where = read.op == Op::Variable        ? plan_.variables[read.target]
                           : read.op == Op::Value         ? plan_.signals[read.target].value
                           : read.op == Op::PreviousValue ? plan_.signals[read.target].previous
                                                          : kZero;
    if (plan_.words[where] == kUnwritten) {
        add(Opcode::RequireWritten, where, expression);
    }
    for (const Id operand : read.operands) {
        requireWritten(operand, depth + 1);
    }
}

Register Assembler::compute(Id id, Register into) {
    const Expression& expression = plan_.program.expressions[id];
    const std::vector<Id>& operands = expression.operands;
    switch (expression.op) {
        case Op::Constant:
            return constant(expression.constant);
        case Op::Present:
        case Op::WasPresent:
            plan_.needs.push_back({expression.op, expression.target, temporary()});
            action_.readsPresence = true;
            return plan_.needs.back().into;
        case Op::Value:
            if (plan_.signals[expression.target].isEmitted &&
                plan_.program.discipline == Discipline::Constructive) {
                plan_.needs.push_back({Op::Value, expression.target, kNone});
            }
            return plan_.signals[expression.target].value;
        case Op::PreviousValue:
            return plan_.signals[expression.target].previous;
        case Op::Variable: {
            if (operands.empty()) {
                return plan_.variables[expression.target];
            }
            const Register number = element(plan_.program.variables[expression.target], operands);
            into = orTemporary(into);
            add(Opcode::Load, into, plan_.variables[expression.target], number);
            return into;
        }
        case Op::Call: {
            std::vector<Operand> arguments;
            arguments.reserve(operands.size());
            for (const Id operand : operands) {
                arguments.push_back(
                    {compute(operand, kNone), plan_.program.expressions[operand].type});
            }
            return call(expression.target, std::move(arguments), {into, expression.type},
                        expression.span);
        }
        case Op::Convert:
            return convert(expression, into);
        case Op::Negate:
            return binary(
                Op::Multiply, expression.type, into, compute(operands[0], kNone),
                constant(isRealType(expression.type) ? Value::real(-1) : Value::integer(-1)));
        case Op::Not:
            return binary(Op::Equal, DataType::Boolean, into, compute(operands[0], kNone), kZero);
        case Op::And:
        case Op::Or:
            return shortCircuit(expression);
        default:
            break;
    }
    const DataType type = plan_.program.expressions[operands[0]].type;
    const Register left = compute(operands[0], kNone);
    const Register right = compute(operands[1], kNone);
    const Expression& divisor = plan_.program.expressions[operands[1]];
    if ((expression.op == Op::Divide || expression.op == Op::Modulo) && !isRealType(type) &&
        !(divisor.op == Op::Constant && divisor.constant.truthy())) {
        add(Opcode::RequireDivisor, right, id);
    }
    return binary(expression.op, type, into, left, right);
}

Register Assembler::element(const Variable& array, const std::vector<Id>& indices) {
    Register number = kNone;
    for (std::size_t dimension = 0; dimension < indices.size(); ++dimension) {
        const Register index = evaluate(indices[dimension]);
        const std::uint32_t length = array.shape[dimension];
        add(Opcode::RequireIndex, index, indices[dimension], length);
        if (dimension == 0) {
            number = index;
            continue;
        }
        number = binary(Op::Multiply, DataType::Integer, kNone, number,
                        constant(Value::integer(length)));
        add(Opcode::Add, number, number, index);
    }
    return number;
}

Register Assembler::convert(const Expression& expression, Register into) {
    const DataType from = plan_.program.expressions[expression.operands[0]].type;
    Register value = compute(expression.operands[0], kNone);
    if (expression.type == DataType::Boolean) {
        return binary(Op::NotEqual, from, into, value, kZero);
    }
    const auto apply = [&](Opcode opcode) {
        into = orTemporary(into);
        add(opcode, into, value);
        value = into;
    };
    if (isRealType(from) != isRealType(expression.type)) {
        apply(isRealType(from) ? Opcode::RealToInteger : Opcode::IntegerToReal);
    }
    if (expression.type == DataType::Float) {
        apply(Opcode::RoundToFloat);
    }
    return value;
}

Register Assembler::shortCircuit(const Expression& expression) {
    const bool isAnd = expression.op == Op::And;
    const Register result = temporary();
    move(DataType::Boolean, result, compute(expression.operands[0], result));
    action_.skips = true;
    const std::size_t skip = plan_.code.size();
    add(isAnd ? Opcode::SkipIfFalse : Opcode::SkipIfTrue, result);
    move(DataType::Boolean, result, compute(expression.operands[1], result));
    plan_.code[skip].b = plan_.code.size() - skip - 1;
    return result;
}

Register Assembler::binary(Op op, DataType operands, Register into, Register left, Register right) {
    into = orTemporary(into);
    if (isText(operands)) {
        add(Opcode::EqualText, into, left, right);
        if (op == Op::NotEqual) {
            add(Opcode::Equal, into, into, kZero);
        }
        return into;
    }
    if (op == Op::Greater || op == Op::GreaterEqual) {
        op = op == Op::Greater ? Op::Less : Op::LessEqual;
        std::swap(left, right);
    }
    add(opcodeOf(op, isRealType(operands)), into, left, right);
    // A double has enough digits that rounding twice gives the single-precision result.
    if (operands == DataType::Float && op < Op::Equal) {
        add(Opcode::RoundToFloat, into, into);
    }
    return into;
}

void Assembler::combine(const Signal& signal, Register into, Register sofar, Register value,
                        Span span) {
    if (signal.combine == Op::Call) {
        call(signal.combiner, {{sofar, signal.type}, {value, signal.type}}, {into, signal.type},
             span);
    } else if (signal.combine == Op::And || signal.combine == Op::Or) {
        if (signal.type != DataType::Boolean) {
            sofar = binary(Op::NotEqual, signal.type, kNone, sofar, kZero);
            value = binary(Op::NotEqual, signal.type, kNone, value, kZero);
        }
        add(signal.combine == Op::And ? Opcode::BitAnd : Opcode::BitOr, into, sofar, value);
    } else {
        binary(signal.combine, signal.type, into, sofar, value);
    }
}

void Assembler::call(CallSite site) {
    add(Opcode::Call, kNone, plan_.callSites.size());
    plan_.callSites.push_back(std::move(site));
}

Register Assembler::call(Id routine, std::vector<Operand> arguments, Operand into, Span span) {
    into.where = orTemporary(into.where);
    call({routine, std::move(arguments), {into}, span});
    return into.where;
}

}  // namespace retick::reaction
