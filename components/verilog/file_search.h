// Where Verilator looks for modules and included files.
#pragma once

#include "components/native/searches.h"

namespace retick::verilog {

/// Depends on the files that Verilator has read with these flags, and on all that would hide one.
void dependOnDesign(Builder& builder, const Paths& files, const std::vector<std::string>& flags);

}  // namespace retick::verilog
