// Reads a schedule's `chain` and `implementations`.
#pragma once

#include "schedules/suite/schedule.h"

namespace retick {

/// Fills the schedule's links from its settings. Throws Error if the chain cannot work.
void readChain(Schedule& schedule, const std::vector<const SimulatorKind*>& ownKinds);

}  // namespace retick
