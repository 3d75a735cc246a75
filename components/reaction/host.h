// How a reaction program calls code in another language.
#pragma once

#include <span>

#include "components/reaction/program.h"

namespace retick::reaction {

/// The routines of one trace of a program. An Opaque value is a String of its bytes, and is empty
/// while it is unwritten. A fault is an Error; the engine adds the place of the call.
class Host {
public:
    virtual ~Host() = default;

    /// Calls `Program::routines[routine]` for the source at `span`, and gives its result. A
    /// procedure's reference arguments come first, and it changes them in place.
    virtual Value call(Id routine, std::span<Value> arguments, Span span) = 0;
};

}  // namespace retick::reaction
