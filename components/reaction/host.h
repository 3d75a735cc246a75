// How a reaction program calls code in another language.
#pragma once

#include <cstdint>
#include <string>

#include "components/reaction/plan.h"

namespace retick::reaction {

/// The routines of one trace of a program. A fault is an Error; the engine adds the call's place.
class Host {
public:
    virtual ~Host() = default;

    /// Takes the arguments from the registers, and puts there the result, or a procedure's
    /// reference arguments. Only a reference can be unwritten, and its text is then empty. The text
    /// of an Opaque value is its bytes.
    virtual void call(const CallSite& site, std::uint64_t* words, std::string* texts) = 0;
};

}  // namespace retick::reaction
