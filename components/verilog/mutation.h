// The points and mutants of a Verilog design.
#pragma once

#include "components/verilog/verilator.h"

namespace retick::verilog {

/// Instruments the files that `verilator` has translated, and makes it read the changed copies.
void instrumentSources(Builder& builder, Verilator& verilator);

}  // namespace retick::verilog
