// The C through which a worker process calls a program's host code.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/esterel/host_routine.h"

namespace retick::esterel {

/// It defines the entry point of embedded/retick_host.h. Behind the value of a constant comes a
/// boolean that tells whether the C compiler knew it.
///
/// `header` may be empty. `hasSources` tells whether constants may be defined outside it.
std::string hostHarness(const std::vector<HostRoutine>& routines,
                        const std::filesystem::path& header, bool hasSources);

}  // namespace retick::esterel
