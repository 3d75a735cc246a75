// A reaction program made ready to run: compact statements, and code for all that touches data.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "components/reaction/instruction.h"
#include "components/reaction/program.h"

namespace retick::reaction {

/// The most traps that one exit may leave, so that a set of completion codes fits in a word.
inline constexpr std::uint32_t kMaxTrapsLeft = 60;

/// How a statement completes in a tick: it ends, pauses, or leaves `code - 1` traps.
using Code = std::uint32_t;
inline constexpr Code kEnds = 0;
inline constexpr Code kPauses = 1;

/// A signal that some code reads. Control must wait for its value, or put its presence in `into`.
struct Need {
    Op op;
    Id signal;
    Register into;
};

/// A run of `Plan::code`, behind which stands a Return.
struct Action {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    Register result = 0;
    std::uint32_t firstNeed = 0;
    std::uint32_t needCount = 0;
    /// Whether a need is for presence, and whether an instruction may be skipped.
    bool readsPresence = false;
    bool skips = false;
};

/// A test, as far as control can follow it.
struct Condition {
    enum class Form : std::uint8_t { False, True, Present, WasPresent, Not, And, Or, Data };
    Form form = Form::False;
    /// A signal, an action, or the operands.
    Id left = kNone;
    Id right = kNone;
};

struct Trigger {
    Id condition = kNone;
    /// For a counted delay: the action that sets the count, and the one that counts down and tells
    /// whether the delay has ended.
    Id load = kNone;
    Id countDown = kNone;
    bool isImmediate = false;
};

/// The statement of the same id.
struct Node {
    Do what = Do::Nothing;
    bool isWeak = false;
    /// Whether a Scope has signals whose past is read, and whether an Abort has a counted delay.
    bool hasMemory = false;
    Id parent = kNone;
    /// Its number among its parent's children.
    std::uint32_t position = 0;
    std::uint32_t firstChild = 0;
    std::uint32_t childCount = 0;
    /// As in the statement, but the completion code for an Exit.
    Id target = kNone;
    /// Emit and Initialize have a second action behind it: for a further emission of the tick, and
    /// for an input that is present.
    Id action = kNone;
    /// The triggers of a statement that tests. Tests are numbered by them.
    std::uint32_t firstTrigger = 0;
    std::uint32_t triggerCount = 0;
};

struct SignalPlan {
    Register value = kNone;
    Register previous = kNone;
    /// Its number among the input signals, and among the output signals.
    Id input = kNone;
    Id output = kNone;
    /// The actions that give an output its value, and that keep the value for the next tick.
    Id report = kNone;
    Id latch = kNone;
    /// The action that makes the value of an Opaque input from the text in its register.
    Id parse = kNone;
    /// The Scope that lists it.
    Id scope = kNone;
    bool isEmitted = false;
    /// Whether the value may be read, or reported, in a tick that did not write it.
    bool keepsValue = false;
    bool keepsPrevious = false;
    bool keepsPresence = false;

    bool hasMemory() const { return keepsPrevious || keepsPresence; }
};

/// Registers that outlast a tick.
struct Slot {
    Register first;
    std::uint32_t count = 1;
    bool isText = false;
    /// They matter only while this statement is active. With kNone they always do.
    Id owner = kNone;
    /// A register that equals `first` between ticks.
    Register twin = kNone;
};

struct Operand {
    Register where;
    DataType type;
};

struct CallSite {
    Id routine;
    std::vector<Operand> arguments{};
    /// A procedure's reference arguments, which come first, or a function's result.
    std::vector<Operand> results{};
    Span span{};
};

class SortedCode;

struct Plan {
    /// With `original`, it keeps all that the original keeps, so that their states are alike.
    explicit Plan(Program source, const Plan* original = nullptr);

    Program program;

    std::vector<Node> nodes;
    std::vector<Id> childLists;
    std::vector<Trigger> triggers;
    std::vector<Condition> conditions;
    std::vector<SignalPlan> signals;
    std::vector<Id> inputs;
    std::vector<Id> outputs;
    /// The signals outside any Scope whose past is read.
    std::vector<Id> remembered;
    /// The first register of each variable, and the Scope that lists it.
    std::vector<Register> variables;
    std::vector<Id> variableScopes;

    std::vector<Action> actions;
    std::vector<Need> needs;
    std::vector<Instruction> code;
    std::vector<CallSite> callSites;
    /// Each register after a reset. There are no texts if the program has none.
    std::vector<std::uint64_t> words;
    std::vector<std::string> texts;
    std::vector<Slot> slots;
    /// Of a constructive program, if one order suits all of its ticks.
    std::shared_ptr<const SortedCode> sorted;

    std::span<const Id> childrenOf(const Node& node) const {
        return {childLists.data() + node.firstChild, node.childCount};
    }
    std::span<const Trigger> triggersOf(const Node& node) const {
        return {triggers.data() + node.firstTrigger, node.triggerCount};
    }
    /// For each statement, whether it is one of `statements` or holds one.
    std::vector<bool> around(const std::vector<Id>& statements) const;
    std::span<const Need> needsOf(const Action& action) const {
        return {needs.data() + action.firstNeed, action.needCount};
    }
};

/// The registers that hold 0 and 1.
inline constexpr Register kZero = 0;
inline constexpr Register kOne = 1;

constexpr bool isText(DataType type) {
    return type == DataType::String || type == DataType::Opaque;
}

/// The kind of Value that a type's values have.
Kind kindOf(DataType type);
std::uint32_t elementCount(const Variable& variable);

}  // namespace retick::reaction
