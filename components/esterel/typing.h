// Resolves the names in expressions and checks their types.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "components/esterel/sharing.h"
#include "components/esterel/symbols.h"

namespace retick::esterel {

/// The type that `op` gives for operands of these types, or nothing if it does not take them.
std::optional<TypeId> resultOf(Operator op, std::span<const TypeId> operands);

class Typing {
public:
    Typing(Symbols& symbols, Sharing& sharing) : symbols_(symbols), sharing_(sharing) {}

    TypeId check(Expression& expression);
    /// `role` and `name` are for the message, as in "the value of" and "S".
    void expect(Expression& expression, TypeId type, std::string_view role,
                std::string_view name = {});
    void checkArguments(const Name& use, const Datum& routine, std::vector<Expression>& arguments);
    void checkReferences(const Name& use, const Datum& routine, std::vector<Name>& variables);
    /// An expression over the presence of signals.
    void checkSignals(Expression& expression, bool isInPre = false);
    /// An expression over the given traps.
    void checkTraps(Expression& expression, const std::vector<SignalDeclaration>& traps);
    /// The type, the initial value and the combine function.
    void checkDeclaration(SignalDeclaration& signal);

private:
    TypeId infer(Expression& expression);
    TypeId inferName(Expression& expression);
    TypeId inferValue(Expression& expression);
    TypeId inferOperation(Expression& expression);
    void checkLiteral(const Expression& literal) const;
    void checkCombine(Expression& combine, TypeId type);
    void checkCount(const Name& use, const Datum& routine, std::size_t given, std::size_t wanted,
                    std::string_view what) const;

    Symbols& symbols_;
    Sharing& sharing_;
};

}  // namespace retick::esterel
