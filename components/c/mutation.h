// The points and mutants of a model in C or C++.
#pragma once

#include "components/c/c_settings.h"

namespace retick::c {

/// Instruments the functions in the link's sources and headers, and tells the settings that build
/// the changed copies.
CSettings instrumentSources(Builder& builder, const CSettings& settings);

}  // namespace retick::c
