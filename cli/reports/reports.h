// The reports that a command line asks for.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "schedules/shards.h"

namespace retick {

std::unique_ptr<Reporter> consoleReporter(std::FILE* stream);
/// These throw Error at once if the file cannot be written.
std::unique_ptr<Reporter> jsonReporter(const std::string& file, std::optional<ShardStamp> shard);
std::unique_ptr<Reporter> junitReporter(const std::string& file);

/// Throws Error if the file is named like a model or a trace, as in `--json lamp.s` with the
/// report's own name forgotten.
void requireReportName(const std::string& file);

class Reports {
public:
    /// Puts the options for report files behind a command's own.
    std::vector<Option> after(std::vector<Option> own);
    /// Fresh reporters for one run, which last until the next call. Throws Error.
    std::vector<Reporter*> open(const std::optional<ShardStamp>& shard = {});

private:
    std::string json_;
    std::string junit_;
    std::vector<std::unique_ptr<Reporter>> reporters_;
};

}  // namespace retick
