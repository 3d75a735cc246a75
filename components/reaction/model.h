// A reaction program as a model that a chain can run.
#pragma once

#include <functional>
#include <memory>

#include "components/mutants.h"
#include "components/reaction/patience.h"
#include "components/reaction/program.h"
#include "components/simulator.h"

namespace retick::reaction {

/// Something to count.
struct Watch {
    enum class Event : std::uint8_t {
        Starts,
        Holds,  ///< The test of an If, Present or Await, or `delay` of an Abort or a Suspend.
        Fails,
    };
    Id statement = kNone;
    Event event = Event::Starts;
    std::uint32_t delay = 0;
};

/// What every built-in language loads. Find it with `dynamic_cast` from a Model.
class ProgramModel : public Model, public Instrumentable {
public:
    /// A mutant is a copy of the program in which some parts are rewritten.
    std::unique_ptr<Instrumented> instrument() const override;

    virtual const Program& program() const = 0;
    /// Counts each of `watches`, in that order.
    virtual std::unique_ptr<Probe> startProbe(std::vector<Watch> watches) const = 0;
    /// A model of a changed copy of the program, with the same host. Parts may be rewritten or
    /// appended, and if they keep their ids the two models can restore each other's states. Throws
    /// Error if the change lets the body of a loop end in the tick in which it starts.
    virtual std::shared_ptr<ProgramModel> with(Program changed) const = 0;
};

struct Plan;
/// Starts the component of a program that calls host code. Called from any thread.
using EngineStarter =
    std::function<std::unique_ptr<Probe>(std::shared_ptr<const Plan>, std::vector<Watch>)>;

/// Throws Error if the program is nested too deeply. `host` is needed only if it calls a routine.
std::shared_ptr<ProgramModel> makeModel(Program program, Patience patience = {},
                                        EngineStarter host = {});

}  // namespace retick::reaction
