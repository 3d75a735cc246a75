// The state of a program between two ticks, as bytes.
//
// It holds control, and then only the data that a later tick could read. So states with the same
// future mostly have the same bytes, which keeps a search over them small.
#pragma once

#include <string>
#include <string_view>

#include "components/reaction/control.h"

namespace retick::reaction {

std::string writeSnapshot(const Plan& plan, const Control& control,
                          std::span<const std::uint32_t> state, const Store& store);
/// Puts the data in `store`, and gives the state of control.
ControlState readSnapshot(const Plan& plan, const Control& control, std::string_view bytes,
                          Store& store);

}  // namespace retick::reaction
