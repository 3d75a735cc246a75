// The C through which a worker process calls a program's host code.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/esterel/host_routine.h"

namespace retick::esterel {

/// Routine n is the worker's operation RETICK_FIRST_FREE + n. Its arguments and results each take
/// eight bytes: the word of a Value, or a RetickText for a string or the bytes of a host type. The
/// reply holds the result, or else the reference arguments. Behind the value of a constant comes a
/// boolean that tells whether the C compiler knew it.
///
/// `header` may be empty. `hasSources` tells whether constants may be defined outside it.
std::string hostHarness(const std::vector<HostRoutine>& routines,
                        const std::filesystem::path& header, bool hasSources);

}  // namespace retick::esterel
