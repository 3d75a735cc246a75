// Keeps the interface that a build found beside its program.
#pragma once

#include <vector>

#include "components/native/build_cache.h"
#include "components/native/native_model.h"

namespace retick {

/// Of a port, the name, the type and a range of 64-bit integers are kept.
void savePorts(const Builder& builder, const std::vector<Port>& inputs,
               const std::vector<Port>& outputs);

/// The worker of a build, with the ports that were saved in it.
NativeProgram programOf(const Build& build, const LinkContext& context);

}  // namespace retick
