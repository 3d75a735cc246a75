// The table of simulators. A new one adds its header and one line.
#include "components/c/c_simulator.h"
#include "components/esterel/esterel_simulator.h"
#include "components/exec/exec_simulator.h"
#include "components/fmu/fmu_simulator.h"
#include "components/s/s_simulator.h"
#include "components/simulator.h"
#include "components/verilog/verilog_simulator.h"

namespace retick {

const std::vector<SimulatorKind>& simulatorKinds() {
    static const std::vector<SimulatorKind> kinds = {
        // One line each.
        cSimulator(),   esterelSimulator(), execSimulator(),
        fmuSimulator(), sSimulator(),       verilogSimulator(),
    };
    return kinds;
}

}  // namespace retick
