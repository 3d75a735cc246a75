// How a change to a reaction program is written in its source language.
#pragma once

#include <string>

#include "components/reaction/program.h"

namespace retick::reaction {

struct TextChange {
    Span span;
    std::string replacement;

    auto operator<=>(const TextChange&) const = default;
};

/// Each change is valid text where it stands, and means what its name says.
class Spelling {
public:
    explicit Spelling(const Program& program) : program_(program) {}

    /// Of the expression, or of what it converts.
    Span spanOf(Id expression) const;

    TextChange forcedTest(Id test, bool isOnSignals, bool value) const;
    /// Leaves one operand of a binary expression, within the brackets of the whole.
    TextChange onlyOperand(const Expression& binary, std::size_t kept) const;
    TextChange comparison(const Expression& comparison, Op changed) const;
    TextChange constant(const Expression& constant, const Value& changed) const;
    TextChange noEmission(const Statement& emit) const;
    TextChange otherStrength(const Statement& abort) const;
    TextChange otherImmediacy(const Delay& delay) const;

private:
    bool isEsterel() const { return program_.discipline == Discipline::Constructive; }
    std::string_view between(std::uint32_t file, std::size_t from, std::size_t to) const;
    /// Keeps the replacement from growing together with the words around it.
    TextChange apart(Span span, std::string replacement) const;

    const Program& program_;
};

}  // namespace retick::reaction
