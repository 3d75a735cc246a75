#include "components/process/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>

#include "components/process/descriptor.h"
#include "components/process/log_buffer.h"
#include "components/process/spawn.h"

namespace retick {
namespace {

/// What a pipe holds.
constexpr std::size_t kChunk = std::size_t{64} << 10;
constexpr std::size_t kMaxOutput = std::size_t{256} << 20;
/// The time between SIGTERM and SIGKILL, in which a compiler removes its temporary files.
constexpr Seconds kGrace{0.25};

Descriptor nonBlocking(Descriptor descriptor) {
    fcntl(descriptor.number(), F_SETFL, O_NONBLOCK);
    return descriptor;
}

/// Reads what is there without waiting, and closes the descriptor at its end.
std::string_view readSome(Descriptor& from, std::array<char, kChunk>& buffer) {
    const auto count = from ? read(from.number(), buffer.data(), buffer.size()) : 0;
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) {
        from.close();
    }
    return {buffer.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

}  // namespace

struct Process::State {
    /// What one round of waiting brought.
    struct Events {
        bool output = false;
        bool log = false;
        bool readable = false;
    };

    void writeInput();
    bool readOutput();
    bool readLog();
    void noticeExit();
    Events poll(Deadline deadline, int descriptor = -1);

    const Abort* abort = nullptr;
    std::optional<Ward> ward{std::in_place, Ward::Form::ProcessGroup};
    int id = 0;
    /// Readable once the process has exited. Kernels before 5.3 have none.
    Descriptor exitNotice;
    std::optional<Exit> exit;

    /// Holding the read end too means that a write never raises SIGPIPE.
    Pipe input;
    std::string queued;
    std::size_t written = 0;
    bool closesInput = false;

    Descriptor outputPipe;
    std::string output;
    std::size_t consumed = 0;

    Descriptor logPipe;
    LogBuffer log;
};

void Process::State::writeInput() {
    if (written < queued.size() && input.writeEnd) {
        const auto count =
            write(input.writeEnd.number(), queued.data() + written, queued.size() - written);
        written += std::max<decltype(+count)>(count, 0);
    }
    if (2 * written >= queued.size()) {
        queued.erase(0, std::exchange(written, 0));
    }
    if (closesInput && queued.empty()) {
        input = {};
    }
}

bool Process::State::readOutput() {
    std::array<char, kChunk> buffer;
    const std::string_view bytes = readSome(outputPipe, buffer);
    output.erase(0, std::exchange(consumed, 0));
    output += bytes;
    return !bytes.empty();
}

bool Process::State::readLog() {
    std::array<char, kChunk> buffer;
    const std::string_view bytes = readSome(logPipe, buffer);
    log.append(bytes);
    return !bytes.empty();
}

/// The process stays a zombie until `stop`, so that no other can get its group's number.
void Process::State::noticeExit() {
    siginfo_t info{};
    if (exit) {
        return;
    }
    if (waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
        exit = Exit{.status = -1};
    } else if (info.si_pid == id) {
        exit = info.si_code == CLD_EXITED ? Exit{.status = info.si_status}
                                          : Exit{.signal = info.si_status};
    }
}

Process::State::Events Process::State::poll(Deadline deadline, int descriptor) {
    writeInput();
    std::array<pollfd, 5> watched{{{outputPipe.number(), POLLIN, 0},
                                   {logPipe.number(), POLLIN, 0},
                                   {descriptor, POLLIN, 0},
                                   {exitNotice.number(), POLLIN, 0},
                                   {queued.empty() ? -1 : input.writeEnd.number(), POLLOUT, 0}}};
    const double left = std::ceil((deadline - after(Seconds{0})).count() * 1000);
    const double longest = exit ? 0 : exitNotice ? 50 : 2;
    ::poll(watched.data(), watched.size(), static_cast<int>(std::clamp(left, 0.0, longest)));
    const Events events{.output = watched[0].revents != 0 && readOutput(),
                        .log = watched[1].revents != 0 && readLog(),
                        .readable = watched[2].revents != 0};
    if (watched[3].revents != 0 || !exitNotice) {
        noticeExit();
    }
    return events;
}

Process::Process(const Command& command, const Abort& abort) : state_(std::make_unique<State>()) {
    abort.check();
    State& state = *state_;
    state.abort = &abort;
    state.input = Pipe::open();
    Pipe log = Pipe::open();
    Pipe output = command.keepsOutput ? Pipe::open() : Pipe{};
    const Descriptor& outputEnd = command.keepsOutput ? output.writeEnd : log.writeEnd;
    state.id =
        spawn(command, {state.input.readEnd.number(), outputEnd.number(), log.writeEnd.number()},
              &*state.ward);
    state.exitNotice = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, state.id, 0)));
    state.input.writeEnd = nonBlocking(std::move(state.input.writeEnd));
    state.outputPipe = nonBlocking(std::move(output.readEnd));
    state.logPipe = nonBlocking(std::move(log.readEnd));
}

Process::~Process() {
    stop();
}

void Process::send(std::string_view bytes) {
    state_->queued += bytes;
}

void Process::closeInput() {
    state_->closesInput = true;
    state_->writeInput();
}

Process::Wait Process::receive(Deadline deadline, bool orLog) {
    while (true) {
        state_->abort->check();
        // Its children may hold the pipe open, so an exit with nothing left to read is an end too.
        const bool hadExited = state_->exit.has_value();
        const State::Events events = state_->poll(deadline);
        if (events.output || (orLog && events.log)) {
            return Wait::Ready;
        }
        if (hadExited || !state_->outputPipe) {
            return Wait::Ended;
        }
        if (after(Seconds{0}) >= deadline) {
            return Wait::TimedOut;
        }
    }
}

std::string_view Process::output() const {
    return std::string_view(state_->output).substr(state_->consumed);
}

void Process::consume(std::size_t bytes) {
    state_->consumed += bytes;
}

Process::Wait Process::waitToRead(int descriptor, Deadline deadline) {
    while (true) {
        state_->abort->check();
        const bool hadExited = state_->exit.has_value();
        const State::Events events = state_->poll(deadline, descriptor);
        if (events.readable) {
            return Wait::Ready;
        }
        if (hadExited && !events.output) {
            return Wait::Ended;
        }
        if (state_->output.size() > kMaxOutput) {
            throw Error(fmt::format("a command printed more than {} MB", kMaxOutput >> 20));
        }
        if (after(Seconds{0}) >= deadline) {
            return Wait::TimedOut;
        }
    }
}

std::optional<Exit> Process::waitForExit(Deadline deadline) {
    waitToRead(-1, deadline);
    return state_->exit;
}

void Process::stop() noexcept {
    State& state = *state_;
    if (!state.ward) {
        return;
    }
    state.noticeExit();
    std::vector<int> groups = state.exit ? std::vector<int>{} : groupsBelow(state.id);
    groups.push_back(state.id);
    const auto signalAll = [&](int number) {
        for (const int group : groups) {
            kill(-group, number);
        }
    };
    // What it prints about being ended would only hide why it was.
    state.readLog();
    const LogBuffer log = state.log;
    state.outputPipe.close();
    signalAll(SIGTERM);
    for (const Deadline deadline = after(kGrace); !state.exit && after(Seconds{0}) < deadline;) {
        state.poll(deadline);
    }
    signalAll(SIGKILL);
    kill(state.id, SIGKILL);
    state.ward.reset();
    while (waitpid(state.id, nullptr, 0) < 0 && errno == EINTR) {
    }
    // A child that has left both its group and its parent is still known by where it logs to.
    for (const int group : groupsWritingTo(state.logPipe.number())) {
        kill(-group, SIGKILL);
    }
    state.exit = state.exit.value_or(Exit{.signal = SIGKILL});
    state.log = log;
    state.logPipe.close();
    state.exitNotice.close();
    state.input = {};
}

std::string Process::log() {
    state_->readLog();
    return state_->log.text();
}

void Process::addToLog(std::string_view text) {
    state_->log.append(text);
}

void Process::clearLog() {
    state_->readLog();
    state_->log = {};
}

int Process::id() const {
    return state_->id;
}

std::string Exit::describe() const {
    if (signal == 0) {
        return fmt::format("exited with status {}", status);
    }
    if (signal == SIGKILL) {
        return "was killed by SIGKILL (perhaps for lack of memory)";
    }
    if (sigabbrev_np(signal) == nullptr) {
        return fmt::format("was killed by signal {}", signal);
    }
    std::string meaning = sigdescr_np(signal);
    if (std::islower(meaning[1]) != 0) {
        meaning[0] = static_cast<char>(std::tolower(meaning[0]));
    }
    return fmt::format("was killed by SIG{} ({})", sigabbrev_np(signal), meaning);
}

std::string Finished::describe() const {
    return exit ? exit->describe() : fmt::format("timed out after {:g} s", timeout.count());
}

void Finished::require(std::string_view subject) const {
    if (!succeeded()) {
        throw Error(Diagnostic{.message = fmt::format("{} {}", subject, describe()), .log = log});
    }
}

Finished runCommand(const Command& command, Seconds timeout, const Abort& abort,
                    std::string_view input) {
    Process process(command, abort);
    process.send(input);
    process.closeInput();
    const std::optional<Exit> exit = process.waitForExit(after(timeout));
    return {exit, timeout, std::string(process.output()), process.log()};
}

}  // namespace retick
