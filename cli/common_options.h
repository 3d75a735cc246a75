// The options that several commands take, so that each reads the same in every help.
#pragma once

#include "cli/command.h"

namespace retick {

inline Option pathsOption(std::vector<std::string>& paths) {
    return {"PATH", "", "Models, trace files or folders (default: this folder)", &paths};
}

inline Option filterOption(std::vector<std::string>& globs) {
    return {"--filter", "GLOB", "Only the models or trace files that match", &globs};
}

inline Option traceOption(std::optional<std::uint64_t>& trace) {
    return {"--trace", "N", "Only trace N of each file, counted from 0", &trace};
}

inline Option overwriteOption(bool& isAllowed) {
    return {"--overwrite", "", "Allow a change to a CSV, VCD or RIF file", &isAllowed};
}

inline Option jobsOption(std::optional<std::uint64_t>& jobs) {
    return {"-j,--jobs", "N", "How many threads run (default: one for each core)", &jobs};
}

/// 0 stands for one on each core. Throws Error on wrong usage.
inline std::size_t jobsOf(const std::optional<std::uint64_t>& jobs) {
    if (jobs == 0U) {
        throw Error("--jobs takes a number from 1 on");
    }
    return jobs.value_or(0);
}

}  // namespace retick
