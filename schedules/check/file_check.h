// Checks the traces of one file against one implementation of its model.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "schedules/check/runner.h"
#include "schedules/suite/loaded_model.h"

namespace retick {

/// Several threads may work on it at once. Each reads the file, and runs the traces that it claims.
class FileCheck {
public:
    struct Listener {
        /// Asked behind each case.
        std::function<bool(const CaseResult&)> goesOn;
        /// Called before each case.
        std::function<void()> onTrace = [] {};
    };

    /// With no file, it only loads the model.
    FileCheck(LoadedModel& model, std::size_t implementation, const TraceFile* file,
              const RunOptions& run, const CheckOptions& options);

    /// Returns when no trace is left to claim.
    void work(const Listener& listener);
    /// Once all work has returned: the cases in order.
    std::vector<CaseResult> takeResults();
    /// Whether the model has shown all of its signals, which an undeclared interface does only in
    /// traces that run to their end.
    bool hasShownInterface() const { return !mayHideSignals_; }

private:
    void runTraces(const Listener& listener);
    std::optional<std::size_t> claim();
    CaseResult runTrace(Scheduler& scheduler, std::size_t trace);
    CaseResult fileResult() const;
    std::string debugCommand(std::size_t trace) const;
    std::optional<Diagnostic> silentPass() const;

    LoadedModel& model_;
    std::size_t implementation_;
    const TraceFile* file_;
    const RunOptions& run_;
    const CheckOptions& options_;

    std::atomic<std::size_t> claims_{0};
    std::atomic<bool> statesExpectations_{false};
    std::atomic<bool> leavesValuesOpen_{false};
    std::atomic<bool> mayHideSignals_{false};
    std::mutex mutex_;
    std::vector<CaseResult> results_;
    std::optional<Diagnostic> error_;
    std::size_t traceCount_ = 0;
};

}  // namespace retick
