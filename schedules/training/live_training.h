// Records while a running program talks to the simulator on standard input and output.
#pragma once

#include "schedules/training/training.h"

namespace retick {

/// Runs to the end of the input, an abort or a fault. Unlike `train`, it keeps the ticks before a
/// fault, so the result may have both.
Trained trainLive(LoadedModel& model, const Training& training);

}  // namespace retick
