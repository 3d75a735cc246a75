// The `s` link: KIELER's S language.
#pragma once

#include "components/simulator.h"

namespace retick {

SimulatorKind sSimulator();

}  // namespace retick
