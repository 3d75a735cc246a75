// Turns expressions into instructions.
#pragma once

#include <unordered_map>

#include "components/reaction/plan.h"

namespace retick::reaction {

/// Appends one action after another to a plan: `begin`, some instructions, `end`.
class Assembler {
public:
    explicit Assembler(Plan& plan);

    /// New registers that hold `initial` after a reset, or are unwritten if it is absent.
    Register allocate(const Value& initial, std::uint32_t count = 1);
    Register constant(const Value& value);
    /// The register that holds what an unwritten value does.
    Register unwritten() const { return unwritten_; }

    void begin();
    Id end(Register result = kZero);

    void add(Opcode opcode, std::uint32_t a, std::uint32_t b = 0, std::uint32_t c = 0) {
        plan_.code.push_back({opcode, a, b, c});
    }
    void move(DataType type, Register to, Register from);
    /// Gives the register of the result, which is `into` if that is given.
    Register evaluate(Id expression, Register into = kNone);
    /// The number of an array's element, from its indices.
    Register element(const Variable& array, const std::vector<Id>& indices);
    /// Folds `value` into `sofar`, as a further emission of the signal does.
    void combine(const Signal& signal, Register into, Register sofar, Register value, Span span);
    void call(CallSite site);
    /// Calls a function. The register of `into` may be kNone, as above.
    Register call(Id routine, std::vector<Operand> arguments, Operand into, Span span);
    /// A register that is free until the action ends.
    Register temporary();

private:
    void requireWritten(Id expression, std::size_t depth);
    Register compute(Id id, Register into);
    Register convert(const Expression& expression, Register into);
    Register shortCircuit(const Expression& expression);
    Register binary(Op op, DataType operands, Register into, Register left, Register right);
    Register orTemporary(Register into) { return into == kNone ? temporary() : into; }

    Plan& plan_;
    Action action_;
    Register unwritten_ = kZero;
    std::unordered_map<std::uint64_t, Register> constants_;
    std::vector<Register> temporaries_;
    std::size_t temporariesInUse_ = 0;
};

}  // namespace retick::reaction
