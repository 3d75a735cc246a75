// How to sample a dump, for the commands that have no model to ask.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/terminal.h"
#include "schedules/conversion/convert.h"

namespace retick {

class DumpOptions {
public:
    /// Puts them behind a command's own.
    std::vector<Option> after(std::vector<Option> own) {
        own.push_back(
            {"--clock", "NAME", "The clock whose rising edges are a dump's ticks", &clock_});
        own.push_back({"--scope", "NAME", "The scope of a dump that holds the signals", &scope_});
        own.push_back({"--sample", "WHEN",
                       "Read a dump's outputs before (default) or after the edge", &sample_});
        return own;
    }

    /// Throws Error on wrong usage.
    LooseReading get() const {
        if (!sample_.empty() && sample_ != "before" && sample_ != "after") {
            throw Error("--sample takes 'before' or 'after'");
        }
        return {.options = {.clock = clock_, .scope = scope_},
                .timing = {.clock = clock_, .samplesAfter = sample_ == "after"},
                .abort = &interruption()};
    }

private:
    std::string clock_;
    std::string scope_;
    std::string sample_;
};

}  // namespace retick
