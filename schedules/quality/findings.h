// What `generate` and `compare` both do before and after their search.
#pragma once

#include <string>
#include <vector>

#include "schedules/quality/input_space.h"
#include "traces/trace_file.h"

namespace retick::quality {

/// Throws Error if nothing says what inputs the model takes.
void requireInputs(const Interface& interface);

/// In the syntax of ESO, on one line: `A B(3); ; A;`.
std::string inputsText(const Stimulus& stimulus, const InputSpace& inputs);

struct CommentedTrace {
    const TraceBuffer* ticks;
    std::string comment;
};

/// Runs the inputs of the traces again, and appends them to the file if the outputs are the same.
/// Tells the number of the first. Throws Error.
std::size_t saveTraces(const Subject& subject, const std::vector<CommentedTrace>& traces,
                       const std::string& file, const EditOptions& options);

}  // namespace retick::quality
