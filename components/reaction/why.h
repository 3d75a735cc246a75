// Tells from the notes of a tick why a signal was present or absent.
#pragma once

#include <string_view>
#include <vector>

#include "components/reaction/noted_tick.h"

namespace retick::reaction {

/// `store` is as the tick left it.
std::vector<Diagnostic> explain(const Plan& plan, const Store& store, const NotedTick& tick,
                                std::string_view name);

}  // namespace retick::reaction
