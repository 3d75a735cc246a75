// A request to stop a run early.
#pragma once

#include <atomic>

#include "core/diagnostic.h"

namespace retick {

/// Whatever waits or loops for long calls `check` at least every 50 ms.
class Abort {
public:
    /// May be called from any thread, and from a signal handler.
    void request() { requested_.store(true); }
    void withdraw() { requested_.store(false); }
    bool requested() const { return requested_.load(std::memory_order_relaxed); }
    void check() const {
        if (requested()) {
            throw Error("interrupted");
        }
    }

    /// For runs that nobody stops.
    static const Abort& never() {
        static const Abort abort;
        return abort;
    }

private:
    std::atomic<bool> requested_{false};
};

}  // namespace retick
