// Looks at eight bytes of text at once, on any processor.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace retick {

/// The first byte is in the lowest bits.
inline std::uint64_t loadWord(const char* text) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof word);
    return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}

/// Keeps the first 0 to 7 bytes.
constexpr std::uint64_t firstBytes(std::uint64_t word, std::size_t count) {
    return word & ((std::uint64_t{1} << (8 * count)) - 1);
}

constexpr std::uint64_t inEachByte(std::uint8_t byte) {
    return byte * 0x0101010101010101U;
}

/// Sets the top bit of the first byte below `limit`, and perhaps of later ones.
constexpr std::uint64_t bytesBelow(std::uint64_t word, std::uint8_t limit) {
    return (word - inEachByte(limit)) & ~word & inEachByte(0x80);
}

/// The same for the first byte that equals `byte`.
constexpr std::uint64_t bytesEqual(std::uint64_t word, std::uint8_t byte) {
    return bytesBelow(word ^ inEachByte(byte), 1);
}

/// The first quote, backslash or control character.
inline const char* endOfPlainText(const char* next) {
    for (;; next += 8) {
        const std::uint64_t word = loadWord(next);
        if (const auto stops =
                bytesEqual(word, '"') | bytesEqual(word, '\\') | bytesBelow(word, ' ')) {
            return next + std::countr_zero(stops) / 8;
        }
    }
}

/// The number that eight bytes spell, each from 0 to 9 and the first the highest. Neighbours are
/// joined into numbers of two, four and eight digits.
constexpr std::uint64_t joinDigits(std::uint64_t digits) {
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    return (digits * (std::uint64_t{10000} << 32 | 1)) >> 32;
}

}  // namespace retick
