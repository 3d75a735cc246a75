// Turns a worker's calls into FMI's calling sequence.
#pragma once

#include "components/native/embedded/retick_worker.h"

namespace retick::fmu {

/// The handler of a built-in worker. The request of a reset is an encoded Plan.
void handleCall(const RetickCall* call);

}  // namespace retick::fmu
