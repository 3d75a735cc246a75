// The one comparison of an observed value with an expected one.
#pragma once

#include <string>

#include "core/column.h"
#include "core/type.h"
#include "core/value.h"

namespace retick {

/// What may differ in one signal. By default nothing may.
struct Comparison {
    enum class Volatility : std::uint8_t {
        None,
        AnyValue,    ///< It must be there, with whatever value.
        OtherValue,  ///< It must be there, and not with the recorded value.
    };

    /// A number matches if it is within either bound. The relative one scales the expected value.
    double absolute = 0;
    double relative = 0;
    Volatility volatility = Volatility::None;
    /// Whether the digits x and z of an expected value match anything.
    bool ignoresUnknowns = false;
    /// Whether it may be there in a tick that does not list it.
    bool allowsExtra = false;
};

/// `type` is the observed signal's. NaN matches only NaN and an infinity only itself, whatever the
/// tolerance; integers never pass through a double.
bool matches(const Value& expected, const Value& observed, const Type& type = {},
             const Comparison& comparison = {});

/// More on why two values do not match, such as "off by 0.5, tolerance 0.01". Often empty.
std::string explainMismatch(const Value& expected, const Value& observed, const Type& type,
                            const Comparison& comparison);

/// The first row in [first, end) whose cells are not plainly the same, or `end`. Only `matches`
/// can tell whether they differ; this spares it the other rows.
Row skipSameCells(const Column& expected, const Column& observed, Row first, Row end);

}  // namespace retick
