// The program's standard streams and signals.
#pragma once

#include <chrono>
#include <cstdio>
#include <string_view>

#include "core/abort.h"
#include "schedules/results/failure_text.h"

namespace retick {

/// Requested by SIGINT, SIGTERM and SIGHUP, once `catchSignals` has been called. A blocking read
/// then fails with EINTR. A second Ctrl-C ends the program at once, unless `rearm` came between.
Abort& interruption();
void catchSignals();
/// Takes the request back if Ctrl-C alone made it, for a command that goes on. Tells whether it
/// did.
bool rearm();

bool isTerminal(std::FILE* stream);
/// Coloured on a terminal, unless NO_COLOR is set.
Palette paletteFor(std::FILE* stream);

/// Writes and flushes. Throws Error if that fails, as it does on a closed pipe.
void print(std::string_view text, std::FILE* stream = stdout);

/// A line on standard error that is redrawn in place. It shows only on a terminal, and only once a
/// run has taken a while; elsewhere a plain line is printed each minute.
class ProgressLine {
public:
    ~ProgressLine() { clear(); }
    /// Whether it is time to call `show`.
    bool isDue() const;
    void show(std::string_view text);
    void clear();

private:
    using Clock = std::chrono::steady_clock;

    bool isOnTerminal_ = isTerminal(stderr);
    bool isShown_ = false;
    Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(isOnTerminal_ ? 500 : 60000);
};

}  // namespace retick
