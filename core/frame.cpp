#include "core/frame.h"

#include <algorithm>

namespace retick {

Signal* Frame::find(std::string_view name) {
    const auto found = byName_.find(name);
    return found == byName_.end() ? nullptr : found->second;
}

const Signal* Frame::find(std::string_view name) const {
    const auto found = byName_.find(name);
    return found == byName_.end() ? nullptr : found->second;
}

Signal& Frame::signal(std::string_view name) {
    if (Signal* known = find(name)) {
        return *known;
    }
    Signal& added = signals_.emplace_back(Signal{std::string(name)});
    byName_.emplace(added.name, &added);
    return added;
}

void Frame::slide(Tick first, Tick end, std::size_t rows) {
    columns_.recycle(rowOf(first) - 1, end - first + 1, rows);
    firstTick_ = first;
}

void Frame::restart(Tick first) {
    columns_.recycle(0, 0, 0);
    firstTick_ = first;
}

std::size_t Frame::bytesIn(Row row) const {
    std::size_t size = 0;
    for (const Column* column : columns_.awake()) {
        size += hasBytes(column->kind(row)) ? column->bytes(row).size() : 0;
    }
    return size;
}

std::vector<Value> Frame::cells(Row row) const {
    std::vector<Value> values;
    values.reserve(columns_.size());
    for (std::size_t index = 0; index < columns_.size(); ++index) {
        values.push_back(columns_[index].value(row));
    }
    return values;
}

void Frame::setCells(Row row, const std::vector<Value>& cells) {
    for (std::size_t index = 0; index < std::min(cells.size(), columns_.size()); ++index) {
        columns_[index].set(row, cells[index]);
    }
}

void Frame::report(Divergence divergence) {
    std::optional<Divergence>& kept = outcome.divergence;
    if (kept && kept->tick == divergence.tick) {
        kept->signals.insert(kept->signals.end(), divergence.signals.begin(),
                             divergence.signals.end());
    } else if (!kept || divergence.tick < kept->tick) {
        if (marks != nullptr && divergence.tick >= firstTick_) {
            const Row row = rowOf(divergence.tick);
            divergence.place = marks->place(row);
            if (!timeUnit.empty()) {
                divergence.time = std::to_string(marks->word(row)) + " " + timeUnit;
            }
        }
        kept = std::move(divergence);
    }
}

}  // namespace retick
