// Records traces: the schedule's chain, with record in the place of validate.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schedules/suite/loaded_model.h"
#include "traces/trace_file.h"

namespace retick {

struct Training {
    /// The file that has the inputs. Without one they are random.
    std::string inputs{};
    /// The only trace of that file to take.
    std::optional<std::size_t> trace{};
    Tick randomTicks = 0;
    std::uint64_t seed = 0;
    /// Leaves out the traces whose inputs the model's trace files have already.
    bool skipsKnown = false;

    std::string traceFile{};
    EditOptions edit{};
    std::size_t implementation = 0;
};

struct Trained {
    /// The number of the first new trace.
    std::size_t first = 0;
    std::size_t traces = 0;
    Tick ticks = 0;
    /// The traces left out as known.
    std::size_t known = 0;
    /// Whether there are several ticks, and all have the same outputs.
    bool isUniform = false;
    /// What went wrong, if anything. The trace file is then as it was.
    std::optional<CaseResult> fault{};
};

Trained train(LoadedModel& model, const Training& training);

/// Where a model's new traces go: the file of --trace-file, or else its `.eso`. That is named after
/// `stimulus`, if there is one. Throws Error if the schedule would not find it there.
std::string recordingFile(const ModelEntry& entry, const RunOptions& options,
                          const std::string& stimulus = {});

}  // namespace retick
