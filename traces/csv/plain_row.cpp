// The ends of all cells are found first, 64 bytes at a time. So no cell waits for the one before
// it, and no branch depends on how many digits it has.
#include "traces/csv/plain_row.h"

#include <bit>
#include <cstring>

#include "traces/byte_marks.h"
#include "traces/csv/csv_value.h"
#include "traces/words.h"

namespace retick {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Reads one to eight digits, which a minus sign may precede.
bool parseShortInteger(const char* text, std::size_t size, std::uint64_t& value) {
    const std::uint64_t isNegative = *text == '-' ? 1 : 0;
    const std::size_t count = size - isNegative;
    if (count - 1 >= 8) {
        return false;
    }
    std::uint64_t digits = 0;
    std::memcpy(&digits, text + isNegative, sizeof digits);
    digits = (digits ^ inEachByte('0')) << (64 - 8 * count);
    if (((digits | (digits + inEachByte(0x80 - 10))) & inEachByte(0x80)) != 0) {
        return false;
    }
    value = (joinDigits(digits) ^ -isNegative) + isNegative;
    return true;
}

}  // namespace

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
                block += kMarkedBytes;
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
