// Changes single outputs of a trace file.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "traces/format.h"

namespace retick {

/// By trace, and then by tick.
using Amendments = std::map<std::size_t, std::map<Tick, std::vector<Correction>>>;

/// How a file is read for a simulator.
struct Reading {
    std::vector<Port> inputs{};
    std::vector<Port> outputs{};
    Timing timing{};
    ReadOptions options{};
};

/// Writes the file with the corrections made, and all other bytes as they are. A format that
/// cannot be changed in place is written anew, which gives false. Throws Error.
bool amendFile(const std::filesystem::path& path, const Amendments& amendments,
               const Reading& reading, ByteSink& out);

}  // namespace retick
