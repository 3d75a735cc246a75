// Finds an order of steps that suits every tick.
#pragma once

#include <optional>
#include <vector>

#include "components/reaction/step_graph.h"

namespace retick::reaction {

/// Where there is a choice, the order is that of the source. Each Wait that the order makes
/// needless becomes a Pass. Nothing if there is a cycle.
std::optional<std::vector<Id>> orderSteps(StepGraph& graph);

}  // namespace retick::reaction
