#include "schedules/quality/domain.h"

#include <algorithm>

#include "components/links/random_inputs.h"

namespace retick::quality {
namespace {

bool isBelow(const Value& left, const Value& right) {
    if (isInteger(left.kind()) && isInteger(right.kind())) {
        return !difference(left, right).fitsIn(kMaxValueWidth + 1, false);
    }
    return left.asReal() < right.asReal();
}

bool isWithin(const std::optional<Range>& range, const Value& value) {
    if (range && value.kind() == Kind::Array) {
        const std::vector<Value> elements = value.elements();
        return std::all_of(elements.begin(), elements.end(),
                           [&](const Value& element) { return isWithin(range, element); });
    }
    const bool isNumber = isInteger(value.kind()) || isReal(value.kind());
    return !range || !isNumber || !(isBelow(value, range->low) || isBelow(range->high, value));
}

/// The ends of an integer input, where they are worth a try.
std::optional<Range> endsOf(const Port& port) {
    const Type& type = port.type;
    if (port.range || type.base != Base::Integer || type.width > 32 ||
        (type.isSigned && type.width == 32)) {
        return port.range;
    }
    const std::int64_t count = std::int64_t{1} << type.width;
    return type.isSigned ? Range{Value::integer(-count / 2), Value::integer(count / 2 - 1)}
                         : Range{Value::integer(0), Value::integer(count - 1)};
}

}  // namespace

Domain domainOf(const Port& port, const std::vector<Value>& hints, std::size_t mostListed) {
    const Type& type = port.type;
    Domain domain{.mayRest = isWithin(port.range, type.rest())};
    const auto offer = [&](std::vector<Value>& to, const Value& value) {
        const std::optional<Value> fitted = type.fit(value);
        if (fitted && fitted->present() && *fitted != type.rest() &&
            isWithin(port.range, *fitted) && std::find(to.begin(), to.end(), *fitted) == to.end()) {
            to.push_back(*fitted);
        }
    };
    const bool isScalar = type.shape.empty();
    if (isScalar && (type.base == Base::Pure || (type.base == Base::Untyped && !port.range))) {
        return {{Value::pure()}, {}, type.base == Base::Pure};
    }
    if (isScalar && type.base == Base::Bool) {
        offer(domain.choices, Value::boolean(true));
        offer(domain.choices, Value::boolean(false));
        domain.isComplete = true;
        return domain;
    }
    const std::optional<Range> ends = endsOf(port);
    const bool isWhole = isScalar && type.base == Base::Integer && ends &&
                         ends->low.kind() == Kind::Int && ends->high.kind() == Kind::Int;
    for (const Value& hint : isScalar ? hints : std::vector<Value>()) {
        offer(domain.named, hint);
    }
    if (isWhole && isBelow(distance(ends->high, ends->low), Value::unsignedInteger(mostListed))) {
        for (std::int64_t offset = 0; offset <= ends->high.asInteger() - ends->low.asInteger();
             ++offset) {
            if (const Value value = Value::integer(ends->low.asInteger() + offset);
                value != type.rest() && type.fit(value)) {
                domain.choices.push_back(value);
            }
        }
        std::stable_sort(domain.choices.begin(), domain.choices.end(),
                         [](const Value& a, const Value& b) {
                             return std::abs(a.asReal()) < std::abs(b.asReal());
                         });
        domain.isComplete = true;
        return domain;
    }
    std::vector<Value> near{Value::integer(0), Value::integer(1), Value::string("")};
    near.insert(near.end(), domain.named.begin(), domain.named.end());
    for (const Value& named : domain.named) {
        for (const int step : {-1, 1}) {
            near.push_back(isInteger(named.kind()) ? difference(named, Value::integer(step))
                           : isReal(named.kind())  ? Value::real(named.asReal() - step * 0.5)
                                                   : named);
        }
    }
    near.insert(near.end(),
                {Value::integer(-1), ends ? ends->low : Value(), ends ? ends->high : Value()});
    for (const Value& value : isScalar ? near : std::vector<Value>()) {
        offer(domain.choices, value);
    }
    Random random;
    for (int round = 0; round < 4 && domain.choices.size() < 4; ++round) {
        offer(domain.choices, randomValue(port, random));
    }
    return domain;
}

}  // namespace retick::quality
