// Sets of numbers as bits, 64 to a word.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace retick::reaction {

/// A number's bit within its word.
constexpr std::uint64_t bitOf(std::size_t number) {
    return std::uint64_t{1} << (number % 64);
}

inline bool bitAt(const std::uint64_t* words, std::size_t number) {
    return ((words[number / 64] >> (number % 64)) & 1) != 0;
}

/// Gives the numbers in rising order.
template <typename Visit>
void forEachBit(std::span<const std::uint64_t> words, const Visit& visit) {
    for (std::size_t word = 0; word < words.size(); ++word) {
        for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
            visit(static_cast<std::uint32_t>(word * 64 + std::countr_zero(bits)));
        }
    }
}

}  // namespace retick::reaction
