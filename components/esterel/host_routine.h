// What a program needs from C.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "components/reaction/program.h"

namespace retick::esterel {

struct HostType {
    reaction::DataType type;
    /// In Esterel and in C alike.
    std::string name;
};

struct HostRoutine {
    enum class Form : std::uint8_t {
        Constant,
        Function,
        Procedure,
        FromText,  ///< Reads an input of a host type.
        ToText,    ///< Writes an output of a host type.
        /// The end of a task that has reference arguments. No trace can say what it left in them,
        /// so this is an error, and needs no C.
        TaskResult,
    };
    Form form = Form::Function;
    std::string name{};
    std::vector<HostType> references{};
    std::vector<HostType> parameters{};
    std::optional<HostType> result{};

    bool needsC() const { return form != Form::TaskResult; }
};

}  // namespace retick::esterel
