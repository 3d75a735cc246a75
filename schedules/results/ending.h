// The last steps of a run, which a check, a merge and a watch share.
#pragma once

#include <vector>

#include "schedules/results/results.h"

namespace retick {

/// Calls each `onEnd`, also if one of them throws; the first exception is then thrown on.
void tellEnd(const std::vector<Reporter*>& reporters, const Summary& summary);

/// A case for each setting.
std::vector<CaseResult> unusedSettingErrors(const std::vector<UnusedSettings>& unused);

}  // namespace retick
