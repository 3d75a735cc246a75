// A program's host code as a shared library, which only a worker process loads.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/esterel/host_routine.h"
#include "components/reaction/worker_engine.h"

namespace retick::esterel {

/// The command and the setup for a library made from `hostHarness(routines)`. `library` is empty if
/// no routine needs C.
reaction::WorkerHost workerHost(const std::filesystem::path& library,
                                const std::vector<HostRoutine>& routines, Build build,
                                const LinkContext& context);

/// For each routine, its value if it is a constant that the C compiler knew, and otherwise absent.
std::vector<Value> knownConstants(const reaction::WorkerHost& host);

}  // namespace retick::esterel
