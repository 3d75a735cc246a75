// The `verilog` link: a Verilog or SystemVerilog design, run by Verilator.
#pragma once

#include "components/simulator.h"

namespace retick {

SimulatorKind verilogSimulator();

}  // namespace retick
