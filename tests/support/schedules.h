// Small schedules and traces for tests that run child processes.
#pragma once

#include <string>

#include "tests/support/sandbox.h"

namespace retick::test {

/// Runs the model with the shell.
inline const std::string kShellLink = R"({"use": "exec", "command": ["sh", "{model}"]})";

/// Writes retick.json with `links` between replay and validate. `keys` end in a comma.
inline void writeSchedule(const Sandbox& box, const std::string& links = kShellLink,
                          const std::string& keys = R"("models": "*.sh",)") {
    box.write("retick.json", "{" + keys + R"("chain": [{"use": "replay"}, )" + links +
                                 R"(, {"use": "validate"}]})");
}

/// A trace in which A comes in and O goes out in each tick.
inline std::string steadyTrace(int ticks) {
    std::string text = "! reset;\n";
    for (int tick = 0; tick < ticks; ++tick) {
        text += "A\n% Output: O\n;\n";
    }
    return text;
}

/// A shell model that matches `steadyTrace`, and runs `action` before it answers tick `tick`.
inline std::string steadyModel(int tick = 0, const std::string& action = ":") {
    return "n=0\nwhile read -r line; do\n  if [ $n = " + std::to_string(tick) + " ]; then " +
           action + "; fi\n  echo '{\"O\":true}'\n  n=$((n + 1))\ndone\n";
}

/// Bash that waits until a file has content.
inline std::string awaitFile(const std::string& name) {
    return "for _ in $(seq 3000); do [ -s " + name + " ] && break; sleep 0.01; done\n";
}

}  // namespace retick::test
