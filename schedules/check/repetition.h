// Joins the results of running the same traces again.
#pragma once

#include <vector>

#include "schedules/results/results.h"

namespace retick {

/// Keeps the worse result of each trace, so that a repeat never turns a failure into a pass. Where
/// two runs ended differently, a hint says so. `kept` is empty before the first run.
void keepWorse(std::vector<CaseResult>& kept, std::vector<CaseResult> again);

}  // namespace retick
