// What the long runs share: threads, progress and a budget.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "core/abort.h"

namespace retick::quality {

struct Effort {
    /// 0 for one on each core.
    std::size_t jobs = 0;
    /// Called often, by one thread at a time, with a way to get a line of text.
    std::function<void(const std::function<std::string()>&)> onProgress = [](const auto&) {};

    std::size_t threads() const;
    /// Calls `work` for each index below `count`, and `describe` with the number of those done.
    /// The first exception ends it, and is thrown on.
    void forEach(std::size_t count, const std::function<void(std::size_t)>& work,
                 const std::function<std::string(std::size_t)>& describe) const;
};

/// A search is steered by the ticks alone, so that a seed gives the same result on any machine.
/// The clock is only there for simulators that are too slow for that.
class Budget {
public:
    enum class Stop : std::uint8_t { None, Ticks, Time, Interrupted };

    Budget(std::uint64_t ticks, double seconds, const Abort& abort);

    /// From one thread only.
    void spend(std::uint64_t ticks) { spent_ += ticks; }
    std::uint64_t total() const { return total_; }
    std::uint64_t left() const { return total_ - std::min(total_, spent_); }
    /// Whether the time is up or the user has stopped the run. From any thread.
    bool isCutShort() const;
    Stop stop() const;
    bool isOver() const { return stop() != Stop::None; }

private:
    std::uint64_t total_;
    std::uint64_t spent_ = 0;
    std::chrono::steady_clock::time_point deadline_;
    const Abort& abort_;
};

struct SearchOptions {
    std::uint64_t seed = 1;
    std::uint64_t ticks = 4'000'000;
    double seconds = 30;
};

}  // namespace retick::quality
