// The ends of all cells are found first, 64 bytes at a time. So no cell waits for the one before
// it, and no branch depends on how many digits it has.
#include "traces/csv/plain_row.h"

#include <bit>
#include <cstring>

#include "traces/csv/csv_value.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace retick {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kBlock = 64;
constexpr std::uint64_t kEachByte = 0x0101010101010101;

/// Reads one to eight digits, which a minus sign may precede.
bool parseShortInteger(const char* text, std::size_t size, std::uint64_t& value) {
    const std::uint64_t isNegative = *text == '-' ? 1 : 0;
    const std::size_t count = size - isNegative;
    if (count - 1 >= 8) {
        return false;
    }
    std::uint64_t digits = 0;
    std::memcpy(&digits, text + isNegative, sizeof digits);
    digits = (digits ^ kEachByte * '0') << (64 - 8 * count);
    if (((digits | (digits + kEachByte * (0x80 - 10))) & kEachByte * 0x80) != 0) {
        return false;
    }
    // Neighbours are joined into numbers of two, four and eight digits.
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    digits = (digits * (std::uint64_t{10000} << 32 | 1)) >> 32;
    value = (digits ^ -isNegative) + isNegative;
    return true;
}

}  // namespace

std::uint64_t markBytesPortably(const char* bytes, char first, char second) {
    std::uint64_t marks = 0;
    for (std::size_t at = 0; at < kBlock; ++at) {
        marks |= std::uint64_t{bytes[at] == first || bytes[at] == second} << at;
    }
    return marks;
}

std::uint64_t markBytes(const char* bytes, char first, char second) {
#ifdef __SSE2__
    const __m128i firsts = _mm_set1_epi8(first);
    const __m128i seconds = _mm_set1_epi8(second);
    const auto mark = [&](std::size_t at) {
        const __m128i part = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
        const __m128i hits =
            _mm_or_si128(_mm_cmpeq_epi8(part, firsts), _mm_cmpeq_epi8(part, seconds));
        return std::uint64_t{static_cast<std::uint32_t>(_mm_movemask_epi8(hits))} << at;
    };
    return mark(0) | mark(16) | mark(32) | mark(48);
#else
    return markBytesPortably(bytes, first, second);
#endif
}

const char* readPlainRow(const char* first, const char* limit, std::span<const CsvSlot> slots,
                         Row row, std::uint32_t line) {
    const char separator = slots.front().stop;
    const char lineBreak = slots.back().stop;
    const char* block = first;
    std::uint64_t marks = markBytes(block, separator, lineBreak);
    const char* cell = first;
    for (const CsvSlot& slot : slots) {
        while (marks == 0)
            [[unlikely]] {
                block += kBlock;
                if (block >= limit) {
                    return nullptr;
                }
                marks = markBytes(block, separator, lineBreak);
            }
        const char* const end = block + std::countr_zero(marks);
        marks &= marks - 1;
        if (*end != slot.stop) [[unlikely]] {
            return nullptr;
        }
        const auto size = static_cast<std::size_t>(end - cell);
        Column& column = *slot.column;
        const Row at = row & slot.rowMask;
        column.setPlace(at, {line, static_cast<std::uint32_t>(cell - first + 1)});
        std::uint64_t value = static_cast<unsigned char>(*cell - '0');
        if (size <= std::size_t{value < 10}) {
            column.set(at, static_cast<Kind>(size * static_cast<unsigned>(Kind::Int)), value);
        } else if (parseShortInteger(cell, size, value)) {
            column.set(at, Kind::Int, value);
        } else if (!parseCsvScalar({cell, size}, column, at)) {
            return nullptr;
        }
        cell = end + 1;
    }
    return cell - 1;
}

}  // namespace retick
