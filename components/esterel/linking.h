// Binds the interface and the data of a submodule to those of the module that runs it.
#pragma once

#include "components/esterel/typing.h"

namespace retick::esterel {

/// Fills in `run.signals` and `run.data`. `run.target` has been checked. Throws Error.
void link(Run& run, Symbols& symbols, Typing& typing);

}  // namespace retick::esterel
