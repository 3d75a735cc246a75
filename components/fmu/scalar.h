// The element types of FMI. Those of FMI 2 go by their names in FMI 3.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/type.h"

namespace retick::fmu {

enum class Scalar : std::uint8_t {
    Float32,
    Float64,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Boolean,
    String,
    Binary,  ///< In a trace it is a string of hexadecimal digits, as in FMI's own files.
};

struct ScalarTraits {
    /// As in `fmi3GetFloat64` and `fmi2GetReal`. Empty if FMI 2 lacks it.
    std::string_view name;
    std::string_view nameInFmi2;
    Base base;
    /// The bytes of an element in a worker's record.
    std::uint32_t size;
    bool isSigned = true;
};

inline constexpr std::array<ScalarTraits, 13> kScalars = {{
    {"Float32", "", Base::Float, 4},
    {"Float64", "Real", Base::Real, 8},
    {"Int8", "", Base::Integer, 1},
    {"UInt8", "", Base::Integer, 1, false},
    {"Int16", "", Base::Integer, 2},
    {"UInt16", "", Base::Integer, 2, false},
    {"Int32", "Integer", Base::Integer, 4},
    {"UInt32", "", Base::Integer, 4, false},
    {"Int64", "", Base::Integer, 8},
    {"UInt64", "", Base::Integer, 8, false},
    {"Boolean", "Boolean", Base::Bool, 1},
    {"String", "String", Base::String, 8},
    {"Binary", "", Base::String, 8},
}};

constexpr const ScalarTraits& traitsOf(Scalar scalar) {
    return kScalars[static_cast<std::size_t>(scalar)];
}

constexpr std::string_view nameOf(const ScalarTraits& traits, int version) {
    return version == 2 ? traits.nameInFmi2 : traits.name;
}

inline Type typeOf(Scalar scalar) {
    const ScalarTraits& traits = traitsOf(scalar);
    return traits.base == Base::Integer ? Type::integer(traits.size * 8, traits.isSigned, true)
                                        : Type::variable(traits.base);
}

}  // namespace retick::fmu
