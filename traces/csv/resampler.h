// Turns input rows at any times into one row per tick, as FMI's input files are meant.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "core/column.h"

namespace retick {

/// Whether a time from a file is that of a tick. Six significant digits are enough.
bool isAtTick(double time, Tick tick, double step);

/// A continuous input is interpolated linearly, and any other keeps its value until the next row.
/// Of rows with the same time the last counts. The first and last row also hold beyond their times.
class Resampler {
public:
    /// Reads the next row of the trace into the staging columns, and tells its time.
    using ReadRow = std::function<std::optional<double>(Row)>;

    Resampler(double step, bool isEndless, ReadRow readRow);

    /// Tells the column into which the rows for `target` are to be read.
    Column& stage(Column& target, bool isContinuous);
    void restart();
    /// False behind the last row's time, unless it is endless.
    bool readTick(Row row);

private:
    struct Input {
        Column* target;
        /// Row 0 is the last one at or before the tick, and row 1 the one behind it.
        Column staged;
        bool isContinuous;
    };

    void shift();

    double step_;
    bool isEndless_;
    ReadRow readRow_;
    std::deque<Input> inputs_;
    Tick tick_ = 0;
    std::optional<double> earlier_;
    std::optional<double> later_;
};

}  // namespace retick
