// A reaction program as a model that a chain can run.
#pragma once

#include <memory>

#include "components/reaction/host.h"
#include "components/reaction/program.h"
#include "components/simulator.h"

namespace retick::reaction {

/// What every built-in language loads. Find it with `dynamic_cast` from a Model.
class ProgramModel : public Model {
public:
    virtual const Program& program() const = 0;
    /// A model of a changed copy of the program, with the same host. Throws as `makeModel` does.
    virtual std::shared_ptr<ProgramModel> with(Program changed) const = 0;
};

/// Throws Error if the program is nested too deeply, or has a loop whose body can end in the tick
/// in which it starts. `host` is needed only if the program calls a routine.
std::shared_ptr<ProgramModel> makeModel(Program program, HostFactory host = {});

}  // namespace retick::reaction
