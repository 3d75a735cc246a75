// The ordinary check that comes before any measure of the traces.
#pragma once

#include <vector>

#include "schedules/quality/effort.h"
#include "schedules/results/results.h"
#include "schedules/suite/suite.h"

namespace retick::quality {

struct Baseline {
    /// An implementation of a model, of which at least one trace passes.
    struct Target {
        const ModelEntry* entry;
        std::size_t implementation;
        /// Whether none of its cases fails or errs.
        bool isClean;
    };

    Summary summary{};
    std::vector<CaseResult> badCases{};
    std::vector<Target> targets{};
};

Baseline checkFirst(const Suite& suite, const RunOptions& run, const Effort& effort);

}  // namespace retick::quality
