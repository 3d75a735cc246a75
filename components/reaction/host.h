// How a reaction program calls code in another language.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "components/reaction/program.h"

namespace retick::reaction {

/// The routines of one running program. An Opaque value is a String of its bytes, and is empty
/// while it is unwritten. A fault is an Error; the engine adds the place of the call.
class Host {
public:
    virtual ~Host() = default;

    /// Before each trace, and after it.
    virtual void reset() {}
    virtual void stop() noexcept {}
    /// Calls `Program::routines[routine]`, and gives its result. A procedure's reference arguments
    /// come first, and it changes them in place.
    virtual Value call(Id routine, std::span<Value> arguments) = 0;
    /// The end of what the routines printed.
    virtual std::string log() { return {}; }
};

/// Called once for each component, from any thread.
using HostFactory = std::function<std::unique_ptr<Host>()>;

}  // namespace retick::reaction
