// A schedule's own commands: `build` once for each model, `setup` and `teardown` around each case.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "components/settings.h"
#include "components/simulator.h"

namespace retick {

/// The fixtures of one model. It outlives its links, and the context outlives it.
class Fixtures {
public:
    /// Throws Error if the schedule's keys for them are malformed.
    static void check(const Settings& schedule);

    Fixtures(Settings schedule, const LinkContext& context)
        : schedule_(std::move(schedule)), context_(context) {}

    /// Builds at the first call. If that fails, every call throws the Error. `usedFiles` tells the
    /// files outside the workspace that the chain runs, which the build may have made.
    void build(const std::function<std::vector<std::filesystem::path>()>& usedFiles);
    /// The link that runs `setup` at its reset and `teardown` at its stop. Null if there is
    /// neither.
    std::shared_ptr<Component> caseLink();

private:
    Settings schedule_;
    const LinkContext& context_;
    bool hasBuilt_ = false;
    std::optional<Diagnostic> buildError_;
    /// The cases of a model share its workspace, so they take turns.
    std::recursive_mutex turn_;
};

}  // namespace retick
