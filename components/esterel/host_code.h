// Builds a program's host C, and runs it in a worker process.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/esterel/lowering.h"
#include "components/reaction/model.h"
#include "components/simulator.h"

namespace retick::esterel {

struct HostFiles {
    /// It need not exist if there are sources.
    std::filesystem::path header;
    std::vector<std::filesystem::path> sources;
    std::vector<std::string> flags;
};

/// Builds only if the program calls C. Each constant that the C compiler knows is put into the
/// program, so one that needs nothing else runs without a worker, and the result is then empty.
reaction::EngineStarter buildHost(Lowered& lowered, const HostFiles& files,
                                  const LinkContext& context);

}  // namespace retick::esterel
