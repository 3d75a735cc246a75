// Finds where two trace files first differ, in their inputs, their outputs or their length.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "schedules/conversion/convert.h"

namespace retick {

struct FileDifference {
    std::size_t trace = 0;
    /// Nothing if one file lacks the whole trace.
    std::optional<Tick> tick{};
    /// For each differing signal, or for the length, what either file has and where.
    std::vector<std::array<Diagnostic, 2>> statements{};
};

struct FileComparison {
    std::optional<FileDifference> difference{};
    /// How much was the same.
    std::size_t traces = 0;
    Tick ticks = 0;
};

/// The order of the files does not matter to the verdict. Throws Error if either is broken.
FileComparison diffTraces(const std::array<std::string, 2>& files, const LooseReading& reading);

}  // namespace retick
