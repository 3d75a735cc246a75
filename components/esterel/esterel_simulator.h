// The simulator `esterel`.
#pragma once

#include "components/simulator.h"

namespace retick {

SimulatorKind esterelSimulator();

}  // namespace retick
