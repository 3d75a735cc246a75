// The streaming interface behind which every trace format is written.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/column.h"
#include "core/type.h"
#include "traces/reader.h"

namespace retick {

/// One name to be written. Its side is Input, Output or Extra.
struct Field {
    std::string name;
    Side side;
    const Column* column;
};

/// What a writer writes from. It outlives the writer, and may gain fields between two ticks.
struct Layout {
    std::vector<Field> fields;
    Timing timing{};
    /// Whether the ticks state no outputs, not even that there are none.
    bool isStimulus = false;
    /// Whether `false` has to stay apart from absence for a reader that knows no types.
    bool falseIsPresent = false;
};

class TraceWriter {
public:
    virtual ~TraceWriter() = default;

    /// The comment is left out where the format has none.
    virtual void beginTrace(std::string_view comment) = 0;
    /// Throws Error if the format cannot hold the tick.
    virtual void writeTick(Row row) = 0;
    /// Called once, behind the last trace.
    virtual void finish() = 0;
};

}  // namespace retick
