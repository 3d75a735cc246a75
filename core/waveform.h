// Takes a picture of the frame's window.
#pragma once

#include "core/frame.h"
#include "core/outcome.h"

namespace retick {

/// The ticks in [first, end) that the frame still holds, for at most `limit` signals: those of the
/// frame's divergence first, and then those in which something happens.
Waveform captureWaveform(const Frame& frame, Tick first, Tick end, std::size_t limit);

}  // namespace retick
