// A run's cases as the JSON that the report's script reads. embedded/report.js declares its shape.
#pragma once

#include <string>
#include <vector>

#include "schedules/results/results.h"

namespace retick {

/// So many faults are shown in full. Later ones keep their message and their debug command.
inline constexpr std::size_t kMostFullFaults = 300;

/// Waveforms and sources are cut down to a few megabytes in all. The text holds no `<`, so it can
/// stand in a script element.
std::string reportData(const std::vector<CaseResult>& cases);

}  // namespace retick
