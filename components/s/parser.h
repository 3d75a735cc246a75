// Compiles an S program to a reaction program.
#pragma once

#include "components/reaction/program.h"

namespace retick::s {

/// Throws Error at the first fault.
reaction::Program parse(SourceText source);

}  // namespace retick::s
