// Finds a few short traces for what the present ones miss.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schedules/quality/goals.h"
#include "traces/trace_file.h"

namespace retick::quality {

struct NewTrace {
    /// With the outputs that the model gave.
    TraceBuffer ticks;
    /// The goals that it is the first to meet.
    std::vector<std::size_t> goals;
};

/// Inputs on which the unchanged model errs, or breaks an assertion.
struct ModelFault {
    std::string inputs;
    CaseResult result;
};

struct Generated {
    std::vector<NewTrace> traces{};
    /// As they stand with the new traces.
    std::vector<Goal> goals{};
    Mutation mutation{};

    std::optional<ModelFault> fault{};

    /// How many states the model has, if they were all found; otherwise, why not.
    std::size_t states = 0;
    std::string whyNotExhausted{};
    bool isRestricted = false;
    Budget::Stop stop = Budget::Stop::None;
};

/// The new traces have at most `mostTicks` together. On Ctrl-C it tells what it has. Throws Error.
Generated generate(const Subject& subject, const SearchOptions& options, Tick mostTicks,
                   const Effort& effort);

/// What a trace is for, in some lines.
std::string purposeOf(const NewTrace& trace, const std::vector<Goal>& goals);

}  // namespace retick::quality
