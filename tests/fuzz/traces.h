// What must hold for a trace reader on any bytes at all.
#pragma once

#include <string>

namespace retick::test {

/// Aborts if a property fails. `name` picks the format.
void fuzzTrace(const std::string& name, const std::string& text);

}  // namespace retick::test
