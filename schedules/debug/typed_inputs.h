// The inputs of one tick as the user types them, which is as ESO spells them.
#pragma once

#include <string>

#include "schedules/debug/tape.h"

namespace retick {

/// Each value has its port's type. A `!NAME` before all other inputs gives it as absent. If the
/// simulator takes any input, the frame gains the new names. Throws Error, and then changes
/// nothing.
TickInputs parseInputs(std::string text, Frame& frame);

/// "A N(3)", in the frame's order, or "no input".
std::string inputsText(const TickInputs& inputs, const Frame& frame);

/// The names that `parseInputs` knows.
std::vector<std::string> inputNames(const Frame& frame);

}  // namespace retick
