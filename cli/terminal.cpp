#include "cli/terminal.h"

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "traces/files.h"

namespace retick {
namespace {

Abort abortOfSignals;
std::atomic<bool> mustEnd{false};

void onSignal(int number) {
    if (number == SIGINT && abortOfSignals.requested()) {
        std::signal(SIGINT, SIG_DFL);
        std::raise(SIGINT);
    }
    if (number != SIGINT) {
        mustEnd = true;
    }
    abortOfSignals.request();
}

bool isSet(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

}  // namespace

Abort& interruption() {
    return abortOfSignals;
}

void catchSignals() {
    struct sigaction action {};
    action.sa_handler = onSignal;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before {};
        sigaction(number, &action, &before);
        // This is how nohup asks for a run to outlive its terminal.
        if (number == SIGHUP && before.sa_handler == SIG_IGN) {
            sigaction(number, &before, nullptr);
        }
    }
}

bool rearm() {
    if (!abortOfSignals.requested() || mustEnd) {
        return false;
    }
    abortOfSignals.withdraw();
    return true;
}

bool isTerminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

Palette paletteFor(std::FILE* stream) {
    return {isTerminal(stream) && !isSet("NO_COLOR") && isSet("TERM") &&
            std::string_view(std::getenv("TERM")) != "dumb"};
}

void print(std::string_view text, std::FILE* stream) {
    while (!text.empty()) {
        const ssize_t written = write(fileno(stream), text.data(), text.size());
        // Not silent, as other tools are: behind `| head`, nothing else shows that a run was cut.
        if (written < 0 && errno == EPIPE && stream == stdout) {
            throw Error("standard output was closed, so retick has stopped before its end");
        }
        if (written < 0 && errno != EINTR) {
            throw systemError("write to", stream == stderr ? "standard error" : "standard output");
        }
        text.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

bool ProgressLine::isDue() const {
    return Clock::now() >= due_;
}

void ProgressLine::show(std::string_view text) {
    due_ = Clock::now() + std::chrono::milliseconds(isOnTerminal_ ? 100 : 60000);
    isShown_ = isOnTerminal_;
    // Wrapping is off meanwhile, so that a long line can still be erased.
    const std::string line =
        isOnTerminal_ ? "\r\x1b[K\x1b[?7l" + printable(text) + "\x1b[?7h" : printable(text) + "\n";
    std::fputs(line.c_str(), stderr);
}

void ProgressLine::clear() {
    if (isShown_) {
        std::fputs("\r\x1b[K", stderr);
        isShown_ = false;
    }
}

}  // namespace retick
