// What statements can do in the tick in which they start, whatever their tests give.
#pragma once

#include <algorithm>

#include "components/reaction/plan.h"

namespace retick::reaction {

inline constexpr std::uint64_t kCanEnd = 1;
inline constexpr std::uint64_t kCanPause = 2;
inline constexpr std::uint64_t kCanExitInnermost = 4;

/// The completion codes of two branches together. The highest wins, so none counts that is below
/// the lowest of the other branch.
constexpr std::uint64_t together(std::uint64_t left, std::uint64_t right) {
    return (left | right) & ~(std::max(left & -left, right & -right) - 1);
}

/// The codes of a trap's body as they leave the trap, without the one that it catches.
constexpr std::uint64_t beyondTrap(std::uint64_t codes) {
    return (codes & (kCanEnd | kCanPause)) | (codes >> 3 << 2);
}

/// For each statement of a constructive program, a bit for each completion code.
std::vector<std::uint64_t> surfaceCodes(const Plan& plan);

}  // namespace retick::reaction
