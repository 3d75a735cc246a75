// Reads and writes the spellings of values that the formats share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/column.h"
#include "core/value.h"
#include "traces/byte_sink.h"
#include "traces/words.h"

namespace retick {

constexpr bool isDigit(char byte) {
    return static_cast<unsigned char>(byte - '0') < 10;
}

/// Compares ASCII text with a word in lower case.
bool equalsIgnoringCase(std::string_view text, std::string_view lowerCase);

/// The quick way for the commonest value: an optional minus sign and 1 to 18 digits. Tells where
/// they end, or null. Some other byte must follow, as it does in a ByteSource.
inline const char* scanSmallInteger(const char* text, std::int64_t& value) {
    const bool isNegative = *text == '-';
    const char* const first = text + (isNegative ? 1 : 0);
    const char* next = first;
    std::uint64_t magnitude = 0;
    for (; isDigit(*next); ++next) {
        magnitude = magnitude * 10 + static_cast<std::uint64_t>(*next - '0');
    }
    value = static_cast<std::int64_t>(isNegative ? 0 - magnitude : magnitude);
    return next == first || next - first > 18 ? nullptr : next;
}

/// All of `text` as a number with an optional sign: an integer of any width (decimal, `0x1f` or
/// `0b101`), logic (`0b1x`), or a real (`1.`, `.5`, `1e3`, `1.5f`, and `nan`, `inf` or `infinity`
/// in any case). Nothing if it is none, or is past kMaxValueWidth or the range of a double.
std::optional<Value> parseNumber(std::string_view text);
/// The same into a cell, with no allocation for what fits a word.
bool parseNumber(std::string_view text, Column& column, Row row);

/// Reads a Bool, a small decimal integer, a plain real or a plain string from the window of a
/// ByteSource, and tells where it ends. Null for all else, which `scanLiteral` has to judge.
const char* scanWord(const char* text, const char* end, Column& column, Row row);

/// What `scanLiteral` made of a text.
struct Scanned {
    /// Absent on a fault.
    Value value{};
    /// The bytes of the literal, or those before the fault.
    std::size_t size = 0;
    /// Why it is no literal. Empty if it is one.
    std::string fault{};
};

/// Reads the literal at the start of `text`: all that `appendLiteral` writes, all of `parseNumber`,
/// `true` and `false` in any case, and strings in either quote, with backslash escapes or with the
/// quote doubled. Arrays stand in `[]` or `{}`, on one line.
Scanned scanLiteral(std::string_view text);

/// The most bytes that `formatWord` writes.
inline constexpr std::size_t kMaxWordText = 32;
/// Writes what `appendLiteral` does for a kind that has a word, and tells where it ends.
char* formatAnyWord(char* out, Kind kind, std::uint64_t word);
/// The digits of each number, one to a byte, the first in the lowest.
extern const std::array<std::uint32_t, 10'000> kFourDigits;
/// The same as `formatAnyWord`, in line for a number below 10^8, and with no branch on its length.
inline char* formatWord(char* out, Kind kind, std::uint64_t word) {
    if (kind != Kind::Int || word >= 100'000'000) {
        return formatAnyWord(out, kind, word);
    }
    const auto number = static_cast<std::uint32_t>(word);
    const std::uint64_t digits =
        kFourDigits[number / 10'000] | std::uint64_t{kFourDigits[number % 10'000]} << 32;
    const int zeros = std::countr_zero(digits | std::uint64_t{1} << 56) / 8;
    const std::uint64_t text = (digits | inEachByte('0')) >> 8 * zeros;
    std::memcpy(out, &text, sizeof text);
    return out + 8 - zeros;
}

/// Writes what `appendLiteral` does for any cell.
void writeLiteral(ByteSink& sink, const Column& column, Row row);

}  // namespace retick
