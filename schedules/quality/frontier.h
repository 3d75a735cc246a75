// Finds the way deep into a model whose state cannot be seen, by what its source reaches.
#pragma once

#include <vector>

#include "schedules/quality/effort.h"
#include "schedules/quality/input_space.h"

namespace retick::quality {

/// Each stimulus is an earlier one and a tick more, and makes some point run for the first time, or
/// more often than in any before it. Spends up to `ticks`. The subject is instrumented.
std::vector<Stimulus> findFrontier(const Subject& subject, const InputSpace& inputs,
                                   std::uint64_t ticks, Budget& budget, const Effort& effort);

}  // namespace retick::quality
