#include "core/column.h"

#include <algorithm>
#include <limits>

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

void Column::copy(Row row, const Column& source, Row sourceRow) {
    if (hasBytes(source.kind(sourceRow)) && &source != this) {
        setBytes(row, source.kind(sourceRow), source.bytes(sourceRow));
    } else {
        set(row, source.kind(sourceRow), source.word(sourceRow));
    }
}

void Column::recycle(Row first, std::size_t count, std::size_t rows) {
    const auto moveToFront = [&]<typename Cell>(std::unique_ptr<Cell[]>& cells) {
        auto larger = rows > rows_ ? std::make_unique<Cell[]>(rows) : nullptr;
        if (count > 0 && (larger || first > 0)) {
            std::copy_n(cells.get() + first, count, larger ? larger.get() : cells.get());
        }
        if (larger) {
            cells = std::move(larger);
        }
    };
    moveToFront(kinds_);
    moveToFront(words_);
    moveToFront(places_);
    rows_ = std::max(rows, rows_);
    std::fill(kinds_.get() + count, kinds_.get() + rows_, Kind::Absent);

    if (!heap_.empty()) {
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
}

}  // namespace retick
