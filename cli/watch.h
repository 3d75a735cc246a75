// check --watch: checks a model again whenever one of its files is saved.
#pragma once

#include <functional>

#include "cli/reports/reports.h"
#include "schedules/check/runner.h"

namespace retick {

/// Runs until a signal comes, and tells the exit code that the latest results of all models give.
/// `select` finds the suite anew. The console shows what ran again, and report files hold all
/// cases.
int watchSuite(const std::function<Suite()>& select, const RunOptions& run,
               const CheckOptions& options, Reports& reports);

}  // namespace retick
