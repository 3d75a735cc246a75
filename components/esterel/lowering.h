// Turns a checked Esterel module into a reaction program.
#pragma once

#include <memory>
#include <vector>

#include "components/esterel/host_routine.h"
#include "components/esterel/syntax.h"
#include "components/reaction/program.h"

namespace retick::esterel {

struct Lowered {
    reaction::Program program;
    /// One for each of `program.routines`: only those that the program uses.
    std::vector<HostRoutine> routines;

    bool callsC() const;
};

/// `sources` hold all modules that `main` runs. If the program calls no C, a value of a host type
/// is just its text.
Lowered lower(const Module& main, std::vector<std::shared_ptr<const SourceText>> sources);

}  // namespace retick::esterel
