#include "core/type.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace retick {
namespace {

std::optional<Value> asWhole(const Value& value) {
    if (isInteger(value.kind())) {
        return value;
    }
    if (value.kind() == Kind::Bool) {
        return Value::integer(value.asInteger());
    }
    if (isReal(value.kind()) && std::isfinite(value.asReal()) &&
        value.asReal() == std::trunc(value.asReal())) {
        return Value::fromReal(value.asReal());
    }
    return std::nullopt;
}

std::optional<bool> asTruth(const Value& value) {
    const std::optional<Value> whole = asWhole(value);
    if (!whole || !whole->fitsIn(1, false)) {
        return std::nullopt;
    }
    return whole->truthy();
}

/// A decimal fraction is rounded to the type, but an integer must be held exactly.
std::optional<Value> asReal(const Value& value, bool isSingle) {
    const std::optional<Value> whole = isReal(value.kind()) ? std::nullopt : asWhole(value);
    if (!isReal(value.kind()) && !whole) {
        return std::nullopt;
    }
    const double number = value.asReal();
    Value rounded = isSingle ? Value::single(static_cast<float>(number)) : Value::real(number);
    if (whole ? asWhole(rounded) != whole : std::isinf(rounded.asReal()) && !std::isinf(number)) {
        return std::nullopt;
    }
    return rounded;
}

std::optional<Value> fitScalar(const Type& type, const Value& value) {
    switch (type.base) {
        case Base::Untyped:
            return value;
        case Base::Pure:
        case Base::Bool: {
            const std::optional<bool> truth = asTruth(value);
            if (!truth) {
                return std::nullopt;
            }
            return type.base == Base::Bool ? Value::boolean(*truth)
                   : *truth                ? Value::pure()
                                           : Value();
        }
        case Base::Integer: {
            // Past 2^53 a real may have been rounded, so it names no one integer.
            const bool isRounded = isReal(value.kind()) && std::abs(value.asReal()) >= 0x1p53;
            std::optional<Value> whole = isRounded ? std::nullopt : asWhole(value);
            return whole && whole->fitsIn(type.width, type.isSigned) ? whole : std::nullopt;
        }
        case Base::Real:
        case Base::Float:
            return asReal(value, type.base == Base::Float);
        case Base::String:
            return value.kind() == Kind::String ? std::optional(value) : std::nullopt;
    }
    return std::nullopt;
}

/// Takes the elements nested, or all in one row.
std::optional<Value> fitArray(const Type& type, const Value& value) {
    const Type inner = type.element();
    const std::size_t stride = std::accumulate(inner.shape.begin(), inner.shape.end(),
                                               std::size_t{1}, std::multiplies<>());
    std::vector<Value> elements =
        value.kind() == Kind::Array ? value.elements() : std::vector{value};
    if (!inner.shape.empty() && elements.size() == stride * type.shape[0] && !elements.empty() &&
        elements[0].kind() != Kind::Array) {
        std::vector<Value> rows;
        for (std::size_t at = 0; at < elements.size(); at += stride) {
            rows.push_back(Value::array(std::span(elements).subspan(at, stride)));
        }
        elements = std::move(rows);
    }
    if (elements.size() != type.shape[0]) {
        return std::nullopt;
    }
    const auto isFitted = [&](const Value& element) {
        return inner.base == Base::Integer
                   ? element.kind() == Kind::Int && element.fitsIn(inner.width, inner.isSigned)
                   : inner.base == Base::Real && element.kind() == Kind::Real;
    };
    if (value.kind() == Kind::Array && inner.shape.empty() &&
        std::ranges::all_of(elements, isFitted)) {
        return value;
    }
    for (Value& element : elements) {
        std::optional<Value> fitted = inner.fit(element);
        if (!fitted) {
            return std::nullopt;
        }
        element = std::move(*fitted);
    }
    return Value::array(elements);
}

}  // namespace

Type Type::element() const {
    Type inner = *this;
    inner.isVariable = true;
    if (!shape.empty()) {
        inner.shape.erase(inner.shape.begin());
    }
    return inner;
}

std::string Type::describe() const {
    if (!shape.empty()) {
        return fmt::format("an array of {}, each {}", shape[0], element().describe());
    }
    switch (base) {
        case Base::Untyped:
            return "a value of any type";
        case Base::Pure:
            return "a pure signal";
        case Base::Bool:
            return "a boolean";
        case Base::Integer:
            return fmt::format("{} {}-bit integer", isSigned ? "a signed" : "an unsigned", width);
        case Base::Real:
            return "a real";
        case Base::Float:
            return "a single-precision real";
        case Base::String:
            return "a string";
    }
    return {};
}

Value Type::rest() const {
    if (!isVariable) {
        return {};
    }
    if (!shape.empty()) {
        return Value::array(std::vector(shape[0], element().rest()));
    }
    return base == Base::String ? Value::string({}) : *fitScalar(*this, Value::integer(0));
}

std::optional<Value> Type::fit(const Value& value) const {
    if (!value.present()) {
        return value;
    }
    if (value.kind() == Kind::Pure) {
        return isVariable && base != Base::Untyped ? fit(Value::integer(1)) : value;
    }
    return shape.empty() ? fitScalar(*this, value) : fitArray(*this, value);
}

}  // namespace retick
