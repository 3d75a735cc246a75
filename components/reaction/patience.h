// How long a tick may take.
#pragma once

#include <chrono>

#include "components/reaction/program.h"
#include "components/simulator.h"

namespace retick::reaction {

class Patience {
public:
    Patience() = default;
    explicit Patience(const LinkContext& context)
        : abort_(context.abort), limit_(context.timeouts.tick) {}

    /// Throws Error if the run is to stop.
    void checkAbort() const { abort_->check(); }
    /// For a tick that goes round and round. Throws if the run is to stop, or if the tick is out of
    /// time, which counts from its first call: the clock is too slow to be read in every tick.
    void checkLongTick(std::uint64_t tick, const Program& program, Span where);

private:
    const Abort* abort_ = &Abort::never();
    std::chrono::duration<double> limit_ = std::chrono::duration<double>::max();
    std::uint64_t tick_ = 0;
    std::chrono::steady_clock::time_point start_;
};

}  // namespace retick::reaction
