// Tells whether processes have been left behind.
#pragma once

#include <chrono>
#include <fstream>
#include <string>
#include <thread>

namespace retick::test {

/// A zombie does not count: in a container, nobody may be there to collect it.
inline bool isRunning(int id) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(id) + "/stat"), status);
    return !status.empty() && status.find(") Z ") == std::string::npos;
}

/// Whether a condition comes true within ten seconds.
template <typename Condition>
bool becomesTrue(Condition condition) {
    for (int tries = 0; tries < 1000 && !condition(); ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return condition();
}

inline bool endsSoon(int id) {
    return becomesTrue([id] { return !isRunning(id); });
}

}  // namespace retick::test
