// Makes ports and start values of an FMU's variables, as the link's settings ask.
#pragma once

#include <vector>

#include "components/fmu/description.h"
#include "components/fmu/plan.h"
#include "components/settings.h"

namespace retick::fmu {

struct Interface {
    /// Throws Error.
    Interface(const Description& description, const Settings& link);

    std::vector<Port> inputs;
    std::vector<Port> outputs;
    /// It still lacks the paths and the step.
    Plan plan;
};

}  // namespace retick::fmu
