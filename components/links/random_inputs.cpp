#include "components/links/random_inputs.h"

#include <algorithm>

namespace retick {
namespace {

double fraction(Random& random) {
    return static_cast<double>(random() >> 11) * 0x1p-53;
}

Value randomBits(std::uint32_t width, bool isSigned, Random& random) {
    if (width <= 64) {
        const std::uint64_t bits = random();
        return isSigned ? Value::integer(static_cast<std::int64_t>(bits) >> (64 - width))
                        : Value::unsignedInteger(bits >> (64 - width));
    }
    std::vector<std::uint32_t> words((width + 31) / 32);
    std::generate(words.begin(), words.end(), [&] { return static_cast<std::uint32_t>(random()); });
    return Value::fromBits(words, width, isSigned);
}

Value integerIn(const Range& range, Random& random) {
    const Value span = distance(range.high, range.low);
    if (range.low.kind() == Kind::Int && range.high.kind() == Kind::Int &&
        span.kind() == Kind::Int) {
        return Value::integer(range.low.asInteger() +
                              static_cast<std::int64_t>(random() % (span.word() + 1)));
    }
    while (true) {
        const Value offset = randomBits(span.digits(2).size(), false, random);
        if (difference(span, offset).fitsIn(kMaxValueWidth + 1, false)) {
            return difference(range.high, offset);
        }
    }
}

Value randomInteger(const Port& port, Random& random) {
    const Type& type = port.type;
    if (port.range) {
        return integerIn(*port.range, random);
    }
    if (type.isSigned && (type.width == 32 || type.width == 64)) {
        return Value::integer(random() % 2 == 0 ? static_cast<std::int64_t>(random() % 10)
                                                : static_cast<std::int64_t>(random() % 201) - 100);
    }
    return randomBits(type.width, type.isSigned, random);
}

double randomReal(const Port& port, Random& random) {
    const double low = port.range ? port.range->low.asReal() : -100;
    const double high = port.range ? port.range->high.asReal() : 100;
    const double part = fraction(random);
    return std::clamp(low * (1 - part) + high * part, low, high);
}

}  // namespace

Value randomValue(const Port& port, Random& random) {
    if (!port.type.shape.empty()) {
        const Port inner{.type = port.type.element(), .range = port.range};
        std::vector<Value> elements(port.type.shape[0]);
        std::generate(elements.begin(), elements.end(), [&] { return randomValue(inner, random); });
        return Value::array(elements);
    }
    switch (port.type.base) {
        case Base::Untyped:
            if (!port.range) {
                return Value::pure();
            }
            return isInteger(port.range->low.kind()) && isInteger(port.range->high.kind())
                       ? integerIn(*port.range, random)
                       : Value::real(randomReal(port, random));
        case Base::Pure:
            return Value::pure();
        case Base::Bool:
            return Value::boolean(random() % 2 == 0);
        case Base::Integer:
            return randomInteger(port, random);
        case Base::Real:
            return Value::real(randomReal(port, random));
        case Base::Float:
            return Value::single(static_cast<float>(randomReal(port, random)));
        case Base::String:
            break;
    }
    // A string that must have a certain form, such as hexadecimal, has two samples for its range.
    if (port.range) {
        return random() % 2 == 0 ? port.range->low : port.range->high;
    }
    std::string text(random() % 4, ' ');
    std::generate(text.begin(), text.end(), [&] { return static_cast<char>('a' + random() % 26); });
    return Value::string(std::move(text));
}

void RandomInputs::reset() {
    inputs_.clear();
    for (const Signal& signal : frame_->signals()) {
        if (signal.input != nullptr && !signal.isWired) {
            inputs_.push_back(&signal);
        }
    }
    if (inputs_.empty() && frame_->hasOpenInputs) {
        throw Error("the simulator declares no inputs to draw from",
                    R"(give inputs with --inputs FILE, or list them in the schedule: )"
                    R"("signals": {"ON": {"dir": "in", "type": "pure"}})");
    }
    bonds_.clear();
    for (const Relation& relation : frame_->relations) {
        Bond bond{relation.form, {}};
        for (const std::string& name : relation.names) {
            if (const Signal* signal = frame_->find(name);
                signal != nullptr && signal->input != nullptr) {
                bond.signals.push_back(signal);
            }
        }
        if (bond.signals.size() > 1) {
            bonds_.push_back(std::move(bond));
        }
    }
}

void RandomInputs::advance(Rows& rows) {
    for (; rows.next < rows.end && frame_->tickAt(rows.next) < ticks_; ++rows.next) {
        draw(rows.next);
    }
}

void RandomInputs::draw(Row row) {
    for (const Signal* signal : inputs_) {
        if (signal->inputPort.type.isVariable || random_() % 2 == 0) {
            signal->input->set(row, randomValue(signal->inputPort, random_));
        }
    }
    for (const Bond& bond : bonds_) {
        const Signal* implied = bond.signals[1];
        if (bond.form == Relation::Form::Implies && bond.signals[0]->input->present(row) &&
            !implied->input->present(row)) {
            implied->input->set(row, randomValue(implied->inputPort, random_));
        }
    }
    // Dropping inputs always ends, since no input at all keeps every relation.
    while (std::any_of(bonds_.begin(), bonds_.end(),
                       [&](const Bond& bond) { return dropOffenders(bond, row); })) {
    }
}

bool RandomInputs::dropOffenders(const Bond& bond, Row row) {
    const auto isGiven = [row](const Signal* signal) { return signal->input->present(row); };
    if (bond.form == Relation::Form::Implies) {
        const bool isBroken = isGiven(bond.signals[0]) && !isGiven(bond.signals[1]);
        if (isBroken) {
            bond.signals[0]->input->setPresent(row, false);
        }
        return isBroken;
    }
    const std::size_t given = std::count_if(bond.signals.begin(), bond.signals.end(), isGiven);
    if (given < 2) {
        return false;
    }
    std::size_t kept = random_() % given;
    for (const Signal* signal : bond.signals) {
        if (isGiven(signal) && kept-- != 0) {
            signal->input->setPresent(row, false);
        }
    }
    return true;
}

}  // namespace retick
