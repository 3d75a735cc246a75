// What a simulator says of its inputs and outputs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/value.h"

namespace retick {

enum class Base : std::uint8_t {
    Untyped,  ///< Nothing is declared, so each value speaks for itself.
    Pure,
    Bool,
    Integer,
    Real,
    Float,
    String,
};

struct Type {
    Base base = Base::Untyped;
    /// A variable has a value in every tick; a signal may be absent.
    bool isVariable = false;
    /// Of an Integer.
    std::uint32_t width = 64;
    bool isSigned = true;
    /// The length of each dimension of an array, outermost first. Empty for a scalar.
    std::vector<std::uint32_t> shape{};

    static Type signal(Base base) { return {.base = base}; }
    static Type variable(Base base) { return {.base = base, .isVariable = true}; }
    static Type integer(std::uint32_t width, bool isSigned, bool isVariable) {
        return {Base::Integer, isVariable, width, isSigned};
    }

    /// What an array holds.
    Type element() const;
    /// For messages: "an unsigned 8-bit integer".
    std::string describe() const;
    /// What an unlisted name stands for: absence for a signal; 0, false or "" for a variable.
    Value rest() const;
    /// `value` as this type holds it, or nothing if it does not fit. A bare name becomes 1 on a
    /// variable and stays bare on a signal. Absent and Any stay as they are.
    std::optional<Value> fit(const Value& value) const;

    bool operator==(const Type&) const = default;
};

/// Both ends are included.
struct Range {
    Value low;
    Value high;
};

/// One input or output of a component.
struct Port {
    std::string name;
    Type type{};
    /// The value of an input variable for which a trace has no column. Absent if there is none.
    Value start{};
    /// Where random inputs are drawn from.
    std::optional<Range> range{};
    /// Whether a valued input signal may be given by its bare name.
    bool takesBareName = false;
    /// Whether an output is an extra variable such as the active state, which ESO puts behind `%%`.
    bool isExtra = false;
    /// Whether an input is interpolated between the rows of a timed file, and not held.
    bool isContinuous = false;
};

/// A promise about which inputs are present together. Random inputs keep it.
struct Relation {
    enum class Form : std::uint8_t {
        Exclusive,  ///< At most one of the names is present.
        Implies,    ///< Where the first is present, so is the second.
    };
    Form form;
    std::vector<std::string> names;
};

/// How ticks relate to time, for traces that have a clock or time stamps.
struct Timing {
    /// Seconds per tick.
    std::optional<double> step{};
    /// The name of the clock, which is no input of the frame. Empty if there is none.
    std::string clock{};
    bool onFallingEdge = false;
    /// Whether outputs are read behind the edge or step that the tick's inputs drive.
    bool samplesAfter = false;
};

}  // namespace retick
