// The data pool that the links of a chain share.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/column_pool.h"
#include "core/compare.h"
#include "core/outcome.h"
#include "core/type.h"

namespace retick {

/// A name of the frame, with a column for each side that it has.
struct Signal {
    std::string name;
    /// What the trace drives, and how the first link that reads it declares it.
    Column* input = nullptr;
    Port inputPort{};
    /// What a link writes.
    Column* observed = nullptr;
    /// What the trace expects.
    Column* expected = nullptr;
    /// An extra variable, which ESO puts behind `%%`.
    bool isExtra = false;
    /// Judged by a link of its own, so neither recorded nor compared with the trace.
    bool isAsserted = false;
    /// Whether the trace names it as an input, and as an output.
    bool isDriven = false;
    bool isStated = false;
    /// Whether a link reads it from another link alone, so that no trace may drive it.
    bool isWired = false;
    /// How it is compared with `expected`. Nothing if it is not.
    std::optional<Comparison> comparison{};
};

/// A signal table over a window of ticks. Row r holds tick `tickAt(r)`. The row before the one
/// being run always exists: it holds the last tick, or nothing before tick 0.
class Frame {
public:
    /// In order of first mention. Signals keep their address, and more may come while a trace
    /// runs if a link has no declared interface.
    std::deque<Signal>& signals() { return signals_; }
    const std::deque<Signal>& signals() const { return signals_; }
    Signal* find(std::string_view name);
    const Signal* find(std::string_view name) const;
    /// Finds the name, or adds it.
    Signal& signal(std::string_view name);
    /// A column that the frame owns and keeps in step with the window.
    Column& addColumn(Type type) { return columns_.add(std::move(type)); }
    /// Grows whenever a signal gains a side, so a link can tell when to look again.
    std::size_t columnCount() const { return columns_.size(); }

    Tick tickAt(Row row) const { return firstTick_ + row - 1; }
    Row rowOf(Tick tick) const { return tick - firstTick_ + 1; }
    /// The earliest tick that the window still holds.
    Tick firstTick() const { return firstTick_; }
    std::size_t capacity() const { return columns_.rows(); }
    /// Drops the ticks before `first` and from `end` on, and leaves room for `rows` in all.
    void slide(Tick first, Tick end, std::size_t rows);
    /// Empties the window and puts `first` in row 1.
    void restart(Tick first);
    /// How many bytes the strings, arrays and wide values of a row take.
    std::size_t bytesIn(Row row) const;
    /// The values of every column in one row, to be put back with `setCells`.
    std::vector<Value> cells(Row row) const;
    void setCells(Row row, const std::vector<Value>& cells);

    /// Keeps the earliest divergence in `outcome`, and joins those of one tick.
    void report(Divergence divergence);

    /// The trace so far. Links add to its counts.
    Outcome outcome;
    /// What the links have declared.
    Timing timing;
    std::vector<Relation> relations;
    /// Whether some link takes any input, or may write any output.
    bool hasOpenInputs = false;
    bool hasOpenOutputs = false;
    /// Whether an output that the trace leaves out must be absent, or is not checked.
    bool listsWhatIsPresent = true;
    /// How many ticks before and behind a tick a link needs to see to judge it.
    std::size_t delay = 0;
    /// From a trace file: each cell's place is the tick's, and its integer the time in `timeUnit`s.
    Column* marks = nullptr;
    std::string timeUnit;

private:
    std::deque<Signal> signals_;
    std::unordered_map<std::string_view, Signal*> byName_;
    ColumnPool columns_{32};
    Tick firstTick_ = 0;
};

}  // namespace retick
