// The reports that a command line asks for.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "core/scheduler.h"
#include "schedules/check/shards.h"

namespace retick {

std::unique_ptr<Reporter> consoleReporter(std::FILE* stream);
/// These throw Error at once if the file cannot be written.
std::unique_ptr<Reporter> jsonReporter(const std::string& file, std::optional<ShardStamp> shard);
std::unique_ptr<Reporter> junitReporter(const std::string& file);
std::unique_ptr<Reporter> htmlReporter(const std::string& file);
/// With no failure it writes nothing, and removes the dump of an earlier one.
std::unique_ptr<Reporter> vcdReporter(const std::string& file);
/// Whether `vcdReporter` wrote the file.
bool isFailureDump(const std::string& file);

/// Throws Error if the file is named like a model or a trace, as in `--json lamp.s` with the
/// report's own name forgotten.
void requireReportName(const std::string& file);

class Reports {
public:
    /// Puts the options for report files behind a command's own.
    std::vector<Option> after(std::vector<Option> own);
    /// Fresh reporters for one run, which last until the next call. The console's is the last.
    /// Throws Error.
    std::vector<Reporter*> open(const std::optional<ShardStamp>& shard = {});
    /// How much of a failure's waveform they need.
    SchedulerOptions waveform() const;

private:
    std::string json_;
    std::string junit_;
    std::string html_;
    std::string vcd_;
    std::vector<std::unique_ptr<Reporter>> reporters_;
};

}  // namespace retick
