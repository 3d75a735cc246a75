// Chooses the scope, the clock and the signals that a dump is read for.
#pragma once

#include <string>
#include <vector>

#include "traces/table/port_table.h"
#include "traces/vcd/vcd_header.h"

namespace retick {

struct VcdChoice {
    std::string name;
    Side side = Side::Unknown;
    /// One variable, or else the elements of an array or the bits of a vector, lowest index first.
    std::vector<const VcdVariable*> parts{};
    bool isSplit = false;
};

struct VcdSelection {
    std::vector<VcdChoice> choices{};
    /// Null if each time stamp is a tick.
    const VcdVariable* clock = nullptr;
    /// The number of the trace, which only a dump that retick wrote has.
    const VcdVariable* trace = nullptr;
};

/// The variable that numbers the traces, if retick wrote the dump.
const VcdVariable* findTraceNumber(const VcdHeader& header);

/// With no ports, all that the scope holds is chosen. Throws Error, which `source` places.
VcdSelection selectSignals(const VcdHeader& header, const PortTable& ports,
                           const ReadOptions& options, const ByteSource& source);

}  // namespace retick
