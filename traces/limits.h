// What a trace file may hold at most, in every format. core/value.h limits the width of a value.
#pragma once

#include <cstddef>

namespace retick {

/// In bytes.
inline constexpr std::size_t kMaxNameLength = 4096;
/// Of arrays and objects within each other.
inline constexpr std::size_t kMaxNesting = 32;
/// The text of one tick, in bytes. It also bounds a value, and a line that must be read whole.
inline constexpr std::size_t kMaxTickSize = std::size_t{16} << 20;
/// Of one array, with those of the arrays in it.
inline constexpr std::size_t kMaxElements = 1'000'000;
/// The distinct names of one file.
inline constexpr std::size_t kMaxNames = 100'000;

}  // namespace retick
