// The syntax tree of an Esterel module. The parser builds it and the checker resolves its names.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/diagnostic.h"

namespace retick::esterel {

/// How deep statements and expressions may nest, the bodies of submodules included.
inline constexpr std::uint32_t kMaxNesting = 1000;

/// Bytes of the file that holds the module.
struct Span {
    std::uint32_t offset = 0;
    std::uint32_t length = 0;

    Span through(Span last) const { return {offset, last.offset + last.length - offset}; }
};

struct Name {
    std::string_view text{};
    Span span{};
    /// Set by the checker: its number among the module's data, signals and traps, or variables.
    std::uint32_t index = 0;
};

/// An index into a module's data, which start with the predefined types.
using TypeId = std::uint32_t;
inline constexpr TypeId kBoolean = 0;
inline constexpr TypeId kInteger = 1;
inline constexpr TypeId kFloat = 2;
inline constexpr TypeId kDouble = 3;
inline constexpr TypeId kString = 4;
inline constexpr TypeId kPredefinedTypes = 5;

/// The number of the signal `tick` in every module.
inline constexpr std::uint32_t kTick = 0;

enum class Operator : std::uint8_t {
    Or,
    And,
    Not,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Negate,
};

/// An expression over data, or over the presence of signals or traps.
struct Expression {
    enum class Form : std::uint8_t {
        Literal,
        Variable,
        Datum,  ///< A constant; in a renaming or behind `with`, any declared name.
        Call,
        Operation,      ///< Without operands in a renaming or behind `with`.
        SignalValue,    ///< `?S`
        PreviousValue,  ///< `pre(?S)`
        TrapValue,      ///< `??T`
        Presence,
        Previous,  ///< `pre(e)`
    };
    Form form = Form::Literal;
    Operator op = Operator::Or;
    TypeId type = kBoolean;
    Span span{};
    /// The name, the literal without its sign, or the operator.
    Name name{};
    std::vector<Expression> operands{};
};

enum class DataKind : std::uint8_t { Type, Constant, Function, Procedure, Task };

/// A name that the host language defines, or a constant with a value.
struct Datum {
    DataKind kind = DataKind::Type;
    Name name{};
    /// The types of what is passed by reference and by value.
    std::vector<Name> references{};
    std::vector<Name> parameters{};
    /// Of a constant, or of a function's result.
    std::optional<Name> type{};
    std::optional<Expression> value{};
    /// Where it is declared, which may be in a submodule. Null for a predefined type.
    const SourceText* source = nullptr;
};

enum class SignalRole : std::uint8_t { Input, Output, InputOutput, Return, Sensor, Local, Trap };

struct SignalDeclaration {
    SignalRole role = SignalRole::Local;
    Name name{};
    std::optional<Name> type{};
    std::optional<Expression> initial{};
    std::optional<Expression> combine{};
};

struct VariableDeclaration {
    Name name{};
    Name type{};
    std::optional<Expression> initial{};
};

struct RelationDeclaration {
    bool isImplication = false;
    std::vector<Name> signals{};
    Span span{};
};

struct Statement;
struct Module;
/// Null where a clause is left out.
using Body = std::unique_ptr<Statement>;

struct Delay {
    bool isImmediate = false;
    std::optional<Expression> count{};
    Expression signals{};
    Span span{};
};

struct Case {
    Delay delay{};
    Body handler{};
};

struct Branch {
    Expression test{};
    Body body{};
};

struct Nothing {};
struct Pause {};
struct Halt {};

/// `emit` and `sustain`.
struct Emit {
    Name signal{};
    std::optional<Expression> value{};
    bool isSustained = false;
};

struct Exit {
    Name trap{};
    std::optional<Expression> value{};
};

struct Assign {
    Name variable{};
    Expression value{};
};

/// The call of a procedure or the start of a task.
struct Call {
    Name routine{};
    std::vector<Name> references{};
    std::vector<Expression> arguments{};
};

struct Sequence {
    std::vector<Statement> steps;
};

struct Parallel {
    std::vector<Statement> branches;
};

/// `present` and `if`. The first branch whose test holds is taken.
struct Choice {
    bool testsSignals = false;
    std::vector<Branch> branches{};
    Body otherwise{};
};

struct Loop {
    Body body{};
};

struct Repeat {
    bool isPositive = false;
    Expression count{};
    Body body{};
};

/// `every`, and `loop ... each`, which does not wait for its first start.
struct Every {
    bool waitsFirst = false;
    Delay delay{};
    Body body{};
};

/// `abort`, `await`, which has no body, and `do ... watching` and `do ... upto`.
struct Abort {
    enum class Form : std::uint8_t { Strong, Weak, Await, Watching, Upto };
    Form form = Form::Strong;
    Body body{};
    std::vector<Case> cases{};
    /// `abort` or `weak abort`; empty in the other forms.
    Span keywords{};
};

struct Suspend {
    Body body{};
    Delay delay{};
};

struct Trap {
    std::vector<SignalDeclaration> traps{};
    Body body{};
    std::vector<Branch> handlers{};
};

struct LocalSignals {
    std::vector<SignalDeclaration> signals{};
    Body body{};
};

struct LocalVariables {
    std::vector<VariableDeclaration> variables{};
    Body body{};
};

/// Each task is started, and the case at its position waits for its return signal.
struct Exec {
    std::vector<Call> tasks{};
    std::vector<Case> cases{};
};

struct Renaming {
    /// Nothing for a signal.
    std::optional<DataKind> kind{};
    Expression actual{};
    Name formal{};
};

struct Run {
    Name module{};
    std::vector<Renaming> renamings{};
    /// Set by the checker: the submodule, and what each of its interface signals and data stands
    /// for in the caller.
    const Module* target = nullptr;
    std::vector<std::uint32_t> signals{};
    std::vector<Expression> data{};
};

struct Statement {
    using Node = std::variant<Nothing, Pause, Halt, Emit, Exit, Assign, Call, Sequence, Parallel,
                              Choice, Loop, Repeat, Every, Abort, Suspend, Trap, LocalSignals,
                              LocalVariables, Exec, Run>;
    Node node{};
    Span span{};
    /// Its first token.
    Span head{};
};

struct Module {
    const SourceText* source = nullptr;
    Name name{};
    /// The checker puts the predefined types in front, and the data of submodules behind.
    std::vector<Datum> data{};
    /// Numbered from 1, behind `tick`.
    std::vector<SignalDeclaration> interface {};
    std::vector<RelationDeclaration> relations{};
    Statement body{};
    /// The modules that it runs.
    std::vector<Name> submodules{};

    /// Set by the checker.
    std::uint32_t signalCount = 0;
    std::uint32_t variableCount = 0;
    /// With its submodules written out: the number of its parts, and their deepest nesting.
    std::uint64_t size = 0;
    std::uint32_t depth = 0;
};

inline Diagnostic diagnose(const SourceText& source, Span span, std::string message,
                           std::string help = {}) {
    Diagnostic diagnostic = source.at(span.offset, span.length, std::move(message));
    diagnostic.help = std::move(help);
    return diagnostic;
}

/// Throws an Error with a note that points at a second place.
[[noreturn]] inline void failWithNote(Diagnostic diagnostic, Diagnostic note) {
    diagnostic.notes.push_back(std::move(note));
    throw Error(std::move(diagnostic));
}

}  // namespace retick::esterel
