// Co-simulation FMUs of FMI 2 and 3.
#pragma once

#include "components/simulator.h"

namespace retick {

SimulatorKind fmuSimulator();

}  // namespace retick
