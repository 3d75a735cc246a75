// The process in which users' native code runs, so that its crash or hang is only an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "components/native/embedded/retick_worker.h"
#include "components/process/process.h"

namespace retick {

/// The most bytes that a request or a reply holds, apart from its texts; and the most of those.
inline constexpr std::size_t kWorkerAreaSize = std::size_t{16} << 20;
/// The most points that instrumented code can count.
inline constexpr std::size_t kWorkerCounters = std::size_t{1} << 21;

/// The command for a worker whose handler is part of retick, so that it needs no compiler. It runs
/// this same program, but before `main` and before the constructors of its globals: the handler
/// must use none of those. What it throws is reported as by `retick_fail`.
Command builtInWorker(void (*handle)(const RetickCall*));

/// One program that forks for each trace. Calls go through shared memory: a round trip takes under
/// a microsecond while a core is free. What the code prints goes to the log, and its standard input
/// is empty. Used by one thread at a time.
class Worker {
public:
    /// `command` is a workerCommand or a builtInWorker. `timeout` is for one tick.
    /// Messages begin with `subject`.
    Worker(Command command, Seconds timeout, const Abort& abort, std::string subject = "the model");
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// The handler's `in` and `out`. They never move, and are aligned for any type.
    unsigned char* request();
    const unsigned char* reply() const;
    /// Adds a text to the next request.
    RetickText putText(std::string_view text);
    /// All that `putText` has added since the last call.
    std::string_view requestTexts() const;
    /// A text of the last reply.
    std::string_view text(RetickText text) const;

    /// Ends the last trace's process, starts a fresh one and calls RETICK_RESET in it. Instrumented
    /// code then runs as `mutant`.
    void reset(std::uint32_t count = 0, std::uint32_t mutant = 0);
    /// Runs the handler. A crash, an exit, a time-out or `retick_fail` is thrown as an Error with
    /// the log; only `reset` makes the worker usable again.
    void call(std::uint32_t operation, std::uint32_t count = 0);
    /// How far the last call got, also if it threw.
    std::uint32_t done() const;
    /// Whether the failure came with `retick_blame_last_tick`.
    bool blamesLastTick() const;
    /// Lets the trace's process end, without waiting for it.
    void stop() noexcept;

    /// What instrumented code has counted, over all traces.
    std::span<const std::uint64_t> counts() const;
    /// What was printed since `reset`.
    std::string log();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace retick
