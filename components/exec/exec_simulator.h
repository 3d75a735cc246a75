// The `exec` link: any program that answers ticks on its standard input and output.
#pragma once

#include "components/simulator.h"

namespace retick {

SimulatorKind execSimulator();

/// The words of a command in a schedule. Throws Error if it is no list of them.
std::vector<std::string> commandWords(const Settings& setting);

}  // namespace retick
