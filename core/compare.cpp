#include "core/compare.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/fit.h"

namespace retick {
namespace {

bool isNumber(const Value& value) {
    return isInteger(value.kind()) || isReal(value.kind()) || value.kind() == Kind::Bool;
}

bool isWhole(const Value& number) {
    return !isReal(number.kind()) || number.asReal() == std::trunc(number.asReal());
}

/// How far two finite numbers are apart. Zero only if they are equal.
double gap(const Value& left, const Value& right) {
    if ((isReal(left.kind()) && isReal(right.kind())) || !isWhole(left) || !isWhole(right)) {
        return std::abs(left.asReal() - right.asReal());
    }
    if (left.kind() == Kind::Int && right.kind() == Kind::Int) {
        const auto [low, high] = std::minmax({left.asInteger(), right.asInteger()});
        const std::uint64_t apart =
            static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
        return static_cast<double>(apart);
    }
    const auto exact = [](const Value& number) {
        return isReal(number.kind()) ? Value::fromReal(number.asReal()) : number;
    };
    return distance(exact(left), exact(right)).asReal();
}

bool isFinite(const Value& number) {
    return !isReal(number.kind()) || std::isfinite(number.asReal());
}

double allowance(const Value& expected, const Comparison& comparison) {
    const double scaled =
        comparison.relative > 0 ? comparison.relative * std::abs(expected.asReal()) : 0;
    return std::max(comparison.absolute, std::isfinite(scaled) ? scaled : 0);
}

bool numbersMatch(const Value& expected, const Value& observed, const Comparison& comparison) {
    if (!isFinite(expected) || !isFinite(observed)) {
        return !isFinite(expected) && !isFinite(observed) &&
               (expected.asReal() == observed.asReal() ||
                (std::isnan(expected.asReal()) && std::isnan(observed.asReal())));
    }
    const bool isTruth = expected.kind() == Kind::Bool || observed.kind() == Kind::Bool;
    return gap(expected, observed) <= (isTruth ? 0 : allowance(expected, comparison));
}

/// The digits that are 0 or 1 must be met. A short vector is extended as in a dump.
bool knownDigitsMatch(const std::string& digits, const Value& observed, const Type& type) {
    if (!isInteger(observed.kind()) && observed.kind() != Kind::Bool) {
        return digits.find_first_of("01") == std::string::npos;
    }
    const std::size_t width = std::max<std::size_t>(
        digits.size(), type.base == Base::Integer ? type.width : 64 + observed.bytes().size() * 8);
    std::vector<std::uint32_t> words((width + 31) / 32);
    observed.toBits(words);
    const char filler = digits[0] == '1' ? '0' : digits[0];
    for (std::size_t bit = 0; bit < width; ++bit) {
        const char digit = bit < digits.size() ? digits[digits.size() - 1 - bit] : filler;
        if (digit == ((words[bit / 32] >> (bit % 32) & 1U) != 0 ? '0' : '1')) {
            return false;
        }
    }
    return true;
}

/// Both are present, and neither is bare.
bool valuesMatch(const Value& expected, const Value& observed, const Type& type,
                 const Comparison& comparison) {
    if (isNumber(expected) && isNumber(observed)) {
        return numbersMatch(expected, observed, comparison);
    }
    if (expected.kind() == Kind::Logic && comparison.ignoresUnknowns) {
        return knownDigitsMatch(expected.bytes(), observed, type);
    }
    if (expected.kind() == Kind::Array && observed.kind() == Kind::Array) {
        const std::vector<Value> left = expected.elements();
        const std::vector<Value> right = observed.elements();
        const Type inner = type.base == Base::Untyped ? Type() : type.element();
        Comparison plain = comparison;
        plain.allowsExtra = false;
        plain.volatility = Comparison::Volatility::None;
        return std::equal(
            left.begin(), left.end(), right.begin(), right.end(),
            [&](const Value& a, const Value& b) { return matches(a, b, inner, plain); });
    }
    return expected == observed;
}

bool isFalse(const Value& value, const Type& type) {
    return type.base == Base::Untyped && value == Value::boolean(false);
}

/// At least one of the two is absent or bare.
bool presenceMatches(const Value& expected, const Value& observed, const Type& type) {
    if (expected.kind() == Kind::Pure) {
        return type.isVariable ? observed.truthy() : observed.present() && !isFalse(observed, type);
    }
    if (expected.kind() == Kind::Absent) {
        return type.isVariable ? !observed.truthy()
                               : !observed.present() || isFalse(observed, type);
    }
    if (observed.kind() == Kind::Pure) {
        return expected == Value::boolean(true) || expected == Value::integer(1);
    }
    return isFalse(expected, type);
}

/// An expectation that does not fit stays as it is: it can still be within a tolerance.
Value inTypeOf(const Value& expected, const Type& type, const Comparison& comparison) {
    if (expected.kind() == Kind::Absent && type.isVariable &&
        (comparison.absolute > 0 || comparison.volatility != Comparison::Volatility::None)) {
        return type.rest();
    }
    return expected.kind() == Kind::Pure ? expected : type.fit(expected).value_or(expected);
}

/// Whether eight whole numbers are all as stated: by numbers, or for a variable by bare names for 1
/// and nothing for 0. False may also mean that the cells are of other kinds.
bool areEightSame(const Column& expected, const Column& observed, Row row) {
    constexpr std::uint64_t kEach = 0x0101010101010101U;
    constexpr std::uint64_t kIntegers = kEach * static_cast<unsigned>(Kind::Int);
    const std::uint64_t left = eightKinds(expected.kinds() + row);
    const std::uint64_t right = eightKinds(observed.kinds() + row);
    if (right != kIntegers && right != kEach * static_cast<unsigned>(Kind::Bool)) {
        return false;
    }
    std::uint64_t differences = 0;
    if (left == kIntegers || left == right) {
#pragma GCC unroll 8
        for (int cell = 0; cell < 8; ++cell) {
            differences |= expected.word(row + cell) ^ observed.word(row + cell);
        }
        return differences == 0;
    }
    if (!holdNoValue(left) || !observed.type().isVariable) {
        return false;
    }
#pragma GCC unroll 8
    for (int cell = 0; cell < 8; ++cell) {
        differences |= static_cast<std::uint64_t>(expected.kind(row + cell) == Kind::Pure) ^
                       observed.word(row + cell);
    }
    return differences == 0;
}

}  // namespace

bool matches(const Value& expected, const Value& observed, const Type& type,
             const Comparison& comparison) {
    if (expected.kind() == Kind::Any ||
        (expected.kind() == Kind::Absent && comparison.allowsExtra)) {
        return true;
    }
    const Value wanted = inTypeOf(expected, type, comparison);
    if (comparison.volatility != Comparison::Volatility::None && wanted.present() &&
        observed.present()) {
        return comparison.volatility == Comparison::Volatility::AnyValue ||
               !valuesMatch(wanted, observed, type, comparison);
    }
    if (wanted.kind() == Kind::Logic && comparison.ignoresUnknowns) {
        return knownDigitsMatch(wanted.bytes(), observed, type);
    }
    if (wanted.kind() <= Kind::Pure || observed.kind() <= Kind::Pure) {
        return presenceMatches(wanted, observed, type);
    }
    return valuesMatch(wanted, observed, type, comparison);
}

std::string explainMismatch(const Value& expected, const Value& observed, const Type& type,
                            const Comparison& comparison) {
    if (comparison.volatility == Comparison::Volatility::OtherValue && expected.present() &&
        observed.present()) {
        return "it is volatile, and must differ from the recording";
    }
    if (expected.kind() == Kind::Logic && !comparison.ignoresUnknowns) {
        return R"(x and z equal only themselves; "x": "ignore" lets them match anything)";
    }
    if (isNumber(expected) && isNumber(observed) && isFinite(expected) && isFinite(observed) &&
        (comparison.absolute > 0 || comparison.relative > 0)) {
        return fmt::format("off by {:g}, tolerance {:g}", gap(expected, observed),
                           allowance(expected, comparison));
    }
    if (expected.kind() > Kind::Pure && expected.kind() != Kind::Logic && !type.fit(expected)) {
        return fmt::format("it is {}", type.describe());
    }
    return {};
}

Row skipSameCells(const Column& expected, const Column& observed, Row first, Row end) {
    const Kind* leftKinds = expected.kinds();
    const Kind* rightKinds = observed.kinds();
    const std::uint64_t* leftWords = expected.words();
    const std::uint64_t* rightWords = observed.words();
    const bool isVariable = observed.type().isVariable;
    for (Row row = first; row < end;) {
        if (row + 8 <= end && holdNoValue(eightKinds(leftKinds + row)) &&
            eightKinds(leftKinds + row) == eightKinds(rightKinds + row)) {
            row += 8;
            continue;
        }
        if (row + 8 <= end && areEightSame(expected, observed, row)) {
            row += 8;
            continue;
        }
        // Outputs can be as good as random, so no branch depends on a cell that matches.
        for (const Row stop = std::min(row + 8, end); row < stop; ++row) {
            const Kind left = leftKinds[row];
            const Kind right = rightKinds[row];
            const bool isWord = (right >= Kind::Bool) & (right <= Kind::Float);
            const bool isWhole = (right == Kind::Bool) | (right == Kind::Int);
            // ESO spells a variable's 0 and 1 by leaving it out and by its bare name.
            const bool isSame =
                ((left == right) & ((left == Kind::Absent) | (left == Kind::Pure))) |
                (isWord & (leftWords[row] == rightWords[row]) &
                 ((left == right) | (isWhole & (left == Kind::Int)))) |
                (isVariable & isWord & (left == Kind::Absent) & (rightWords[row] == 0)) |
                (isVariable & isWhole & (left == Kind::Pure) & (rightWords[row] != 0));
            if (!isSame && !(left == right && hasBytes(left) && left != Kind::Logic &&
                             expected.bytes(row) == observed.bytes(row))) {
                return row;
            }
        }
    }
    return end;
}

}  // namespace retick
