// Joins the results of shards.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schedules/check/result_json.h"

namespace retick {

struct ShardFile {
    std::string file;
    /// Nothing for the result of a whole run, which can only stand alone.
    std::optional<ShardStamp> stamp;
};

/// Throws Error unless these are all shards of one suite, each once.
void requireAllShards(const std::vector<ShardFile>& files);

/// Tells the reporters what one run of the whole suite would have told. Throws as above.
Summary mergeResults(const std::vector<StoredResult>& results,
                     const std::vector<Reporter*>& reporters, double seconds = 0);

}  // namespace retick
