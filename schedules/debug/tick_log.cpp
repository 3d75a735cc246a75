#include "schedules/debug/tick_log.h"

#include <algorithm>
#include <cstring>

#include "traces/files.h"

namespace retick {
namespace {

constexpr std::size_t kPageBytes = std::size_t{32} << 10;

struct PackedCell {
    std::uint32_t id;
    std::uint32_t kind;
    /// For a kind with bytes, how many follow.
    std::uint64_t word;
    Place place;
};

using RecordSize = std::uint32_t;

template <typename Plain>
void put(std::string& out, const Plain& plain) {
    out.append(reinterpret_cast<const char*>(&plain), sizeof plain);
}

template <typename Plain>
Plain get(const char* from) {
    Plain plain{};
    std::memcpy(&plain, from, sizeof plain);
    return plain;
}

}  // namespace

void packCell(std::string& record, std::uint32_t id, const Column& column, Row row, Place place) {
    const Kind kind = column.kind(row);
    if (hasBytes(kind)) {
        const std::string_view bytes = column.bytes(row);
        put(record, PackedCell{id, static_cast<std::uint32_t>(kind), bytes.size(), place});
        record += bytes;
    } else if (kind != Kind::Absent) {
        put(record, PackedCell{id, static_cast<std::uint32_t>(kind),
                               hasWord(kind) ? column.word(row) : 0, place});
    }
}

LoggedCell unpackCell(std::string_view& record) {
    const auto packed = get<PackedCell>(record.data());
    const auto kind = static_cast<Kind>(packed.kind);
    const std::string_view bytes = record.substr(sizeof packed, hasBytes(kind) ? packed.word : 0);
    record.remove_prefix(sizeof packed + bytes.size());
    return {packed.id, kind, packed.word, bytes, packed.place};
}

void TickLog::append(std::string_view record) {
    if (tailText_.size() >= kPageBytes) {
        spill();
    }
    put(tailText_, static_cast<RecordSize>(record.size()));
    tailText_ += record;
    ++size_;
}

void TickLog::spill() {
    if (!folder_) {
        folder_ = std::make_unique<TemporaryFolder>();
        file_.open(folder_->path() / "ticks",
                   std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
    }
    tail_.bytes = tailText_.size();
    if (!file_.seekp(tail_.offset).write(tailText_.data(), tail_.bytes).flush()) {
        throw systemError("keep the ticks in", folder_->path());
    }
    pages_.push_back(tail_);
    tail_ = {size_, tail_.offset + tail_.bytes};
    tailText_.clear();
}

/// Also moves the cursor into that page, and not behind the tick.
const std::string& TickLog::pageOf(Tick tick) {
    const bool isInTail = tick >= tail_.first;
    if (!isInTail && (tick < cachedFirst_ || tick >= cachedEnd_)) {
        const auto next = std::ranges::upper_bound(pages_, tick, {}, &Page::first);
        const Page& page = *std::prev(next);
        cached_.resize(page.bytes);
        if (!file_.seekg(page.offset).read(cached_.data(), page.bytes)) {
            throw systemError("read the ticks in", folder_->path());
        }
        cachedFirst_ = page.first;
        cachedEnd_ = next == pages_.end() ? tail_.first : next->first;
    }
    const Tick first = isInTail ? tail_.first : cachedFirst_;
    if (cursorTick_ < first || cursorTick_ > tick) {
        cursorTick_ = first;
        cursor_ = 0;
    }
    return isInTail ? tailText_ : cached_;
}

std::string_view TickLog::at(Tick tick) {
    const char* const page = pageOf(tick).data();
    for (; cursorTick_ < tick; ++cursorTick_) {
        cursor_ += sizeof(RecordSize) + get<RecordSize>(page + cursor_);
    }
    return {page + cursor_ + sizeof(RecordSize), get<RecordSize>(page + cursor_)};
}

void TickLog::truncate(Tick count) {
    if (count >= size_) {
        return;
    }
    at(count);
    if (count < tail_.first) {
        tailText_ = cached_;
        std::erase_if(pages_, [&](const Page& page) { return page.first > count; });
        tail_ = pages_.back();
        pages_.pop_back();
    }
    tailText_.resize(cursor_);
    size_ = count;
    cachedEnd_ = 0;
    cursorTick_ = 0;
    cursor_ = 0;
}

}  // namespace retick
