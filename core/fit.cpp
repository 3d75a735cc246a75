#include "core/fit.h"

#include <algorithm>

namespace retick {
namespace {

/// The words that a Bool or an Int cell may have, as an offset and a span.
struct Bounds {
    std::uint64_t low = 0;
    std::uint64_t span = 1;

    explicit Bounds(const Type& type) {
        if (type.base == Base::Integer) {
            const std::uint32_t bits =
                std::min<std::uint32_t>(type.width - (type.isSigned ? 1 : 0), 63);
            const std::uint64_t high = (std::uint64_t{1} << bits) - 1;
            low = type.isSigned ? ~high : 0;
            span = high - low;
        }
    }
    bool holds(std::uint64_t word) const { return word - low <= span; }
};

/// Fits eight cells at once if all are numbers within the bounds, as in a table.
bool fitEightNumbers(Kind* kinds, const std::uint64_t* words, const Bounds& bounds, Kind fitted) {
    if (eightKinds(kinds) != 0x0101010101010101U * static_cast<unsigned>(Kind::Int)) {
        return false;
    }
    // The span is one less than a power of two, so the bits of all cells can be judged together.
    std::uint64_t bits = 0;
#pragma GCC unroll 8
    for (int cell = 0; cell < 8; ++cell) {
        bits |= words[cell] - bounds.low;
    }
    if (bits <= bounds.span) {
        std::fill_n(kinds, 8, fitted);
    }
    return bits <= bounds.span;
}

/// The same for a one-bit variable that is named or left out, as in ESO.
bool fitEightNames(Kind* kinds, std::uint64_t* words, Kind fitted) {
    if (!holdNoValue(eightKinds(kinds))) {
        return false;
    }
#pragma GCC unroll 8
    for (int cell = 0; cell < 8; ++cell) {
        words[cell] = static_cast<std::uint64_t>(kinds[cell] == Kind::Pure);
    }
    std::fill_n(kinds, 8, fitted);
    return true;
}

/// The same for a pure signal whose cells are 0, 1 or empty.
bool fitEightFlags(Kind* kinds, const std::uint64_t* words) {
    // Absent is 0 and Int has a bit of its own, so only those two leave no other bit.
    static_assert(Kind::Absent == Kind{0} && Kind::Int == Kind{4});
    if ((eightKinds(kinds) & ~0x0404040404040404U) != 0) {
        return false;
    }
    std::uint64_t bits = 0;
    Kind fitted[8];
#pragma GCC unroll 8
    for (int cell = 0; cell < 8; ++cell) {
        const std::uint64_t word = words[cell] * static_cast<unsigned>(kinds[cell] == Kind::Int);
        bits |= word;
        fitted[cell] = static_cast<Kind>(word * static_cast<unsigned>(Kind::Pure));
    }
    if (bits <= 1) {
        std::copy_n(fitted, 8, kinds);
    }
    return bits <= 1;
}

/// The common cases of a Pure, Bool or Integer column. Stimuli are often random, so no branch
/// depends on a cell that fits.
template <Base kBase, bool kFillsAbsent>
Row fitWholeNumbers(Column& column, Row row, Row end) {
    Kind* kinds = column.kinds();
    std::uint64_t* words = column.words();
    const Type& type = column.type();
    const Bounds bounds(type);
    const bool isVariable = type.isVariable;
    const bool takesAbsent = kFillsAbsent || !isVariable;
    const bool takesBare =
        kBase == Base::Pure || (isVariable && bounds.span == 1 && bounds.low == 0);
    constexpr Kind kFitted = kBase == Base::Pure   ? Kind::Pure
                             : kBase == Base::Bool ? Kind::Bool
                                                   : Kind::Int;
    while (row < end) {
        if (kBase != Base::Pure && row + 8 <= end &&
            (fitEightNumbers(kinds + row, words + row, bounds, kFitted) ||
             (kFillsAbsent && takesBare && fitEightNames(kinds + row, words + row, kFitted)))) {
            row += 8;
            continue;
        }
        if (!isVariable && row + 8 <= end) {
            const std::uint64_t group = eightKinds(kinds + row);
            if (kBase == Base::Pure ? holdNoValue(group) || fitEightFlags(kinds + row, words + row)
                                    : group == 0) {
                row += 8;
                continue;
            }
        }
        for (const Row stop = std::min(row + 8, end); row < stop; ++row) {
            const Kind kind = kinds[row];
            const bool isNumber = (kind == Kind::Bool) | (kind == Kind::Int);
            const bool isBare = kind == Kind::Pure;
            const bool isAbsent = kind == Kind::Absent;
            const std::uint64_t word =
                (words[row] & -std::uint64_t{isNumber}) | std::uint64_t{isBare};
            if (!((isNumber & bounds.holds(word)) | (isBare & takesBare) |
                  (isAbsent & takesAbsent))) {
                return row;
            }
            const bool isSet = kBase == Base::Pure ? word != 0 : kFillsAbsent | !isAbsent;
            kinds[row] = static_cast<Kind>(static_cast<unsigned>(kFitted) * unsigned{isSet});
            words[row] = word;
        }
    }
    return end;
}

Row fitReals(Column& column, Row row, Row end, bool fillsAbsent) {
    const bool isSingle = column.type().base == Base::Float;
    const std::int64_t exact = std::int64_t{1} << (isSingle ? 24 : 53);
    const Kind fitted = isSingle ? Kind::Float : Kind::Real;
    for (; row < end; ++row) {
        const Kind kind = column.kind(row);
        if (kind == Kind::Int && column.integer(row) >= -exact && column.integer(row) <= exact) {
            column.set(row, fitted,
                       std::bit_cast<std::uint64_t>(static_cast<double>(column.integer(row))));
        } else if (kind == Kind::Real && isSingle && std::abs(column.real(row)) < 0x1p127) {
            column.setFloat(row, static_cast<float>(column.real(row)));
        } else if (kind == Kind::Absent && fillsAbsent) {
            column.set(row, fitted, 0);
        } else if (kind != fitted && (kind != Kind::Absent || column.type().isVariable)) {
            break;
        }
    }
    return row;
}

template <Base kBase>
Row fitWholeNumbers(Column& column, Row row, Row end, bool fillsAbsent) {
    return fillsAbsent ? fitWholeNumbers<kBase, true>(column, row, end)
                       : fitWholeNumbers<kBase, false>(column, row, end);
}

Row fitCommonCells(Column& column, Row row, Row end, bool fillsAbsent) {
    const Type& type = column.type();
    const Kind* kinds = column.kinds();
    const auto firstWhere = [&](auto needsLook) {
        return std::find_if(kinds + row, kinds + end, needsLook) - kinds;
    };
    if (!type.shape.empty()) {
        return row;
    }
    switch (type.base) {
        case Base::Pure:
            return fitWholeNumbers<Base::Pure, false>(column, row, end);
        case Base::Bool:
            return fitWholeNumbers<Base::Bool>(column, row, end, fillsAbsent);
        case Base::Integer:
            return fitWholeNumbers<Base::Integer>(column, row, end, fillsAbsent);
        case Base::Real:
        case Base::Float:
            return fitReals(column, row, end, fillsAbsent);
        case Base::String:
            return firstWhere([](Kind kind) { return kind != Kind::String; });
        case Base::Untyped:
            return firstWhere([&](Kind kind) {
                return kind == Kind::Any || (kind == Kind::Absent && type.isVariable);
            });
    }
    return row;
}

bool fitCell(Column& column, Row row, bool absentIsRest) {
    const Type& type = column.type();
    const Kind kind = column.kind(row);
    if (kind == Kind::Absent) {
        if (type.isVariable && absentIsRest) {
            column.set(row, type.rest());
        }
        return !type.isVariable || absentIsRest;
    }
    if (kind == Kind::Any || kind == Kind::Pure) {
        return false;
    }
    const std::optional<Value> fitted = type.fit(column.value(row));
    if (fitted) {
        column.set(row, *fitted);
    }
    return fitted.has_value();
}

}  // namespace

Row fitRows(Column& column, Row first, Row end, bool absentIsRest) {
    if (column.isIdle() && !column.type().isVariable) {
        return end;
    }
    const bool fillsAbsent = absentIsRest && column.type().isVariable;
    Row row = fitCommonCells(column, first, end, fillsAbsent);
    while (row < end && fitCell(column, row, absentIsRest)) {
        row = fitCommonCells(column, row + 1, end, fillsAbsent);
    }
    return row;
}

}  // namespace retick
