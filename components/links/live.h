// The two ends of a chain that answers a running program in the `json` protocol.
#pragma once

#include <map>
#include <string>

#include "components/links/replay.h"
#include "core/abort.h"
#include "traces/json_tick.h"

namespace retick {

/// One trace, with a tick for each line that arrives on a descriptor. It ends with the input, or at
/// an abort. Reading a tick blocks, so the scheduler must be asked for one at a time.
TraceSource liveRequests(int descriptor, const Abort& abort);

/// Writes each tick's outputs as a line.
class LiveAnswers : public Component {
public:
    /// `rename` leads from the program's names to the frame's.
    LiveAnswers(int descriptor, const Abort& abort,
                const std::map<std::string, std::string>& rename);

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    void step(Row row) override;

private:
    ByteSink sink_;
    std::map<std::string, std::string> programNames_;
    Frame* frame_ = nullptr;
    JsonTickWriter writer_;
    std::size_t columnsSeen_ = 0;
};

}  // namespace retick
