#include "traces/csv/resampler.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace retick {
namespace {

Value interpolate(const Value& from, const Value& to, double share) {
    const auto isNumber = [](const Value& value) {
        return isInteger(value.kind()) || isReal(value.kind());
    };
    if (from != to && isNumber(from) && isNumber(to)) {
        return Value::real(from.asReal() + share * (to.asReal() - from.asReal()));
    }
    if (from.kind() != Kind::Array || to.kind() != Kind::Array) {
        return from;
    }
    std::vector<Value> elements = from.elements();
    const std::vector<Value> ends = to.elements();
    for (std::size_t index = 0; index < std::min(elements.size(), ends.size()); ++index) {
        elements[index] = interpolate(elements[index], ends[index], share);
    }
    return Value::array(elements);
}

}  // namespace

bool isAtTick(double time, Tick tick, double step) {
    const auto ticks = static_cast<double>(tick);
    return std::abs(time - ticks * step) <= step * std::min(1e-4 + 5e-6 * ticks, 0.25);
}

Resampler::Resampler(double step, bool isEndless, ReadRow readRow)
    : step_(step), isEndless_(isEndless), readRow_(std::move(readRow)) {}

Column& Resampler::stage(Column& target, bool isContinuous) {
    return inputs_.emplace_back(Input{&target, Column(target.type(), 2), isContinuous}).staged;
}

void Resampler::restart() {
    tick_ = 0;
}

void Resampler::shift() {
    for (Input& input : inputs_) {
        input.staged.recycle(1, 1, 2);
    }
    earlier_ = later_;
    later_ = readRow_(1);
}

bool Resampler::readTick(Row row) {
    if (tick_ == 0) {
        later_ = readRow_(1);
        if (!later_) {
            return false;
        }
        shift();
    }
    const double time = static_cast<double>(tick_) * step_;
    while (later_ && (*later_ < time || isAtTick(*later_, tick_, step_))) {
        shift();
    }
    const bool isBehind = *earlier_ < time && !isAtTick(*earlier_, tick_, step_);
    if (isBehind && !later_ && !isEndless_) {
        return false;
    }
    for (Input& input : inputs_) {
        if (isBehind && later_ && input.isContinuous) {
            const double share = (time - *earlier_) / (*later_ - *earlier_);
            input.target->set(row,
                              interpolate(input.staged.value(0), input.staged.value(1), share));
        } else {
            input.target->copy(row, input.staged, 0);
        }
        input.target->setPlace(row, input.staged.place(0));
    }
    ++tick_;
    return true;
}

}  // namespace retick
