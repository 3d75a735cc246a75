// Splits a suite among machines.
#pragma once

#include <string>
#include <string_view>

#include "schedules/suite/suite.h"

namespace retick {

struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;

    /// From "I/N". Throws Error.
    static Shard parse(std::string_view text);
};

/// What a shard's result says of the whole, so that `merge` can tell whether the parts belong
/// together.
struct ShardStamp {
    Shard shard;
    std::string suite;
};

/// A hash of the suite's names, schedules, file sizes, and both ends of each model and trace file.
/// `jobs` threads read them, or for 0 one on each core.
std::string fingerprint(const Suite& suite, const RunOptions& options, std::size_t jobs = 0);

/// Leaves the models of one shard. The split depends only on names and sizes, and evens out the
/// bytes of trace. A model's cases stay together, since `expect` judges them as one.
void keepShard(Suite& suite, Shard shard);

}  // namespace retick
