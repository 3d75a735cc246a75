// Tells whether two traces have the same inputs, however they spell them.
#pragma once

#include <utility>
#include <vector>

#include "schedules/suite/loaded_model.h"

namespace retick {

/// The number of ticks, and a hash of their inputs.
using InputDigest = std::pair<Tick, std::uint64_t>;

/// One for each trace. The model gives the types, but does not run. Throws Error.
std::vector<InputDigest> inputDigests(LoadedModel& model, std::size_t implementation,
                                      std::vector<TraceSource> sources);

}  // namespace retick
