#include "schedules/debug/inspector.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace retick {

void Inspector::connect(Wiring& wiring) {
    wiring_ = &wiring;
    if (validate_) {
        validate_->connect(wiring);
    }
}

void Inspector::setRecorder(std::shared_ptr<Component> recorder) {
    recorder_ = std::move(recorder);
    if (recorder_) {
        recorder_->connect(*wiring_);
    }
}

void Inspector::reset() {
    if (validate_) {
        validate_->reset();
    }
}

void Inspector::advance(Rows& rows) {
    const Frame& frame = wiring_->frame();
    if (validate_ && validates_ && frame.tickAt(rows.next) < tape_.trustedEnd()) {
        Rows trusted{rows.next, std::min(rows.end, frame.rowOf(tape_.trustedEnd()))};
        validate_->advance(trusted);
    }
    for (Row row = rows.next; watches_ && row < rows.end; ++row) {
        watch(row);
    }
    if (recorder_) {
        recorder_->advance(rows);
    }
    rows.next = rows.end;
}

void Inspector::finish() {
    if (validate_ && tape_.edits().empty()) {
        validate_->finish();
    }
}

void Inspector::watch(Row row) {
    const Frame& frame = wiring_->frame();
    record_.clear();
    std::uint32_t id = 0;
    for (const Signal& signal : frame.signals()) {
        if (id == mustRepeat_.size()) {
            mustRepeat_.push_back(!rules_->ignores(signal.name) &&
                                  rules_->ruleFor(signal.name).comparison.volatility ==
                                      Comparison::Volatility::None);
        }
        if (signal.observed != nullptr && mustRepeat_[id]) {
            packCell(record_, id, *signal.observed, row);
        }
        ++id;
    }
    const Tick tick = frame.tickAt(row);
    if (tick < outputs_.size()) {
        const std::string_view before = outputs_.at(tick);
        if (before == record_) {
            return;
        }
        if (!change_) {
            change_ = describeChange(tick, before, record_);
        }
        outputs_.truncate(tick);
    }
    outputs_.append(record_);
}

std::string Inspector::describeChange(Tick tick, std::string_view before,
                                      std::string_view now) const {
    std::map<std::uint32_t, std::pair<Value, Value>> values;
    while (!before.empty()) {
        const LoggedCell cell = unpackCell(before);
        values[cell.id].first = cell.value();
    }
    while (!now.empty()) {
        const LoggedCell cell = unpackCell(now);
        values[cell.id].second = cell.value();
    }
    const auto& [id, pair] = *std::find_if(values.begin(), values.end(), [](const auto& entry) {
        return entry.second.first != entry.second.second;
    });
    const std::string& name = wiring_->frame().signals()[id].name;
    return fmt::format("tick {} gave {} before, and now gives {}", tick, describe(name, pair.first),
                       describe(name, pair.second));
}

}  // namespace retick
