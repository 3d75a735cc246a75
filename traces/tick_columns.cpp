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
    Column*& column = byName_[key];
    if (column == nullptr) {
        const auto type = types_.find(key);
        column = &columns_.add(type == types_.end() ? Type{} : type->second);
        layout_.fields.push_back({key.second, side, column});
        awake_.add(column);
    }
    foreseenOutputs_.erase(column);
    return *column;
}

void TickColumns::foresee(const std::string& name, Side side) {
    Column& foreseen = TickColumns::column(name, side, {});
    if (side == Side::Output) {
        foreseenOutputs_.insert(&foreseen);
    }
}

bool TickColumns::read(TraceReader& reader) {
    columns_.clearRow();
    const bool hasTick = reader.readTick(kRow);
    if (!foreseenOutputs_.empty() && !reader.listsWhatIsPresent()) {
        for (Column* column : foreseenOutputs_) {
            column->set(kRow, Kind::Any);
        }
    }
    return hasTick;
}

}  // namespace retick
