// What the first line of a KIELER simulation says of its variables.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "components/exec/child.h"
#include "core/type.h"

namespace retick {

/// One name of the trace. On the wire a signal is a boolean, with NAME_val if it has a value.
struct KielerVariable {
    Port port;
    bool isInput = false;
    bool isOutput = false;

    bool isValuedSignal() const { return !port.type.isVariable && port.type.base != Base::Pure; }
};

struct KielerGreeting {
    std::vector<KielerVariable> variables;
    /// Without `#interface`, every variable counts as both input and output.
    bool hasInterface = false;

    static KielerGreeting read(Child& child);
};

inline constexpr std::string_view kKielerValueSuffix = "_val";

/// The part of a line that is a message, or nothing for a line that the model printed.
std::string_view kielerMessage(std::string_view line);
/// Reads on to the next message, and logs what stands around it.
std::string_view readKielerMessage(Child& child, std::string_view awaited);

}  // namespace retick
