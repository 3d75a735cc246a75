// Brings many cells of a column into the form that its type gives them.
#pragma once

#include <cstring>

#include "core/column.h"

namespace retick {

/// Fits the cells in [first, end) in place, and stops at the first that needs a decision: one
/// that does not fit, a don't-care, a bare name on a valued type, or an absent cell of a variable
/// unless `absentIsRest`. Tells that row, or `end`.
Row fitRows(Column& column, Row first, Row end, bool absentIsRest);

/// Eight kinds at once, so that runs of cells without a value can be passed over.
inline std::uint64_t eightKinds(const Kind* kinds) {
    std::uint64_t group = 0;
    std::memcpy(&group, kinds, sizeof group);
    return group;
}

/// Whether each of eight kinds is Absent or Pure.
constexpr bool holdNoValue(std::uint64_t group) {
    return (group & ~(0x0101010101010101U * static_cast<unsigned>(Kind::Pure))) == 0;
}

}  // namespace retick
