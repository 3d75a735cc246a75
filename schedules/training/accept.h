// Trains failing traces again on their recorded inputs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "schedules/check/runner.h"
#include "traces/amend.h"

namespace retick {

/// What would change in one trace.
struct TraceChange {
    std::size_t trace = 0;
    std::string model{};
    Tick ticks = 0;
    std::uint64_t values = 0;
    /// The first few of those ticks.
    std::vector<Divergence> sample{};
};

/// What would change in one file. With it, each of these traces has passed.
struct FileChange {
    std::string file{};
    std::vector<TraceChange> traces{};
    /// False if the file has to be written anew, with only the simulator's ports.
    bool keepsTheRest = true;

    Amendments amendments{};
    Reading reading{};
    /// Of the content that was run, and of what it becomes.
    std::uint64_t oldHash = 0;
    std::uint64_t newHash = 0;
};

struct AcceptPlan {
    std::vector<FileChange> changes;
    /// The cases that stay red. A hint says why, unless they ended in an error.
    std::vector<CaseResult> refused;
    /// Of the check that came first.
    Summary summary;
};

/// Changes no file.
AcceptPlan planAccept(const Suite& suite, const RunOptions& run, const CheckOptions& options);

/// Changes the file whole or not at all. Throws Error, also if it has changed since the plan.
void applyChange(const FileChange& change, bool overwrite);

}  // namespace retick
