#include "schedules/debug/tape.h"

#include <algorithm>

namespace retick {
namespace {

constexpr std::uint32_t kMarksId = 0;

bool isInputId(std::uint32_t id) {
    return id % 2 == 1;
}

Value restOf(const Port& port) {
    return port.type.isVariable && port.start.present() ? port.start : port.type.rest();
}

}  // namespace

void Tape::connect(Wiring& wiring) {
    frame_ = &wiring.frame();
    if (replay_) {
        replay_->connect(wiring);
    }
}

void Tape::findColumns() {
    columns_.assign(1, frame_->marks);
    for (const Signal& signal : frame_->signals()) {
        columns_.push_back(signal.isWired ? nullptr : signal.input);
        columns_.push_back(signal.expected);
    }
}

void Tape::load(const Abort& abort) {
    constexpr std::size_t kRows = 128;
    log_.truncate(0);
    edits_.clear();
    fault_.reset();
    frame_->restart(0);
    for (bool goesOn = true; goesOn;) {
        abort.check();
        frame_->slide(log_.size(), log_.size(), kRows);
        Rows rows{1, kRows};
        try {
            replay_->advance(rows);
        } catch (const Error& error) {
            fault_ = error.diagnostic();
        }
        findColumns();
        for (Row row = 1; row < rows.next; ++row) {
            keepRow(row);
        }
        goesOn = rows.next > 1 && !fault_;
    }
}

void Tape::keepRow(Row row) {
    record_.clear();
    for (std::uint32_t id = kMarksId; id < columns_.size(); ++id) {
        if (const Column* column = columns_[id];
            column != nullptr && column->kind(row) != Kind::Absent) {
            packCell(record_, id, *column, row, column->place(row));
        }
    }
    log_.append(record_);
}

Tick Tape::length() const {
    return std::max(traceLength(), edits_.empty() ? 0 : edits_.rbegin()->first + 1);
}

Tick Tape::trustedEnd() const {
    return edits_.empty() ? traceLength() : std::min(traceLength(), edits_.begin()->first);
}

TickInputs Tape::tracedInputs(Tick tick) {
    TickInputs inputs;
    for (std::string_view record = log_.at(tick); !record.empty();) {
        if (const LoggedCell cell = unpackCell(record); isInputId(cell.id)) {
            inputs[frame_->signals()[cell.id / 2].name] = cell.value();
        }
    }
    return inputs;
}

TickInputs Tape::completed(TickInputs inputs) const {
    std::erase_if(inputs, [](const auto& input) { return !input.second.present(); });
    for (const Signal& signal : frame_->signals()) {
        if (signal.input != nullptr && !signal.isWired && signal.inputPort.type.isVariable) {
            inputs.try_emplace(signal.name, restOf(signal.inputPort));
        }
    }
    return inputs;
}

TickInputs Tape::inputsAt(Tick tick) {
    if (const auto edited = edits_.find(tick); edited != edits_.end()) {
        return edited->second;
    }
    return tick < traceLength() ? tracedInputs(tick) : completed({});
}

void Tape::edit(Tick tick, TickInputs inputs) {
    if (tick < traceLength() && inputs == tracedInputs(tick)) {
        edits_.erase(tick);
    } else {
        edits_[tick] = std::move(inputs);
    }
}

void Tape::playRow(Tick tick, Row row) {
    for (std::string_view record = log_.at(tick); !record.empty();) {
        const LoggedCell cell = unpackCell(record);
        Column& column = *columns_[cell.id];
        if (hasBytes(cell.kind)) {
            column.setBytes(row, cell.kind, cell.bytes);
        } else {
            column.set(row, cell.kind, cell.word);
        }
        column.setPlace(row, cell.place);
    }
}

void Tape::advance(Rows& rows) {
    const Row first = rows.next;
    const TickInputs idle = frame_->tickAt(rows.end) > traceLength() ? completed({}) : TickInputs();
    for (; rows.next < rows.end; ++rows.next) {
        const Tick tick = frame_->tickAt(rows.next);
        if (ends_ && tick >= length()) {
            if (fault_ && rows.next == first && tick == traceLength()) {
                throw Error(*fault_);
            }
            return;
        }
        const auto edited = edits_.find(tick);
        if (edited == edits_.end() && tick < traceLength()) {
            playRow(tick, rows.next);
            continue;
        }
        for (const auto& [name, value] : edited == edits_.end() ? idle : edited->second) {
            frame_->find(name)->input->set(rows.next, value);
        }
    }
}

}  // namespace retick
