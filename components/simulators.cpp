// The table of simulators. A new one adds its header and one line.
#include "components/simulator.h"

namespace retick {

const std::vector<SimulatorKind>& simulatorKinds() {
    static const std::vector<SimulatorKind> kinds = {
        // One line each.
    };
    return kinds;
}

}  // namespace retick
