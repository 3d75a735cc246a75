// Finds the separators of a line at once, so that no item has to wait for the end of the last one.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace retick {

inline constexpr std::size_t kMarkedBytes = 64;

/// A bit for each of 64 bytes, set if it is `first` or `second`. The two give the same result.
inline std::uint64_t markBytesPortably(const char* bytes, char first, char second) {
    std::uint64_t marks = 0;
    for (std::size_t at = 0; at < kMarkedBytes; ++at) {
        marks |= std::uint64_t{bytes[at] == first || bytes[at] == second} << at;
    }
    return marks;
}

inline std::uint64_t markBytes(const char* bytes, char first, char second) {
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

}  // namespace retick
