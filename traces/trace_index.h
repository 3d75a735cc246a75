// Where the traces of a file start, so that they can be read side by side.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "traces/byte_source.h"
#include "traces/reader.h"

namespace retick {

class TraceIndex {
public:
    /// Skims the file once, passing over the faults within its traces. Throws Error.
    explicit TraceIndex(std::filesystem::path path, ReadOptions options = {});

    /// Whether `open` is immediate for this file. If not, it skims all that comes before.
    static bool canSeek(const std::filesystem::path& path);

    std::size_t size() const { return starts_.size(); }
    /// A trace's bytes of text, as a measure of its work.
    std::uint64_t bytes(std::size_t trace) const;
    /// For the whole file. A reader from `open` only knows of what it has seen.
    bool statesExpectations() const { return statesExpectations_; }

    /// A reader whose first `nextTrace` finds that trace. Throws Error if the file has changed.
    std::unique_ptr<TraceReader> open(std::size_t trace, TraceTarget& target) const;

private:
    /// What tells one content of the file from another.
    std::pair<std::filesystem::file_time_type, std::uintmax_t> version() const;

    std::filesystem::path path_;
    ReadOptions options_;
    std::pair<std::filesystem::file_time_type, std::uintmax_t> version_;
    std::vector<Mark> starts_;
    std::uint64_t end_ = 0;
    bool statesExpectations_ = false;
};

}  // namespace retick
