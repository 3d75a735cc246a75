#include "schedules/quality/recorded_inputs.h"

#include <algorithm>

namespace retick::quality {

RecordedInputs::RecordedInputs(const Subject& subject, const std::string& file)
    : subject_(subject),
      file_(file),
      rig_(subject, {.job = Rig::Job::Record, .traceFile = file, .withAssertions = false}) {}

bool RecordedInputs::nextTrace() {
    hasEnded_ = !rig_.nextTrace();
    if (!hasEnded_) {
        rig_.reset();
    }
    return !hasEnded_;
}

bool RecordedInputs::readOn() {
    constexpr std::size_t kPartBytes = std::size_t{4} << 20;
    constexpr Tick kFirstStep = 16;
    rig_.forgetRecorded();
    for (std::size_t bytes = 0; !hasEnded_ && bytes < kPartBytes;) {
        const Tick held = part().size();
        hasEnded_ = !rig_.advance(std::max(held / 2, kFirstStep));
        bytes += bytesOf(part(), held);
    }
    if (hasEnded_) {
        const Outcome outcome = rig_.finish();
        subject_.model->context().abort->check();
        for (const TraceSource& source : subject_.model->traceSources(file_)) {
            if (outcome.error && outcome.error->file == source.file) {
                throw Error(*outcome.error);
            }
        }
    }
    return part().size() > 0;
}

}  // namespace retick::quality
