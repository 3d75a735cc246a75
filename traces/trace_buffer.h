// One trace in memory, to be replayed many times.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/column_pool.h"
#include "traces/reader.h"
#include "traces/writer.h"

namespace retick {

/// Holds only what is listed. Any number of threads may read it while none changes it.
class TraceBuffer {
public:
    struct Name {
        std::string text;
        Side side;
        /// Where the file first has it.
        Place place{};
        /// Before this tick, a format that checks only what it names leaves an output open.
        Tick firstTick = 0;
    };
    struct Cell {
        /// An index into `names()`.
        std::uint32_t name;
        Kind kind;
        /// For a kind with bytes, an index that only `value` understands.
        std::uint64_t word;
        Place place;
    };

    /// Finds the name, or adds it.
    std::uint32_t name(std::string_view text, Side side, Place place = {});
    /// Adds a tick with nothing in it.
    void addTick(Place place = {});
    /// Adds a tick with the cells of a row. Give it one layout only, which may grow.
    void addTick(const Layout& layout, Row row, Place place = {});
    /// Lists a name in the last tick, which must not have it yet.
    void add(std::uint32_t name, const Value& value, Place place = {});
    /// Keeps the first `count` ticks.
    void truncate(Tick count);

    Tick size() const { return ticks_.size(); }
    const std::vector<Name>& names() const { return names_; }
    std::span<const Cell> cells(Tick tick) const;
    Value value(const Cell& cell) const;

    /// What its reader will say. See TraceReader.
    bool listsWhatIsPresent = true;
    bool statesExpectations = true;

private:
    friend class BufferReader;

    struct TickStart {
        std::size_t firstCell;
        Place place;
    };

    std::vector<Name> names_;
    std::map<std::pair<Side, std::string>, std::uint32_t> byName_;
    std::vector<std::uint32_t> nameOfField_;
    AwakeList awakeFields_;
    std::vector<TickStart> ticks_;
    std::vector<Cell> cells_;
    std::vector<std::string> bytes_;
};

/// Replays buffers into one target.
class BufferReader : public TraceReader {
public:
    explicit BufferReader(TraceTarget& target) : target_(target) {}

    /// Makes the buffer the present trace, from tick `first` on, and the one that `nextTrace` finds
    /// next. The buffer must last while it is read, and may gain ticks and names meanwhile.
    void load(const TraceBuffer& buffer, Tick first = 0);
    /// The same for the buffer that is loaded, whose names then need not be looked up again.
    void seek(Tick first) {
        next_ = first;
        isFresh_ = true;
    }

    bool nextTrace() override { return std::exchange(isFresh_, false); }
    bool readTick(Row row) override;

    bool listsWhatIsPresent() const override;
    bool statesExpectations() const override;
    Place tickPlace() const override { return last_.place; }
    std::uint64_t offset() const override { return 0; }

private:
    Column& bind(std::uint32_t name, Place place);

    TraceTarget& target_;
    const TraceBuffer* buffer_ = nullptr;
    Tick next_ = 0;
    bool isFresh_ = false;
    TraceBuffer::TickStart last_{};
    std::map<std::pair<Side, std::string>, Column*> known_;
    /// For each name of the buffer; null until a tick needs it.
    std::vector<Column*> columns_;
};

}  // namespace retick
