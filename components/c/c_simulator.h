// The `c` link: step functions in C or C++.
#pragma once

#include "components/simulator.h"

namespace retick {

SimulatorKind cSimulator();

}  // namespace retick
