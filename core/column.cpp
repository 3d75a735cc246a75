#include "core/column.h"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>
#include <utility>

namespace retick {

Column::Column(Type type, std::size_t rows) : type_(std::move(type)) {
    recycle(0, 0, rows);
}

Value Column::value(Row row) const {
    return hasBytes(kinds_[row]) ? Value(kinds_[row], 0, std::string(bytes(row)))
                                 : Value(kinds_[row], words_[row]);
}

void Column::setBytes(Row row, Kind kind, std::string_view bytes) {
    const std::uint64_t offset = heap_.size();
    if (offset + bytes.size() > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("the values of one signal take more than 4 GiB within a few ticks");
    }
    heap_.append(bytes);
    set(row, kind, offset << 32 | bytes.size());
}

void Column::set(Row row, const Value& value) {
    if (hasBytes(value.kind())) {
        setBytes(row, value.kind(), value.bytes());
    } else {
        set(row, value.kind(), value.word());
    }
}

bool Column::recycle(Row first, std::size_t count, std::size_t rows) {
    std::uint8_t seen = 0;
    for (const Kind kind : std::span(kinds_ + first, count)) {
        seen |= static_cast<std::uint8_t>(kind);
    }
    const bool keepsAny = seen != 0;
    count = keepsAny ? count : 0;
    if (first > 0 && count > 0) {
        std::copy_n(kinds_ + first, count, kinds_);
        std::copy_n(words_ + first, count, words_);
        std::copy_n(places_ + first, count, places_);
    }
    std::fill(kinds_ + count, kinds_ + rows_, Kind::Absent);
    if (rows > rows_) {
        grow(rows);
    }
    if (!heap_.empty()) {
        keepBytesOf(count);
    }
    return keepsAny;
}

Column::Storage Column::absentCells(std::size_t rows) {
    return std::make_unique<std::byte[]>(rows *
                                         (sizeof(std::uint64_t) + sizeof(Place) + sizeof(Kind)));
}

void Column::pointTo(std::byte* cells, std::size_t rows) {
    words_ = reinterpret_cast<std::uint64_t*>(cells);
    places_ = reinterpret_cast<Place*>(words_ + rows);
    kinds_ = reinterpret_cast<Kind*>(places_ + rows);
    rows_ = rows;
}

void Column::grow(std::size_t rows) {
    const auto [words, places, kinds, count] = std::tuple(words_, places_, kinds_, rows_);
    const Storage old = std::exchange(storage_, absentCells(rows));
    pointTo(storage_.get(), rows);
    std::copy_n(words, count, words_);
    std::copy_n(places, count, places_);
    std::copy_n(kinds, count, kinds_);
}

/// Drops the bytes of all but the first rows.
void Column::keepBytesOf(std::size_t count) {
    std::string kept;
    for (Row row = 0; row < count; ++row) {
        if (hasBytes(kinds_[row])) {
            const std::string_view content = bytes(row);
            words_[row] = std::uint64_t{kept.size()} << 32 | content.size();
            kept += content;
        }
    }
    heap_.assign(kept);
}

}  // namespace retick
