// The traces that a model has already, a few megabytes at a time.
#pragma once

#include <string>

#include "schedules/quality/rig.h"

namespace retick::quality {

/// Reads each trace of a file as far as the model runs it. What the file expects is left out.
class RecordedInputs {
public:
    RecordedInputs(const Subject& subject, const std::string& file);

    /// False at the end of the file.
    bool nextTrace();
    /// Reads the next ticks into `part`. False if there are none. Throws Error for a bad file.
    bool readOn();
    const TraceBuffer& part() const { return rig_.recorded(); }
    /// How many ticks of this trace have been read, and whether it is known to have no more.
    Tick ticks() const { return rig_.tick(); }
    bool hasEnded() const { return hasEnded_; }

private:
    const Subject& subject_;
    std::string file_;
    Rig rig_;
    bool hasEnded_ = true;
};

}  // namespace retick::quality
