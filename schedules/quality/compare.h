// Looks for inputs on which two models differ.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schedules/quality/duel.h"
#include "schedules/quality/effort.h"

namespace retick::quality {

struct Finding {
    Clash clash;
    /// As `inputsText` spells them.
    std::string inputs;
    /// With the first model's outputs, as far as it got.
    TraceBuffer ticks;
    /// The recorded trace that showed it, or nothing for generated inputs.
    std::string origin;
    /// Whether no tick and no input can be dropped.
    bool isMinimal = false;
};

struct Compared {
    std::optional<Finding> finding{};

    /// Whether every pair of states was tried with every input, and none differs.
    bool isEquivalent = false;
    std::string whyNotExhausted{};
    /// Whether ranges or relations ruled some inputs out.
    bool isRestricted = false;
    /// The inputs that only one of the two takes, which were not tried.
    std::vector<std::string> leftOut{};

    std::size_t recordedTraces = 0;
    std::size_t generatedTraces = 0;
    Tick ticks = 0;
    /// The pairs of states that the search went on from, and the ticks that it tried there.
    std::size_t states = 0;
    std::uint64_t steps = 0;
    std::uint64_t valuesCompared = 0;
    /// How often both ended in an error in the same tick, and one such error.
    std::uint64_t sharedErrors = 0;
    std::optional<Diagnostic> sharedError{};
    Budget::Stop stop = Budget::Stop::None;
};

/// The second is judged as `check` would judge it on a trace of the first, and the values also the
/// other way round. On Ctrl-C it tells what it has. Throws Error if the two do not have the same
/// inputs.
Compared compare(const Subject& first, const Subject& second, const SearchOptions& options,
                 const Effort& effort);

}  // namespace retick::quality
