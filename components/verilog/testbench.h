// The C++ that stands between a worker's records and a Verilated design.
#pragma once

#include <string>
#include <vector>

#include "components/verilog/design.h"
#include "components/verilog/verilog_settings.h"

namespace retick::verilog {

struct Testbench {
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    /// Defines `retick_handle`.
    std::string code;
};

/// `header` is the text of Vtop.h. Throws Error if the settings do not fit the design.
Testbench writeTestbench(const Design& design, const std::string& header,
                         const VerilogSettings& settings);

}  // namespace retick::verilog
