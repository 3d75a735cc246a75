#include "traces/tick_columns.h"

namespace retick {

TickColumns::TickColumns(std::vector<Port> inputs, std::vector<Port> outputs, Timing timing)
    : inputs_(std::move(inputs)), outputs_(std::move(outputs)) {
    layout_.timing = std::move(timing);
    // Where the file leaves the side open, an input comes first.
    for (const auto& [ports, own] : {std::pair(&inputs_, Side::Input), {&outputs_, Side::Output}}) {
        for (const Port& port : *ports) {
            for (const Side side : {own, Side::Extra, Side::Unknown}) {
                types_.try_emplace({side, port.name}, port.type);
            }
        }
    }
}

Column& TickColumns::column(std::string_view name, Side side, Place) {
    const Key key(side, name);
    const auto type = types_.find(key);
    const auto [entry, isNew] =
        byName_.try_emplace(key, type == types_.end() ? Type{} : type->second, kRow + 1);
    if (isNew) {
        columns_.push_back(&entry->second);
        layout_.fields.push_back({key.second, side, &entry->second});
    }
    foreseenOutputs_.erase(&entry->second);
    return entry->second;
}

void TickColumns::foresee(const std::string& name, Side side) {
    Column& foreseen = TickColumns::column(name, side, {});
    if (side == Side::Output) {
        foreseenOutputs_.insert(&foreseen);
    }
}

bool TickColumns::read(TraceReader& reader) {
    for (Column* column : columns_) {
        if (hasBytes(column->kind(kRow))) {
            column->recycle(kRow, 0, kRow + 1);
        }
        column->setPresent(kRow, false);
    }
    const bool hasTick = reader.readTick(kRow);
    if (!foreseenOutputs_.empty() && !reader.listsWhatIsPresent()) {
        for (Column* column : foreseenOutputs_) {
            column->set(kRow, Kind::Any);
        }
    }
    return hasTick;
}

}  // namespace retick
