// The inputs that two models both take, and what that leaves out.
#pragma once

#include <string>
#include <vector>

#include "schedules/quality/input_space.h"

namespace retick::quality {

struct SharedInputs {
    Interface interface;
    /// One line for each type, range or relation that rules out inputs which one of the two takes.
    std::vector<std::string> leftOut{};
};

/// Throws Error if the two do not have the same inputs.
SharedInputs shareInputs(const Subject& first, const Subject& second);

}  // namespace retick::quality
