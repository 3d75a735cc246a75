// What retick needs of an FMU's modelDescription.xml.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "components/fmu/scalar.h"
#include "core/diagnostic.h"

namespace retick::fmu {

enum class Causality : std::uint8_t { Input, Output, Parameter, StructuralParameter, Other };

struct Dimension {
    std::uint64_t length = 0;
    /// The index of the variable that gives the length, if it is not fixed.
    std::optional<std::size_t> variable{};
};

struct Variable {
    std::string name;
    std::uint32_t reference = 0;
    Scalar scalar = Scalar::Float64;
    Causality causality = Causality::Other;
    bool isContinuous = false;
    bool isTunable = false;
    /// Whether it may be given another start value.
    bool isSettable = false;
    std::vector<Dimension> dimensions{};
    /// The elements of its start value, last index fastest. One may stand for all.
    std::vector<Value> start{};
    std::optional<Range> range{};
};

struct Description {
    /// Throws Error if the text is malformed, or the FMU is not for co-simulation in FMI 2 or 3.
    static Description parse(const SourceText& source);

    int version = 0;
    std::string identifier;
    std::string token;
    std::optional<double> step;
    std::optional<double> tolerance;
    /// Without clocks and clocked variables, which cannot be reached between steps.
    std::vector<Variable> variables;
};

}  // namespace retick::fmu
