// JSON Lines, which any program can log.
#pragma once

#include "traces/format.h"

namespace retick {

extern const Format kJsonlFormat;

}  // namespace retick
