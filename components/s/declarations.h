// Parses the declarations of signals and variables, in the older form and in the later one:
//
//     input output signal v := 0 : combine integer with +;
//     output signal int v combine +;
//     input int x, y[3];
#pragma once

#include "components/s/builder.h"

namespace retick::s {

/// Takes as many as there are.
void parseDeclarations(Tokens& tokens, Builder& builder);

}  // namespace retick::s
