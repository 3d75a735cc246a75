// The base of the writers whose first line depends on every tick.
#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/column_pool.h"
#include "traces/byte_sink.h"
#include "traces/literal.h"
#include "traces/words.h"
#include "traces/writer.h"

namespace retick {

/// One field of one tick. Its word is 0 unless the kind has a word or bytes.
struct Cell {
    Kind kind = Kind::Absent;
    std::uint64_t word = 0;
    const char* heap = nullptr;

    /// For kinds that have bytes.
    std::string_view bytes() const { return {heap + (word >> 32), word & 0xffffffffU}; }
    Value value() const { return {kind, word, std::string(hasBytes(kind) ? bytes() : "")}; }
};

/// The cells of one tick, by field.
class Cells {
public:
    /// One field over a run of ticks. Its words lack the leading bytes that are 0 in all of them.
    struct Strip {
        const char* kinds;
        const char* words;
        std::size_t wordSize;
        std::uint64_t mask;
    };

    Cells(std::span<const Strip> strips, const char* heap, Row row)
        : strips_(strips), heap_(heap), row_(row) {}

    std::size_t size() const { return strips_.size(); }
    Cell operator[](std::size_t field) const {
        const Strip& strip = strips_[field];
        return {static_cast<Kind>(strip.kinds[row_]),
                loadWord(strip.words + row_ * strip.wordSize) & strip.mask, heap_};
    }

private:
    std::span<const Strip> strips_;
    const char* heap_;
    Row row_;
};

/// The last cell of a field, for formats that write only changes.
class HeldCell {
public:
    /// Holds `cell` from now on, and tells whether it differs from the last one.
    bool change(const Cell& cell) {
        bool differs = cell.kind != kind_;
        kind_ = cell.kind;
        if (!hasBytes(cell.kind)) {
            differs |= cell.word != word_;
            word_ = cell.word;
        } else if (cell.bytes() != bytes_) {
            bytes_ = cell.bytes();
            differs = true;
        }
        return differs;
    }

private:
    Kind kind_ = Kind::Absent;
    std::uint64_t word_ = 0;
    std::string bytes_;
};

/// What one field holds over all ticks.
struct Survey {
    /// A bit for each Kind.
    std::uint32_t kinds = 0;
    /// All Int words joined by "or", the negative ones inverted first.
    std::uint64_t magnitudes = 0;
    bool hasNegative = false;
    /// The most bits of a Wide in two's complement, without the sign.
    std::size_t wideBits = 0;
    /// The fewest and the most digits of a Logic.
    std::size_t shortestLogic = SIZE_MAX;
    std::size_t longestLogic = 0;
    /// How many ticks all this is about. The field is absent in the others.
    Tick ticks = 0;

    template <typename... Kinds>
    bool holdsAny(Kinds... some) const {
        return (kinds & (... | (1U << static_cast<unsigned>(some)))) != 0;
    }
    template <typename... Kinds>
    bool holdsOnly(Kinds... some) const {
        return (kinds & ~(... | (1U << static_cast<unsigned>(some)))) == 0;
    }
};

/// Whether a field is a pure signal, by its type or else by what it holds.
bool isPure(const Field& field, const Survey& survey);

/// A simulator may show a new name in any tick, and may declare no types. So the ticks wait in a
/// compact form, in a temporary file if they are many, and are written at `finish`. A field is
/// absent in the ticks before it came.
class TableWriter : public TraceWriter {
public:
    TableWriter(ByteSink& sink, const Layout& layout);

    void beginTrace(std::string_view comment) final;
    void writeTick(Row row) final;
    void finish() final;

protected:
    /// These are called in the order of the file, with one survey and one cell for each field.
    virtual void writeHead(std::span<const Survey> surveys) = 0;
    virtual void openTrace(std::string_view comment) = 0;
    /// In the next rows, all other fields are absent, as they were in the last. A trace starts with
    /// every field. The numbers rise, and stay valid until the next call.
    virtual void narrowTo(std::span<const std::uint32_t> /*fields*/) {}
    virtual void writeRow(Cells cells) = 0;
    virtual void closeTrace() {}
    virtual void writeTail() {}

    ByteSink& sink() const { return sink_; }
    const Layout& layout() const { return layout_; }
    /// The numbers of the trace and the tick being written. Behind a trace, `tick` is its length.
    std::size_t trace() const { return tracesOpened_ - 1; }
    Tick tick() const { return tick_; }

    /// For a value that the format cannot hold.
    Error refusal(std::string_view format, const Field& field, const Cell& cell) const;

private:
    char* reserve(std::size_t size);
    void takeFields();
    std::uint64_t keepBytes(const Column& column, Row row, Survey& survey);
    void joinRun(std::uint32_t field);
    void packRun();
    void spill();
    void replay(const char* next, const char* end);
    const char* takeStrips(const char* next, std::size_t count, std::size_t rows);

    ByteSink& sink_;
    const Layout& layout_;
    std::vector<Survey> surveys_;
    AwakeList awake_;
    Tick ticksTaken_ = 0;

    /// The run of ticks that is not packed yet, with `runLength_` cells for each field in turn.
    std::vector<Kind> kinds_;
    std::vector<std::uint64_t> words_;
    std::string heap_;
    std::size_t runLength_ = 1;
    std::size_t rows_ = 0;
    /// The fields that have cells in the run.
    std::vector<std::uint32_t> members_;
    std::vector<std::uint8_t> isMember_;

    std::string block_;
    std::size_t used_ = 0;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> spilled_{nullptr, nullptr};
    std::vector<Cells::Strip> strips_;
    /// The members of the run before the one being written, and of both together.
    std::vector<std::uint32_t> lastMembers_;
    std::vector<std::uint32_t> changing_;
    std::size_t tracesOpened_ = 0;
    Tick tick_ = 0;
};

/// Writes each line of a comment behind `marker`.
void writeComment(ByteSink& sink, std::string_view marker, std::string_view comment);

}  // namespace retick
