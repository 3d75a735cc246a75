#include "schedules/quality/effort.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "schedules/check/runner.h"

namespace retick::quality {

std::size_t Effort::threads() const {
    constexpr std::size_t kMostThreads = 1024;
    return std::min(jobs > 0 ? jobs : coreCount(), kMostThreads);
}

void Effort::forEach(std::size_t count, const std::function<void(std::size_t)>& work,
                     const std::function<std::string(std::size_t)>& describe) const {
    std::atomic<std::size_t> next{0};
    std::mutex mutex;
    std::size_t done = 0;
    std::exception_ptr fault;
    const auto takeWork = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                work(index);
                const std::lock_guard lock(mutex);
                ++done;
                onProgress([&] { return describe(done); });
            }
        } catch (...) {
            next = count;
            const std::lock_guard lock(mutex);
            fault = fault ? fault : std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (std::size_t wanted = std::min(threads(), count); wanted > 1; --wanted) {
            helpers.emplace_back(takeWork);
        }
        takeWork();
    }
    if (fault) {
        std::rethrow_exception(fault);
    }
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
