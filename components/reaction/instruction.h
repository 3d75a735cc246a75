// The code that works on data. Control decides which of it runs, and never sees a value.
#pragma once

#include <cstdint>

namespace retick::reaction {

/// The number of a 64-bit word, which holds what a column's cell would: an integer with its sign
/// extended, 0 or 1, or the bits of a double. A text is kept beside its word.
using Register = std::uint32_t;

/// The word of what was never written: a signalling NaN, which no arithmetic gives.
inline constexpr std::uint64_t kUnwritten = 0x7ff0'dead'0000'0001;

/// Unless said otherwise, `a` is the register of the result, and `b` and `c` of the operands.
enum class Opcode : std::uint32_t {
    Return,
    Move,
    MoveText,
    Load,   ///< From the array at `b`, the element whose number is in `c`.
    Store,  ///< To the array at `a`, the element whose number is in `c`.
    /// These three check `a`, and blame expression `b`. An index must be below the number `c`.
    RequireWritten,
    RequireDivisor,
    RequireIndex,
    SkipIfFalse,  ///< Skips `b` instructions, depending on `a`.
    SkipIfTrue,
    /// These four compare the integers in `a` and `b`, and leave the code by exit number `c`.
    ExitIfEqual,
    ExitIfNotEqual,
    ExitIfLess,
    ExitIfLessEqual,
    Call,    ///< Call site number `b`.
    Count,   ///< Adds 1 to counter number `a`.
    Report,  ///< `b` is the value of output number `a`.
    ReportText,

    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Minimum,
    Maximum,
    BitAnd,
    BitOr,
    Equal,
    NotEqual,
    Less,
    LessEqual,

    AddReal,
    SubtractReal,
    MultiplyReal,
    DivideReal,
    MinimumReal,
    MaximumReal,
    EqualReal,
    NotEqualReal,
    LessReal,
    LessEqualReal,
    EqualText,

    IntegerToReal,
    RealToInteger,
    RoundToFloat,
};

struct Instruction {
    Opcode opcode = Opcode::Return;
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    std::uint32_t c = 0;

    bool operator==(const Instruction&) const = default;
};

}  // namespace retick::reaction
