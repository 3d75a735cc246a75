// Turns this program into a worker, before `main`, if its arguments say so.
#include <cstdint>
#include <exception>
#include <string>

#include "components/native/worker.h"

#define RETICK_BUILT_IN
#include "components/native/embedded/retick_worker.c"  // NOLINT(bugprone-suspicious-include)

namespace retick {
namespace {

/// A program is loaded at a new address each time, but the distances within it stay.
std::intptr_t anchor() {
    return reinterpret_cast<std::intptr_t>(&anchor);
}

[[gnu::constructor(101)]] void becomeWorker(int count, char** arguments) {
    if (isWorker(count, arguments) == 0) {
        return;
    }
    startWorker(count, arguments);
    try {
        serve(reinterpret_cast<RetickHandler>(anchor() + std::strtoll(arguments[2], nullptr, 10)));
    } catch (const Error& error) {
        retick_fail("%s", error.diagnostic().message.c_str());
    } catch (const std::exception& error) {
        retick_fail("%s", error.what());
    }
    std::exit(0);
}

}  // namespace

Command builtInWorker(void (*handle)(const RetickCall*)) {
    const std::intptr_t distance = reinterpret_cast<std::intptr_t>(handle) - anchor();
    return {.arguments = {"/proc/self/exe", RETICK_WORKER_OPTION, std::to_string(distance)}};
}

}  // namespace retick
