#include "components/links/assertion.h"

#include <fmt/format.h>

#include "core/compare.h"

namespace retick {

void Assertion::connect(Wiring& wiring) {
    frame_ = &wiring.frame();
    std::vector<std::string> outputs;
    for (const Signal& signal : frame_->signals()) {
        if (signal.observed != nullptr) {
            outputs.push_back(signal.name);
        }
    }
    for (const AssertedSignal& asserted : asserted_) {
        Signal& signal = frame_->signal(wiring.frameName(asserted.name));
        // A misspelt name would never be present, and `never` would pass on it.
        if (signal.observed == nullptr && !(frame_->hasOpenOutputs && asserted.mustHold)) {
            throw Error(fmt::format("'assert' names '{}', which no link declares as an output",
                                    signal.name),
                        frame_->hasOpenOutputs ? R"(declare it under "signals")"
                                               : suggest(signal.name, outputs));
        }
        signal.isAsserted = true;
        signals_.push_back(&signal);
    }
}

void Assertion::advance(Rows& rows) {
    for (std::size_t index = 0; index < asserted_.size(); ++index) {
        const Column* column = signals_[index]->observed;
        const bool mustHold = asserted_[index].mustHold;
        for (Row row = rows.next; row < rows.end; ++row) {
            const Value value = column != nullptr ? column->value(row) : Value();
            // An observer's verdict may also be a boolean signal that says false.
            const bool holds = column != nullptr && value != Value::boolean(false) &&
                               !(mustHold && value == Value::integer(0)) &&
                               matches(Value::pure(), value, column->type());
            if (holds != mustHold) {
                frame_->report(
                    {.tick = frame_->tickAt(row),
                     .signals = {{signals_[index]->name,
                                  mustHold ? Value::pure() : Value(),
                                  value,
                                  {},
                                  mustHold ? "it must always hold" : "it must never hold"}}});
                break;
            }
            ++frame_->outcome.valuesCompared;
        }
    }
    rows.next = rows.end;
}

}  // namespace retick
