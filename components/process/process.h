// The one way to start a process. Any thread may start one; each is used by one thread at a time.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/abort.h"

namespace retick {

using Seconds = std::chrono::duration<double>;
using Deadline = std::chrono::time_point<std::chrono::steady_clock, Seconds>;

inline Deadline after(Seconds time) {
    return std::chrono::steady_clock::now() + time;
}

struct Command {
    /// No shell sees them. A program without a slash is looked up in PATH, any other in `folder`.
    std::vector<std::string> arguments;
    /// Where it runs. Empty for the working directory.
    std::filesystem::path folder{};
    /// Entries "NAME=value" that add to retick's environment, or override it.
    std::vector<std::string> environment{};
    /// These become its descriptors 3, 4 and so on. It inherits no others.
    std::vector<int> descriptors{};
    /// Whether its standard output is kept for the caller. If not, that goes to the log too.
    bool keepsOutput = false;
};

/// How a process ended.
struct Exit {
    int status = 0;
    /// The signal that killed it, or 0.
    int signal = 0;

    bool succeeded() const { return status == 0 && signal == 0; }
    /// "exited with status 3", or "was killed by SIGSEGV (segmentation fault)".
    std::string describe() const;
};

/// A child in a process group of its own. It and its children are ended with this object, and also
/// if retick is killed. Input, output and log move only inside the calls that wait, and all at
/// once, so no full pipe can block both sides. Those calls throw Error on an abort.
class Process {
public:
    enum class Wait : std::uint8_t { Ready, Ended, TimedOut };

    /// Throws Error if the program cannot be started.
    explicit Process(const Command& command, const Abort& abort = Abort::never());
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// Queues bytes for its standard input. It is no fault if they are never read.
    void send(std::string_view bytes);
    /// Closes its standard input behind what is queued.
    void closeInput();

    /// Waits for `output` to grow, or for the log to if `orLog`. Ended once it can grow no more.
    Wait receive(Deadline deadline, bool orLog = false);
    /// What it has written and `consume` has not dropped. Valid until the next call that waits.
    std::string_view output() const;
    void consume(std::size_t bytes);

    /// Waits until a descriptor of the caller's can be read or is hung up, or the process exits.
    Wait waitToRead(int descriptor, Deadline deadline);
    /// Nothing if it is still running at the deadline. Its children live on until `stop`.
    std::optional<Exit> waitForExit(Deadline deadline);
    /// Ends it and its children: SIGTERM, and soon SIGKILL.
    void stop() noexcept;

    /// What it has printed so far. Of a long log, only the start and the end are kept.
    std::string log();
    /// Adds to the log, as for output that turns out to be no answer.
    void addToLog(std::string_view text);
    /// Forgets all that it has printed so far.
    void clearLog();
    int id() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct Finished {
    /// Nothing if it timed out.
    std::optional<Exit> exit;
    Seconds timeout{};
    std::string output{};
    std::string log{};

    bool succeeded() const { return exit && exit->succeeded(); }
    /// As Exit::describe, or "timed out after 600 s".
    std::string describe() const;
    /// Unless it succeeded, throws an Error that says so of `subject`, with the log.
    void require(std::string_view subject) const;
};

/// Runs a command to its end. Throws Error only if it cannot be started, or on an abort.
Finished runCommand(const Command& command, Seconds timeout, const Abort& abort = Abort::never(),
                    std::string_view input = {});

}  // namespace retick
