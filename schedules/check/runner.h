// Checks a suite on all cores, and tells reporters what it finds.
#pragma once

#include <vector>

#include "core/scheduler.h"
#include "schedules/results/results.h"
#include "schedules/suite/suite.h"

namespace retick {

struct CheckOptions {
    /// 0 for one on each core.
    std::size_t jobs = 0;
    bool failFast = false;
    /// How often each case runs. It passes only if every run does.
    std::size_t repeat = 1;
    /// Whether this is one shard, for which it is fine to check nothing.
    bool isShard = false;
    /// How much of a failure's waveform is kept.
    SchedulerOptions waveform{};
};

/// Never throws for what is wrong with a model or a trace: that is a case's verdict.
Summary checkSuite(const Suite& suite, const RunOptions& run, const CheckOptions& options,
                   const std::vector<Reporter*>& reporters);

}  // namespace retick
