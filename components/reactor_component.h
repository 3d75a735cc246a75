// Makes a link of a chain from a reactor.
#pragma once

#include <functional>
#include <memory>

#include "components/reactor.h"
#include "core/component.h"

namespace retick {

/// The component that runs each trace on a new reactor from `make`.
std::unique_ptr<Component> componentOf(std::function<std::unique_ptr<Reactor>()> make);

}  // namespace retick
