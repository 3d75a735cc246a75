// Results as JSON, and back. A result that is read again gives the same reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schedules/check/shards.h"
#include "schedules/results/results.h"

namespace retick {

/// One object on one line.
std::string caseJson(const CaseResult& result);
/// The text before the cases and behind them, which stand in a list, with commas between.
std::string resultHead(const Summary& summary, const std::optional<ShardStamp>& shard);
inline constexpr std::string_view kResultTail = "]}\n";

struct StoredResult {
    std::string file;
    std::vector<CaseResult> cases{};
    Summary summary{};
    std::optional<ShardStamp> shard{};
};

/// Throws Error if the file is no whole result of `check`.
StoredResult readResult(const std::string& file);

}  // namespace retick
