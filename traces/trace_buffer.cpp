#include "traces/trace_buffer.h"

namespace retick {

std::uint32_t TraceBuffer::name(std::string_view text, Side side, Place place) {
    const auto [entry, isNew] = byName_.try_emplace({side, std::string(text)}, names_.size());
    if (isNew) {
        names_.push_back({std::string(text), side, place});
    }
    return entry->second;
}

void TraceBuffer::addTick(Place place) {
    ticks_.push_back({cells_.size(), place});
}

void TraceBuffer::addTick(const Layout& layout, Row row, Place place) {
    addTick(place);
    for (const Field& field : std::span(layout.fields).subspan(nameOfField_.size())) {
        const bool isListed = field.column->kind(row) != Kind::Absent;
        nameOfField_.push_back(
            name(field.name, field.side, isListed ? field.column->place(row) : place));
        names_[nameOfField_.back()].firstTick = size() - 1;
        awakeFields_.add(field.column);
    }
    for (const std::uint32_t index : awakeFields_.items()) {
        if (const Column& column = *layout.fields[index].column; column.kind(row) != Kind::Absent) {
            add(nameOfField_[index], column.value(row), column.place(row));
        }
    }
}

void TraceBuffer::add(std::uint32_t name, const Value& value, Place place) {
    if (hasBytes(value.kind())) {
        cells_.push_back({name, value.kind(), bytes_.size(), place});
        bytes_.push_back(value.bytes());
    } else if (value.kind() != Kind::Absent) {
        cells_.push_back({name, value.kind(), value.word(), place});
    }
}

void TraceBuffer::truncate(Tick count) {
    if (count < size()) {
        cells_.resize(ticks_[count].firstCell);
        ticks_.resize(count);
    }
    if (count == 0) {
        bytes_.clear();
    }
}

std::span<const TraceBuffer::Cell> TraceBuffer::cells(Tick tick) const {
    const std::size_t end = tick + 1 < size() ? ticks_[tick + 1].firstCell : cells_.size();
    return {cells_.data() + ticks_[tick].firstCell, cells_.data() + end};
}

Value TraceBuffer::value(const Cell& cell) const {
    return {cell.kind, cell.word, hasBytes(cell.kind) ? bytes_[cell.word] : std::string()};
}

void BufferReader::load(const TraceBuffer& buffer, Tick first) {
    buffer_ = &buffer;
    next_ = first;
    isFresh_ = true;
    columns_.clear();
}

bool BufferReader::readTick(Row row) {
    if (buffer_ == nullptr || next_ >= buffer_->size()) {
        return false;
    }
    while (columns_.size() < buffer_->names_.size()) {
        // The names of a header count even where no tick lists them.
        const auto name = static_cast<std::uint32_t>(columns_.size());
        columns_.push_back(buffer_->listsWhatIsPresent ? nullptr
                                                       : &bind(name, buffer_->names_[name].place));
    }
    for (std::size_t index = 0; !buffer_->listsWhatIsPresent && index < columns_.size(); ++index) {
        const TraceBuffer::Name& name = buffer_->names_[index];
        if (name.side == Side::Output && next_ < name.firstTick) {
            columns_[index]->set(row, Kind::Any);
        }
    }
    last_ = buffer_->ticks_[next_];
    for (const TraceBuffer::Cell& cell : buffer_->cells(next_++)) {
        Column*& column = columns_[cell.name];
        if (column == nullptr) {
            column = &bind(cell.name, cell.place);
        }
        if (hasBytes(cell.kind)) {
            column->setBytes(row, cell.kind, buffer_->bytes_[cell.word]);
        } else {
            column->set(row, cell.kind, cell.word);
        }
        column->setPlace(row, cell.place);
    }
    return true;
}

bool BufferReader::listsWhatIsPresent() const {
    return buffer_ == nullptr || buffer_->listsWhatIsPresent;
}

bool BufferReader::statesExpectations() const {
    return buffer_ != nullptr && buffer_->statesExpectations;
}

Column& BufferReader::bind(std::uint32_t name, Place place) {
    const TraceBuffer::Name& entry = buffer_->names_[name];
    Column*& column = known_[{entry.side, entry.text}];
    if (column == nullptr) {
        column = &target_.column(entry.text, entry.side, place);
    }
    return *column;
}

}  // namespace retick
