// Refuses what is wrong with a program before it runs.
#pragma once

#include <functional>

#include "components/esterel/syntax.h"

namespace retick::esterel {

/// The most statements, expressions and declarations, with all submodules written out.
inline constexpr std::uint64_t kMaxProgramSize = 2'000'000;

/// Gives a module that has been checked.
using FindModule = std::function<const Module&(const Name&)>;

/// Resolves the names of one module, and checks its types and that no variable is shared.
void checkModule(Module& module, const FindModule& findModule);

/// Refuses a loop that can be reached and whose body may end in the tick in which it starts.
void checkLoops(const Module& main);

}  // namespace retick::esterel
