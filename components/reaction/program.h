// The reaction program: the one form that the built-in languages compile to.
//
// It is plain data: a tree of statements and trees of expressions, held in arrays and linked by
// index. A front end has resolved all names, expanded all modules and checked all types. Each
// statement has one parent; an expression may be shared.
//
// Whatever stands in the source has a span that is exact, so that a change to the program can be
// told as a change to the text. What a front end makes up has an empty span, and is neither
// covered nor mutated. Parts with equal spans are copies of one piece of text.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/diagnostic.h"
#include "core/type.h"
#include "core/value.h"

namespace retick::reaction {

/// An index into one of a Program's arrays.
using Id = std::uint32_t;
inline constexpr Id kNone = ~Id{0};

/// How deep statements, and expressions, may be nested. The engine refuses a deeper program.
inline constexpr std::size_t kMaxNesting = 2000;

/// Some bytes of `Program::sources[file]`.
struct Span {
    std::uint32_t file = 0;
    std::uint32_t offset = 0;
    std::uint32_t length = 0;

    bool empty() const { return length == 0; }
    auto operator<=>(const Span&) const = default;
};

enum class DataType : std::uint8_t {
    Pure,
    Boolean,
    Integer,  ///< 32 bits, and wraps round.
    Float,
    Double,
    String,
    Opaque,  ///< Of a host type: bytes that the engine only copies. As a Value it is a String.
};

/// Both operands of an operator have one type; a front end puts in `Convert` where they differ.
enum class Op : std::uint8_t {
    Constant,       ///< `constant`. Esterel's `tick` is true.
    Present,        ///< Whether signal `target` is present.
    WasPresent,     ///< Whether it was in the last tick in which its scope ran.
    Value,          ///< The value of signal `target`.
    PreviousValue,  ///< Its value at the end of the last tick in which its scope ran.
    Variable,       ///< Variable `target`. The operands are the indices, if it is an array.
    Call,           ///< Host function or constant `target`, with the operands as arguments.
    Convert,        ///< Between Boolean and the number types, as in C.
    Negate,
    Not,
    And,  ///< On data, And and Or look at the second operand only if they need to.
    Or,
    Add,
    Subtract,
    Multiply,
    Divide,  ///< On integers, Divide and Modulo are C's, and a zero divisor is an error.
    Modulo,
    Minimum,
    Maximum,
    BitAnd,
    BitOr,
    Equal,  ///< Equal and NotEqual also take strings.
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
};

struct Expression {
    Op op = Op::Constant;
    /// Of the result.
    DataType type = DataType::Boolean;
    Id target = kNone;
    std::vector<Id> operands{};
    /// Of the kind that `type` asks for: Bool, Int, Float, Real or String.
    Value constant{};
    /// All of it, with any brackets around it.
    Span span{};
    /// The operator alone, or a constant's literal.
    Span token{};
};

struct Signal {
    std::string name;
    DataType type = DataType::Pure;
    /// With both, the output shows what the input gave too. A sensor is an input that is never
    /// tested. With neither it is local: to the Scope that lists it, or else to the program.
    bool isInput = false;
    bool isOutput = false;
    /// How a further emission of a tick is folded in: Add, Multiply, Minimum, Maximum, And, Or,
    /// BitAnd, BitOr, or Call for host function `combiner`. With Constant it is an error.
    Op combine = Op::Constant;
    Id combiner = kNone;
    /// If present: the value after a reset and of an input given by its bare name, and what the
    /// first emission of a tick is folded into.
    Value neutral{};
    /// Whether an output is reported without its value.
    bool hidesValue = false;
    /// For an Opaque input or output, which a trace gives as text: the host functions from String
    /// to its type, and back.
    Id fromText = kNone;
    Id toText = kNone;
    /// Its name where it is declared.
    Span span{};
};

struct Variable {
    std::string name;
    DataType type = DataType::Integer;
    /// The length of each dimension of an array.
    std::vector<std::uint32_t> shape{};
    /// The value of each element after a reset. If absent it starts unwritten.
    Value initial{};
    /// An input is loaded before each tick, and an output is reported after it.
    bool isInput = false;
    bool isOutput = false;
    Span span{};
};

/// What an Abort or a Suspend waits for.
struct Delay {
    /// Made of Present, WasPresent, Constant, Not, And and Or.
    Id test = kNone;
    /// An integer, evaluated when the statement starts: the delay ends when the test has held so
    /// often. Less than 1 counts as 1. Not for a Suspend, nor with `isImmediate`.
    Id count = kNone;
    /// Whether the tick in which the statement starts counts too.
    bool isImmediate = false;
    /// From `immediate`, or the count, to the end of the test. Empty where the source could not
    /// say the opposite of `isImmediate`, as in `loop .. each`.
    Span span{};
};

enum class Do : std::uint8_t {
    // Under both disciplines.
    Nothing,
    Pause,
    Halt,
    Sequence,  ///< The children in turn; there may be none.
    Emit,      ///< Signal `target`, with the value `expression` if there is one.
    Assign,    ///< `expression` to variable `target`; `arguments` are the indices.
    If,        ///< On the Boolean `expression`: child 0, or else child 1 if there is one.

    // Under Discipline::Constructive.
    Present,     ///< Like If, on an expression of the form of `Delay::test`.
    Parallel,    ///< The children together, until all have ended.
    Loop,        ///< Child 0 for ever. It must not be able to end in the tick in which it starts.
    Scope,       ///< Child 0, with fresh `signals` and `variables`, all unwritten.
    Initialize,  ///< Gives signal `target` the value and previous value `expression` without
                 ///< emitting it. An input that is present keeps the value given.
    Call,        ///< Host procedure `target`, on `variables` by reference and `arguments` by value.
    Trap,        ///< Child 0. If that exits this trap, then child 1 if there is one. Named and
                 ///< valued traps are local signals that are emitted before the Exit.
    Exit,        ///< Leaves the Trap statement `target`.
    Abort,       ///< Child 0 until the first of `delays` ends, then child 1 + its number. If
                 ///< `isWeak`, child 0 still runs in that tick, and only its Exit wins.
                 ///< `await` is an Abort of a Halt.
    Suspend,     ///< Child 0, but not in the ticks in which `delays[0]` holds.

    // Under Discipline::Prioritized. A label is any statement.
    Goto,      ///< Goes on at statement `target`.
    Fork,      ///< Makes a ready child thread at `target`, with `priority`.
    Priority,  ///< Takes `priority`, and lets the highest ready thread run.
    Yield,     ///< Moves to `target`, and lets the highest ready thread run.
    Join,      ///< While a descendant lives: pauses, to go on at `target`.
    Kill,      ///< Ends all descendants.
    End,       ///< Ends this thread.
    Await,     ///< Pauses until `expression` holds in a later tick.
    Clear,     ///< Makes signal `target` absent and its value neutral.
};

struct Statement {
    Do what = Do::Nothing;
    bool isWeak = false;
    Id target = kNone;
    Id expression = kNone;
    std::uint32_t priority = 0;
    std::vector<Id> children{};
    std::vector<Id> arguments{};
    std::vector<Id> signals{};
    std::vector<Id> variables{};
    std::vector<Delay> delays{};
    /// All of it, without a `;` behind it. For the Emit of `sustain S` that is `sustain S`; for
    /// the Halt of an `await` it is the `await`, so that waiting there counts as a pause.
    Span span{};
    /// The words `abort` or `weak abort`. Empty where the source could not say the other.
    Span token{};
};

/// A constant, function or procedure that the Host provides.
struct HostRoutine {
    std::string name;
    /// Pure for a procedure.
    DataType result = DataType::Pure;
    Span span{};
};

/// How the threads of a tick are ordered.
enum class Discipline : std::uint8_t {
    Constructive,  ///< Esterel: a test waits until the signal is emitted or no longer can be.
    Prioritized,   ///< S: the highest priority runs, and a test sees what was emitted so far.
};

/// A named block of a prioritized program.
struct Label {
    std::string name;
    Id statement = kNone;
};

struct Program {
    std::string name;
    Discipline discipline = Discipline::Constructive;
    std::vector<std::shared_ptr<const SourceText>> sources;

    std::vector<Signal> signals;
    std::vector<Variable> variables;
    std::vector<Relation> relations;
    /// Where each relation is declared.
    std::vector<Span> relationSpans;
    std::vector<HostRoutine> routines;

    std::vector<Expression> expressions;
    std::vector<Statement> statements;
    Id root = kNone;

    /// Of a prioritized program: the first thread's priority, and its states in order.
    std::uint32_t priority = 1;
    std::vector<Label> labels;
    /// How many jumps one of its ticks may make before it counts as endless.
    std::uint64_t mostJumps = 10'000'000;

    /// Whether reading what was never written gives 0, false or "" instead of an error.
    bool unwrittenIsZero = false;

    Id add(Expression expression) {
        expressions.push_back(std::move(expression));
        return static_cast<Id>(expressions.size() - 1);
    }
    Id add(Statement statement) {
        statements.push_back(std::move(statement));
        return static_cast<Id>(statements.size() - 1);
    }

    /// A diagnostic that underlines `span`. With an empty span it names only the first source.
    Diagnostic at(Span span, std::string message) const;
    std::string_view text(Span span) const;
};

}  // namespace retick::reaction
