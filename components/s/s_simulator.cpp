#include "components/s/s_simulator.h"

#include "components/reaction/model.h"
#include "components/s/parser.h"
#include "traces/files.h"

namespace retick {

SimulatorKind sSimulator() {
    return {.name = "s",
            .keys = {},
            .extensions = {".s"},
            .load = [](const Settings& /*link*/, const LinkContext& context) {
                return reaction::makeModel(s::parse(readSource(context.model)),
                                           reaction::Patience(context));
            }};
}

}  // namespace retick
