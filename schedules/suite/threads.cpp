#include "schedules/suite/threads.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace retick {

std::size_t threadsFor(std::size_t jobs) {
    if (jobs > 0) {
        return jobs;
    }
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? CPU_COUNT(&cores)
               : std::max(1U, std::thread::hardware_concurrency());
}

void forEachIndex(std::size_t count, std::size_t jobs,
                  const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next{0};
    std::mutex mutex;
    std::exception_ptr fault;
    const auto takeWork = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                work(index);
            }
        } catch (...) {
            next = count;
            const std::lock_guard lock(mutex);
            fault = fault ? fault : std::current_exception();
        }
    };
    std::vector<std::jthread> helpers;
    for (std::size_t wanted = std::min(threadsFor(jobs), count); wanted > 1; --wanted) {
        try {
            helpers.emplace_back(takeWork);
        } catch (const std::system_error&) {
            // The system allows no more threads, so fewer do the work.
            break;
        }
    }
    takeWork();
    helpers.clear();
    if (fault) {
        std::rethrow_exception(fault);
    }
}

void forEachSmall(std::size_t count, std::size_t jobs,
                  const std::function<void(std::size_t)>& work) {
    constexpr std::size_t kBatch = 256;
    forEachIndex((count + kBatch - 1) / kBatch, jobs, [&](std::size_t batch) {
        for (std::size_t index = batch * kBatch; index < std::min(count, (batch + 1) * kBatch);
             ++index) {
            work(index);
        }
    });
}

}  // namespace retick
