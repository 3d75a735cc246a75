#include "schedules/quality/effort.h"

#include <mutex>

#include "schedules/suite/threads.h"

namespace retick::quality {

std::size_t Effort::threads() const {
    constexpr std::size_t kMostThreads = 1024;
    return std::min(threadsFor(jobs), kMostThreads);
}

void Effort::forEach(std::size_t count, const std::function<void(std::size_t)>& work,
                     const std::function<std::string(std::size_t)>& describe) const {
    std::mutex mutex;
    std::size_t done = 0;
    forEachIndex(count, threads(), [&](std::size_t index) {
        work(index);
        const std::lock_guard lock(mutex);
        ++done;
        onProgress([&] { return describe(done); });
    });
}

Budget::Budget(std::uint64_t ticks, double seconds, const Abort& abort)
    : total_(ticks),
      deadline_(std::chrono::steady_clock::now() +
                std::chrono::duration_cast<std::chrono::nanoseconds>(
                    std::chrono::duration<double>(seconds))),
      abort_(abort) {}

bool Budget::isCutShort() const {
    return abort_.requested() || std::chrono::steady_clock::now() > deadline_;
}

Budget::Stop Budget::stop() const {
    if (abort_.requested()) {
        return Stop::Interrupted;
    }
    if (isCutShort()) {
        return Stop::Time;
    }
    return left() == 0 ? Stop::Ticks : Stop::None;
}

}  // namespace retick::quality
