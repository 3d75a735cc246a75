// What came of running one trace.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/column.h"
#include "core/diagnostic.h"
#include "core/value.h"

namespace retick {

/// One signal that is not as expected.
struct Difference {
    std::string name;
    Value expected{};
    Value observed{};
    /// Where the trace states it.
    Place place{};
    /// More on why, such as the error against its tolerance.
    std::string detail{};
};

struct Divergence {
    Tick tick = 0;
    /// Where the trace states the tick's outputs.
    Place place{};
    std::vector<Difference> signals{};
    /// The tick's time in a dump, such as "150 ns".
    std::string time{};
};

/// One signal over the ticks of a Waveform.
struct Wave {
    std::string name;
    bool isInput = false;
    bool isVariable = false;
    /// The input given, or the output observed.
    std::vector<Value> values{};
    /// Empty for an input, and for an output that is not checked.
    std::vector<Value> expected{};
    /// For each tick, whether `values` fails to match `expected`.
    std::vector<bool> differs{};
};

/// Some signals over some consecutive ticks.
struct Waveform {
    Tick first = 0;
    std::size_t ticks = 0;
    std::vector<Wave> waves{};
};

/// At most one of `divergence` and `error` is set: the earlier.
struct Outcome {
    /// The ticks that ran, up to and including a diverging one.
    Tick ticks = 0;
    std::uint64_t valuesCompared = 0;
    /// Whether a rule or a don't-care kept some value from being compared.
    bool leavesValuesOpen = false;
    /// Values with x or z that `"x": "ignore"` let pass or drove as 0.
    std::uint64_t unknownsIgnored = 0;
    /// Outputs that the trace has no column for.
    std::vector<std::string> unchecked{};

    std::optional<Divergence> divergence{};
    /// The ticks around the divergence.
    Waveform waveform{};

    std::optional<Diagnostic> error{};
    /// Nothing if the error came before the first tick or after the last.
    std::optional<Tick> errorTick{};

    /// What the simulators printed, if there is a divergence.
    std::string log{};
};

}  // namespace retick
