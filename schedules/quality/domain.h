// The values of one input that are worth a try.
#pragma once

#include <vector>

#include "core/type.h"

namespace retick::quality {

struct Domain {
    /// The plainest first. The one at rest is not among them.
    std::vector<Value> choices{};
    /// Those that stand in the model's text, and not only near one.
    std::vector<Value> named{};
    /// Whether the input has no other values.
    bool isComplete = false;
    bool mayRest = true;
};

/// An integer input gets all of its values if they are at most `mostListed`.
Domain domainOf(const Port& port, const std::vector<Value>& hints, std::size_t mostListed);

}  // namespace retick::quality
