// The values of one signal over a window of ticks.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/diagnostic.h"
#include "core/type.h"
#include "core/value.h"

namespace retick {

/// A reaction's number within its trace, from 0.
using Tick = std::uint64_t;
/// Where a tick lies in the columns of the frame.
using Row = std::size_t;

class ColumnPool;

/// A cell is a kind and a 64-bit word. It is absent until it is set, and its word means nothing
/// unless `hasWord(kind)`. The arrays move when the frame slides and when an idle column is set, so
/// keep the column, and take `kinds()` and `words()` anew for each run of rows.
class Column {
public:
    Column(Type type, std::size_t rows);
    /// For `ColumnPool::add`.
    Column(Type type, ColumnPool& pool);

    const Type& type() const { return type_; }
    /// Whether its pool knows every cell to be absent. Each way to change a cell ends that.
    bool isIdle() const { return isIdle_; }

    Kind kind(Row row) const { return kinds_[row]; }
    bool present(Row row) const { return isPresent(kinds_[row]); }
    std::uint64_t word(Row row) const { return words_[row]; }
    /// For Bool and Int.
    std::int64_t integer(Row row) const { return static_cast<std::int64_t>(words_[row]); }
    /// For Real and Float.
    double real(Row row) const { return std::bit_cast<double>(words_[row]); }
    /// For kinds that have bytes. Valid until this column is next set.
    std::string_view bytes(Row row) const {
        return {heap_.data() + (words_[row] >> 32), words_[row] & 0xffffffffU};
    }
    Value value(Row row) const;

    void set(Row row, Kind kind, std::uint64_t word = 0) {
        wake();
        kinds_[row] = kind;
        words_[row] = word;
    }
    void setPresent(Row row, bool present = true) {
        wake();
        kinds_[row] = present ? Kind::Pure : Kind::Absent;
    }
    void setBool(Row row, bool value) { set(row, Kind::Bool, value ? 1 : 0); }
    void setInteger(Row row, std::int64_t value) {
        set(row, Kind::Int, static_cast<std::uint64_t>(value));
    }
    void setUnsigned(Row row, std::uint64_t value) {
        set(row, (value >> 63) != 0 ? Kind::Unsigned : Kind::Int, value);
    }
    void setReal(Row row, double value) {
        set(row, Kind::Real, std::bit_cast<std::uint64_t>(value));
    }
    void setFloat(Row row, float value) {
        set(row, Kind::Float, std::bit_cast<std::uint64_t>(static_cast<double>(value)));
    }
    void setString(Row row, std::string_view text) { setBytes(row, Kind::String, text); }
    void setBytes(Row row, Kind kind, std::string_view bytes);
    void set(Row row, const Value& value);
    /// Copies a cell of `source`, which may be this column.
    void copy(Row row, const Column& source, Row sourceRow) {
        if (hasBytes(source.kind(sourceRow)) && &source != this) {
            setBytes(row, source.kind(sourceRow), source.bytes(sourceRow));
        } else {
            set(row, source.kind(sourceRow), source.word(sourceRow));
        }
    }

    Kind* kinds() {
        wake();
        return kinds_;
    }
    const Kind* kinds() const { return kinds_; }
    std::uint64_t* words() {
        wake();
        return words_;
    }
    const std::uint64_t* words() const { return words_; }

    /// Where a trace file states the cell. Means nothing for an absent cell.
    Place place(Row row) const { return places_[row]; }
    void setPlace(Row row, Place place) {
        wake();
        places_[row] = place;
    }

    /// Moves `count` rows from `first` to the front, makes all others absent and leaves room for
    /// `rows`. False if all are then absent. Whoever owns the column calls it, never a component.
    bool recycle(Row first, std::size_t count, std::size_t rows);

private:
    friend class AwakeList;
    friend class ColumnPool;

    void wake() {
        if (isIdle_) [[unlikely]] {
            joinAwake();
            isIdle_ = false;
        }
    }
    [[gnu::cold]] void joinAwake();
    using Storage = std::unique_ptr<std::byte[]>;

    static Storage absentCells(std::size_t rows);
    void pointTo(std::byte* cells, std::size_t rows);
    void grow(std::size_t rows);
    void keepBytesOf(std::size_t count);

    /// These three lie in `storage_`, or in the pool's blank cells while it is idle.
    Kind* kinds_ = nullptr;
    std::uint64_t* words_ = nullptr;
    Place* places_ = nullptr;
    bool isIdle_ = false;
    /// Within the pool, if it has one.
    std::uint32_t number_ = 0;
    ColumnPool* pool_ = nullptr;
    std::size_t rows_ = 0;
    Storage storage_;
    std::string heap_;
    Type type_;
};

}  // namespace retick
