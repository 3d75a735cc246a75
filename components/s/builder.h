// The program under construction: its names, and expressions that convert as C does.
#pragma once

#include <unordered_map>

#include "components/s/tokens.h"

namespace retick::s {

using reaction::DataType;
using reaction::Do;
using reaction::Id;
using reaction::kNone;
using reaction::Op;

class Builder {
public:
    /// What a name stands for: one of the two is kNone.
    struct Meaning {
        Id signal = kNone;
        Id variable = kNone;
        bool isConstant = false;
    };

    reaction::Program program;
    /// The assignments that give variables their first values.
    std::vector<Id> prologue;

    void declare(const Tokens& tokens, reaction::Signal signal);
    /// `initial` is an expression, or kNone.
    void declare(const Tokens& tokens, reaction::Variable variable, Id initial, bool isConstant);
    const Meaning& lookUp(const Tokens& tokens, const Token& name) const;
    /// Takes the name of a signal.
    Id signal(Tokens& tokens) const;
    /// Throws unless the variable may be assigned to.
    void requireMutable(const Tokens& tokens, const Token& name) const;

    Id constant(Value value, Span span = {});
    Id convert(Id expression, DataType type);
    Id unary(Op op, Id operand, Span span, Span token);
    Id binary(const Tokens& tokens, Op op, Id left, Id right, Span span, Span token);
    /// `place` is an expression that reads a variable.
    Id assign(Id place, Id value, Span span);

    DataType typeOf(Id expression) const { return program.expressions[expression].type; }

private:
    void name(const Tokens& tokens, Span span, Meaning meaning);

    std::unordered_map<std::string_view, Meaning> names_;
    std::size_t elements_ = 0;
};

/// A number as a value of the type.
Value converted(const Value& number, DataType type);

}  // namespace retick::s
