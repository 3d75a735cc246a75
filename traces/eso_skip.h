// Passes over a trace of ESO without reading its ticks.
#pragma once

#include "traces/byte_source.h"

namespace retick {

/// Moves to the next `! reset` or the end, and sets `statesExpectations` if it passes any. It looks
/// only at the bytes that can start or hide a reset, so a fault does not stop it.
void skipToEsoReset(ByteSource& source, bool& statesExpectations);

}  // namespace retick
