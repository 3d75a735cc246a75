// The one value type: what a signal holds in one tick.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace retick {

/// The widest integer or logic vector, in bits.
inline constexpr std::uint32_t kMaxValueWidth = 1U << 20;

/// Each number has one spelling: an integer has the first of Int, Unsigned and Wide that holds it.
enum class Kind : std::uint8_t {
    Absent,
    Any,   ///< A don't-care in a trace: matches every value, and absence.
    Pure,  ///< Present, with no value.
    Bool,
    Int,
    Unsigned,  ///< From 2^63 to 2^64 - 1.
    Real,
    Float,  ///< A single-precision real. Its word is that of the equal double.
    String,
    Wide,
    Logic,  ///< Digits 0, 1, x and z, highest first, with at least one x or z.
    Array,
};

constexpr bool isPresent(Kind kind) {
    return kind >= Kind::Pure;
}
/// Whether the content is in one 64-bit word.
constexpr bool hasWord(Kind kind) {
    return kind >= Kind::Bool && kind <= Kind::Float;
}
/// Whether the content is a run of bytes.
constexpr bool hasBytes(Kind kind) {
    return kind >= Kind::String;
}
constexpr bool isInteger(Kind kind) {
    return kind == Kind::Int || kind == Kind::Unsigned || kind == Kind::Wide;
}
constexpr bool isReal(Kind kind) {
    return kind == Kind::Real || kind == Kind::Float;
}

class Value {
public:
    /// Absent.
    Value() = default;
    /// From the parts of another value or of a column's cell.
    Value(Kind kind, std::uint64_t word, std::string bytes = {})
        : kind_(kind), word_(hasWord(kind) ? word : 0), bytes_(std::move(bytes)) {}

    static Value any() { return {Kind::Any, 0}; }
    static Value pure() { return {Kind::Pure, 0}; }
    static Value boolean(bool value) { return {Kind::Bool, value ? 1U : 0U}; }
    static Value integer(std::int64_t value) {
        return {Kind::Int, static_cast<std::uint64_t>(value)};
    }
    static Value unsignedInteger(std::uint64_t value) {
        return {(value >> 63) != 0 ? Kind::Unsigned : Kind::Int, value};
    }
    static Value real(double value) { return {Kind::Real, std::bit_cast<std::uint64_t>(value)}; }
    static Value single(float value) {
        return {Kind::Float, std::bit_cast<std::uint64_t>(static_cast<double>(value))};
    }
    static Value string(std::string text) { return {Kind::String, 0, std::move(text)}; }
    static Value array(std::span<const Value> elements);
    /// An integer from digits with an optional minus sign, or nothing if they are not that.
    static std::optional<Value> fromDigits(std::string_view digits, int base = 10);
    /// The integer that equals a finite real with no fraction.
    static Value fromReal(double whole);
    /// An integer from the low `width` bits of `words`, lowest word first.
    static Value fromBits(std::span<const std::uint32_t> words, std::uint32_t width, bool isSigned);
    /// Logic from digits 0, 1, x and z in either case; an unsigned integer if all are 0 or 1.
    static std::optional<Value> fromLogic(std::string_view digits);

    Kind kind() const { return kind_; }
    bool present() const { return isPresent(kind_); }
    std::uint64_t word() const { return word_; }
    /// The text of a String, the digits of Logic; otherwise private to this class.
    const std::string& bytes() const { return bytes_; }

    /// For Bool and Int.
    std::int64_t asInteger() const { return static_cast<std::int64_t>(word_); }
    /// As a double, for Bool and any number.
    double asReal() const;
    /// False for absence, 0, false, the empty string and an array of those.
    bool truthy() const;
    std::vector<Value> elements() const;
    /// The low bits of Bool or any integer in two's complement, lowest word first.
    void toBits(std::span<std::uint32_t> words) const;
    /// The digits of any integer, with its sign.
    std::string digits(int base = 10) const;
    /// Whether an integer can be held in so many bits.
    bool fitsIn(std::uint32_t width, bool isSigned) const;

    /// Same kind and same bits. Traces are judged by `matches` in compare.h.
    bool operator==(const Value&) const = default;

private:
    Kind kind_ = Kind::Absent;
    std::uint64_t word_ = 0;
    std::string bytes_;
};

/// `left - right` for two integers, and its magnitude. Both are exact.
Value difference(const Value& left, const Value& right);
Value distance(const Value& left, const Value& right);

/// Appends the literal that ESO puts in parentheses: `3`, `0.5`, `nan`, `true`, `"a\"b"`, `0b1x`,
/// `[1,2]`, or `*` for Any. A real always has a point or an exponent, and reads back bit for bit.
/// Absent and Pure have no literal.
void appendLiteral(std::string& out, const Value& value);
std::string literal(const Value& value);

/// For messages: `GLOW(3)`, `ON` or `no ON`.
std::string describe(std::string_view name, const Value& value);

}  // namespace retick
