// All that a worker has to know to run an FMU. It gets this with each reset.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "components/fmu/scalar.h"

namespace retick::fmu {

/// An input or output, and where its elements lie in a tick's record.
struct Member {
    Scalar scalar = Scalar::Float64;
    std::uint32_t reference = 0;
    std::uint32_t offset = 0;
    std::uint32_t count = 0;
};

struct Record {
    std::vector<Member> members;
    std::uint32_t size = 0;
};

/// A value that is set before initialisation.
struct Assignment {
    std::string name;
    Scalar scalar = Scalar::Float64;
    std::uint32_t reference = 0;
    bool isStructural = false;
    /// Of each element, its text or its bytes as in a record.
    std::vector<std::string> elements{};
};

struct Plan {
    std::string encode() const;
    static Plan decode(std::string_view bytes);

    int version = 0;
    std::string identifier;
    std::string token;
    /// Absolute paths.
    std::string library;
    std::string resources;

    double step = 0;
    /// Zero leaves it to the FMU.
    double tolerance = 0;
    bool samplesAfter = false;
    std::vector<Assignment> assignments;
    Record inputs;
    Record outputs;
};

}  // namespace retick::fmu
