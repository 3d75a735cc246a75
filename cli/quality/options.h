// What the commands that judge and improve traces share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/terminal.h"
#include "schedules/quality/baseline.h"
#include "traces/atomic_file.h"

namespace retick::quality {

/// `--jobs`, and the progress line.
class EffortOptions {
public:
    std::vector<Option> after(std::vector<Option> own);
    /// Throws Error on wrong usage.
    Effort get();
    /// Call it before anything else is printed.
    void clearProgress() { progress_.clear(); }

private:
    std::optional<std::uint64_t> jobs_;
    ProgressLine progress_;
};

/// `--seed`, `--budget` and `--seconds`.
class BudgetOptions {
public:
    std::vector<Option> after(std::vector<Option> own);
    /// Throws Error on wrong usage.
    SearchOptions get() const;

private:
    std::optional<std::uint64_t> seed_;
    std::optional<std::uint64_t> ticks_;
    std::optional<double> seconds_;
};

/// Report files are opened before the work, so that a wrong name does not waste it.
class ReportFiles {
public:
    /// Empty names are passed over. Throws Error.
    explicit ReportFiles(const std::vector<std::string>& names);

    /// Does nothing if the name is empty.
    void write(const std::string& name, const std::function<std::string()>& content);
    /// Standard output, unless a report goes there.
    std::FILE* console() const { return files_.contains("-") ? stderr : stdout; }

private:
    std::map<std::string, AtomicFile> files_;
};

/// The cases that do not pass, as `check` shows them.
void printBadCases(const Baseline& baseline, std::FILE* stream);
/// Why a search ended early, as a sentence. Empty if it did not.
std::string stopText(Budget::Stop stop);

}  // namespace retick::quality
