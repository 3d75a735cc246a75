// Makes a stimulus as small as it can be while it still shows something.
#pragma once

#include <functional>
#include <optional>

#include "schedules/quality/input_space.h"

namespace retick::quality {

/// How many of its first ticks are enough to show it, or nothing if it does not show.
using Shows = std::function<std::optional<Tick>(const Stimulus&)>;

/// Drops ticks and inputs and makes values plainer, and keeps to the ranges and relations. Tells
/// whether it got to where no tick and no input can be dropped, before `goesOn` said to stop.
bool shrink(Stimulus& stimulus, const InputSpace& inputs, const Shows& shows,
            const std::function<bool()>& goesOn);

}  // namespace retick::quality
