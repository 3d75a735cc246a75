#include "schedules/quality/signal_use.h"

#include <algorithm>

namespace retick::quality {
namespace {

void watch(SignalUse& use, const Column& column, const Rows& rows) {
    use.ticks += rows.end - rows.next;
    for (Row row = rows.next; row < rows.end && !use.varies; ++row) {
        use.see(column.value(row));
    }
}

}  // namespace

void SignalUse::see(const Value& value) {
    varies = varies || (first && *first != value);
    if (!first) {
        first = value;
    }
}

void SignalWatch::connect(Wiring& wiring) {
    frame_ = &wiring.frame();
    watched_.clear();
    columnsSeen_ = 0;
}

void SignalWatch::reset() {
    ticks_ = 0;
    for (Watched& watched : watched_) {
        watched.input = {watched.input.name, true};
        watched.output = {watched.output.name, false};
    }
}

bool SignalWatch::comparesAny(const Signal& signal, const Watched& watched,
                              const Rows& rows) const {
    for (Row row = rows.next; row < rows.end && signal.comparison; ++row) {
        const Tick tick = frame_->tickAt(row);
        const auto isSkipped = [tick](const TickRange& range) {
            return range.first <= tick && tick <= range.last;
        };
        const Kind expected = signal.expected->kind(row);
        if (expected != Kind::Any &&
            !(expected == Kind::Absent && signal.comparison->allowsExtra) &&
            std::none_of(watched.skipped.begin(), watched.skipped.end(), isSkipped)) {
            return true;
        }
    }
    return signal.isAsserted;
}

void SignalWatch::listSignals() {
    awake_ = {};
    std::size_t index = 0;
    for (const Signal& signal : frame_->signals()) {
        if (index == watched_.size()) {
            watched_.push_back(
                {{signal.name, true}, {signal.name, false}, rules_.ruleFor(signal.name).skipped});
        }
        // With skipped ticks, each block has to tell anew whether the signal is compared.
        if (!watched_[index++].skipped.empty() ||
            (signal.input != nullptr && signal.observed != nullptr)) {
            awake_.addAlways();
        } else {
            awake_.add(signal.input != nullptr ? signal.input : signal.observed, signal.expected);
        }
    }
    columnsSeen_ = frame_->columnCount();
}

void SignalWatch::look(std::size_t number, const Rows& rows) {
    const Signal& signal = frame_->signals()[number];
    Watched& watched = watched_[number];
    if (signal.input != nullptr && !signal.isWired) {
        watch(watched.input, *signal.input, rows);
    }
    if (signal.observed != nullptr && (!signal.isExtra || signal.isStated)) {
        watch(watched.output, *signal.observed, rows);
        watched.output.isCompared = watched.output.isCompared || comparesAny(signal, watched, rows);
        // An observer's verdict is meant to stay the same.
        watched.output.varies = watched.output.varies || signal.isAsserted;
    }
}

void SignalWatch::advance(Rows& rows) {
    const bool hasNewColumns = columnsSeen_ != frame_->columnCount();
    if (hasNewColumns) {
        listSignals();
    }
    if (hasNewColumns || ticks_ == 0) {
        for (std::size_t number = 0; number < watched_.size(); ++number) {
            look(number, rows);
        }
    } else {
        for (const std::uint32_t number : awake_.items()) {
            look(number, rows);
        }
    }
    ticks_ += rows.end - rows.next;
    rows.next = rows.end;
}

void SignalWatch::keepTrace() {
    keptTicks_ += ticks_;
    for (const Watched& watched : watched_) {
        for (const SignalUse* use : {&watched.input, &watched.output}) {
            if (use->first) {
                SignalUse& kept =
                    kept_
                        .try_emplace({!use->isInput, use->name}, SignalUse{use->name, use->isInput})
                        .first->second;
                kept.see(*use->first);
                kept.varies = kept.varies || use->varies;
                kept.isCompared = kept.isCompared || use->isCompared;
                kept.ticks += use->ticks;
            }
        }
    }
}

std::vector<SignalUse> SignalWatch::uses() const {
    std::vector<SignalUse> uses;
    for (const auto& [key, kept] : kept_) {
        // A name was absent while its column was idle, and before it first came.
        if (uses.emplace_back(kept).ticks < keptTicks_) {
            uses.back().see({});
        }
    }
    return uses;
}

}  // namespace retick::quality
