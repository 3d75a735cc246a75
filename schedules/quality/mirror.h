// A trace's values are read in the type of the model under test, which forgives much: 0 passes for
// an absent pure signal, and a double is rounded to a float. Between two models, neither type
// rules.
#pragma once

#include <memory>

#include "components/links/rules.h"
#include "core/component.h"

namespace retick::quality {

/// A link behind Validate, which compares what that lets pass the other way round, in the types of
/// the model that made the trace. `recorder` is that model's frame, and must outlast the link.
std::shared_ptr<Component> makeMirror(const Frame& recorder, std::shared_ptr<const Rules> rules);

}  // namespace retick::quality
