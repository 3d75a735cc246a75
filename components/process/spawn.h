// The system calls that start and signal a process. Other folders use process.h.
#pragma once

#include <array>

#include "components/process/process.h"
#include "components/process/warden.h"

namespace retick {

/// Starts the leader of a new process group, with `streams` as its descriptors 0 to 2, and tells
/// its id. It names itself to `ward` before it runs, so at no moment would a kill leave it behind.
int spawn(const Command& command, const std::array<int, 3>& streams, const Ward* ward);

/// The process groups of a process's living descendants, other than its own.
std::vector<int> groupsBelow(int id);
/// The groups of the processes whose standard output or error is the pipe that `readEnd` is of.
std::vector<int> groupsWritingTo(int readEnd);

}  // namespace retick
