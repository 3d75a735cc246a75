// How the debugger hands a tick of native code over to gdb.
#pragma once

#include <string>
#include <vector>

#include "core/column.h"

namespace retick {

/// A component that runs native code is also this; find it with dynamic_cast.
class GdbTarget {
public:
    virtual ~GdbTarget() = default;

    /// From the next reset on, keeps the inputs of the ticks that run.
    virtual void keepInputs() = 0;
    /// A command that runs the model alone under gdb, on the kept inputs, and stops as `tick`
    /// begins. That tick must have been run or tried since the last reset. The files that the
    /// command needs are in the build cache, so it works after retick has ended. Throws Error.
    virtual std::vector<std::string> gdbCommand(Tick tick) = 0;
};

}  // namespace retick
