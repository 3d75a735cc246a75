// One copy of a module in the reaction program: what its names stand for, and its expressions.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "components/esterel/lowering.h"

namespace retick::esterel {

using reaction::Id;
using reaction::kNone;

/// What all instances add to.
struct Assembly : Lowered {
    /// Its data hold every host name of the program.
    const Module* main = nullptr;
    std::map<std::pair<HostRoutine::Form, std::string>, Id> routineIds{};
    /// `pre(not S)` is false when the scope of S starts. So S gets a companion that is present in
    /// every tick of that scope. The key kNone is for `tick`.
    std::unordered_map<Id, Id> companions{};

    /// Adds it at its first use.
    Id routine(HostRoutine routine, reaction::Span use);
    HostType hostType(TypeId typeInMain) const;
};

class Instance {
public:
    /// Of the main module. Its interface is still to be declared.
    explicit Instance(Assembly& assembly);
    Instance(const Instance& caller, const Run& run);

    reaction::Span span(Span span) const { return {file_, span.offset, span.length}; }
    HostType hostType(TypeId type) const { return assembly_.hostType(data_[type].index); }

    Id declare(const SignalDeclaration& signal);
    Id declare(const VariableDeclaration& variable);
    /// A signal, or a trap that has been declared as one. Otherwise, and for `tick`, kNone.
    Id signal(const Name& name) const { return signals_[name.index]; }
    Id variable(const Name& name) const { return variables_[name.index]; }
    /// The host routine that a function, procedure or task stands for.
    Id routine(HostRoutine::Form form, const Name& use);

    Id lowerValue(const Expression& expression);
    /// With `isWritten` false the result has no spans.
    Id lowerTest(const Expression& expression, bool isWritten = true);

private:
    /// A datum of the main module, unless it is a literal or an operator.
    struct Binding {
        std::uint32_t index = 0;
        const Expression* expression = nullptr;
    };

    Instance(Assembly& assembly, const Module& module);
    Binding bind(const Expression& actual) const;
    std::vector<Id> lowerValues(const std::vector<Expression>& expressions);
    reaction::Expression lowerConstant(const Expression& expression);
    reaction::Expression lowerOperation(Operator op, const Expression& expression);
    Id lowerPrevious(const Expression& expression, bool isNegated);
    Id companionOf(Id signal);
    Id add(reaction::Expression expression) { return assembly_.program.add(std::move(expression)); }

    Assembly& assembly_;
    const Module& module_;
    std::uint32_t file_;
    std::vector<Binding> data_;
    std::vector<Id> signals_;
    std::vector<Id> variables_;
};

}  // namespace retick::esterel
