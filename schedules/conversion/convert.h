// Writes the traces of a file in another format.
#pragma once

#include <string>
#include <vector>

#include "core/abort.h"
#include "traces/reader.h"

namespace retick {

/// What stands in for a simulator where a trace file is read without one.
struct LooseReading {
    ReadOptions options{};
    Timing timing{};
    const Abort* abort = &Abort::never();
};

struct ConvertOptions {
    LooseReading reading{};
    /// Globs for the inputs among names that have no direction. With any, the rest are outputs.
    std::vector<std::string> inputs{};
    /// Allows the target to exist.
    bool overwrite = false;
};

struct Conversion {
    std::size_t traces = 0;
    Tick ticks = 0;
    /// How the new file checks less or more than the old one.
    std::string note{};
};

/// The target is written whole or not at all. Throws Error.
Conversion convertTraces(const std::string& from, const std::string& to,
                         const ConvertOptions& options);

}  // namespace retick
