// Plain shapes that a difference can have: a signal early or late, a new name, a rounding error.
#pragma once

#include <string>
#include <vector>

#include "core/frame.h"
#include "core/outcome.h"

namespace retick {

/// A hint needs the support of so many ticks behind a divergence, or of all that the trace has.
inline constexpr std::size_t kTicksForHints = 16;

/// What the waveform around the divergence bears out. `frame` is that of the run.
std::vector<std::string> findHints(const Divergence& divergence, const Waveform& waveform,
                                   const Frame& frame);

}  // namespace retick
