#include "components/native/worker.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "components/mutants.h"
#include "components/native/embedded/retick_channel.h"
#include "components/process/descriptor.h"

namespace retick {
namespace {

static_assert(kWorkerAreaSize == RETICK_AREA_SIZE && kWorkerCounters == RETICK_COUNTERS);

/// How often a sleeping caller looks whether the ticks still advance.
constexpr Seconds kGlance{0.05};
/// The time that a trace's process gets to run its exit handlers.
constexpr Seconds kTimeToEnd{2};

struct Unmap {
    void operator()(RetickChannel* channel) const { munmap(channel, sizeof *channel); }
};

Exit exitOf(int status) {
    return WIFSIGNALED(status) ? Exit{.signal = WTERMSIG(status)}
                               : Exit{.status = WEXITSTATUS(status)};
}

}  // namespace

struct Worker::State {
    void launch();
    void post(std::uint32_t operation, std::uint32_t count);
    Process::Wait await(Seconds limit);
    void endTrace() noexcept;
    void dropProcess();
    Diagnostic withLog(std::string message, std::string help = {});
    [[noreturn]] void fail(std::string message) { throw Error(withLog(std::move(message))); }

    Command command;
    Seconds timeout{};
    const Abort* abort = nullptr;
    std::string subject;

    Descriptor memory;
    std::unique_ptr<RetickChannel, Unmap> channel;
    Descriptor bell;
    std::optional<Process> process;
    /// The log of a process that is gone.
    std::string lastLog;

    unsigned requests = 0;
    RetickPatience patience{};
    std::size_t textSize = 0;
    std::uint32_t done = 0;
    bool isInTrace = false;
};

void Worker::State::launch() {
    std::array<int, 2> ends{};
    const int result = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    bell = Descriptor(result < 0 ? result : ends[0], "open a socket to a worker");
    const Descriptor otherEnd(ends[1]);
    std::memset(channel.get(), 0, offsetof(RetickChannel, request));
    requests = 0;
    Command launched = command;
    launched.descriptors = {memory.number(), otherEnd.number()};
    process.emplace(launched, *abort);
    process->closeInput();
}

void Worker::State::post(std::uint32_t operation, std::uint32_t count) {
    channel->operation = operation;
    channel->count = count;
    retick_post(&channel->requested, ++requests, &channel->workerSleeps, bell.number());
}

/// Waits for the answer to the last request. The limit starts anew with each tick that is done.
Process::Wait Worker::State::await(Seconds limit) {
    if (retick_spin(&channel->answered, requests - 1, &patience) != 0) {
        return Process::Wait::Ready;
    }
    Deadline deadline = after(limit);
    for (unsigned seen = 0;;) {
        __atomic_store_n(&channel->callerSleeps, 1, __ATOMIC_SEQ_CST);
        if (retick_load(&channel->answered) == requests) {
            return Process::Wait::Ready;
        }
        const Process::Wait wait =
            process->waitToRead(bell.number(), std::min(deadline, after(kGlance)));
        std::array<char, 16> rings{};
        if (wait == Process::Wait::Ended ||
            (wait == Process::Wait::Ready &&
             recv(bell.number(), rings.data(), rings.size(), MSG_DONTWAIT) <= 0)) {
            return Process::Wait::Ended;
        }
        if (const unsigned now = retick_load(&channel->done); now != seen) {
            seen = now;
            deadline = after(limit);
        } else if (wait == Process::Wait::TimedOut && after(Seconds{0}) >= deadline) {
            return wait;
        }
    }
}

/// Leaves the worker ready to fork, or else gone.
void Worker::State::endTrace() noexcept {
    try {
        if (process && await(kTimeToEnd) != Process::Wait::Ready) {
            process.reset();
        }
    } catch (...) {
        process.reset();
    }
}

void Worker::State::dropProcess() {
    process->stop();
    lastLog = process->log();
    process.reset();
    isInTrace = false;
}

Diagnostic Worker::State::withLog(std::string message, std::string help) {
    return {.message = std::move(message),
            .help = std::move(help),
            .log = process ? process->log() : lastLog};
}

Worker::Worker(Command command, Seconds timeout, const Abort& abort, std::string subject)
    : state_(std::make_unique<State>()) {
    State& state = *state_;
    state.command = std::move(command);
    state.timeout = timeout;
    state.abort = &abort;
    state.subject = std::move(subject);
    // Only the pages that are touched take memory.
    state.memory = Descriptor(memfd_create("retick", MFD_CLOEXEC), "make a worker's memory");
    void* address = ftruncate(state.memory.number(), sizeof(RetickChannel)) != 0
                        ? MAP_FAILED
                        : mmap(nullptr, sizeof(RetickChannel), PROT_READ | PROT_WRITE, MAP_SHARED,
                               state.memory.number(), 0);
    if (address == MAP_FAILED) {
        throw Error("cannot make a worker's memory: " + std::generic_category().message(errno));
    }
    state.channel.reset(static_cast<RetickChannel*>(address));
}

Worker::~Worker() {
    stop();
    state_->endTrace();
}

unsigned char* Worker::request() {
    return state_->channel->request;
}

const unsigned char* Worker::reply() const {
    return state_->channel->reply;
}

RetickText Worker::putText(std::string_view text) {
    std::size_t& size = state_->textSize;
    if (text.size() >= kWorkerAreaSize - size) {
        size = 0;
        throw Error(
            fmt::format("the strings of one tick are longer than {} MB", kWorkerAreaSize >> 20));
    }
    const RetickText placed{static_cast<unsigned>(size), static_cast<unsigned>(text.size())};
    *std::copy(text.begin(), text.end(), state_->channel->requestTexts + size) = '\0';
    size += text.size() + 1;
    return placed;
}

std::string_view Worker::requestTexts() const {
    return {state_->channel->requestTexts, state_->textSize};
}

std::string_view Worker::text(RetickText text) const {
    if (text.offset > kWorkerAreaSize || text.size > kWorkerAreaSize - text.offset) {
        state_->fail(state_->subject + " wrote to memory that is not its own");
    }
    return {state_->channel->replyTexts + text.offset, text.size};
}

void Worker::reset(std::uint32_t count, std::uint32_t mutant) {
    stop();
    state_->endTrace();
    if (state_->process) {
        state_->process->clearLog();
    } else {
        state_->launch();
    }
    state_->isInTrace = true;
    state_->channel->mutant = mutant;
    call(RETICK_RESET, count);
}

void Worker::call(std::uint32_t operation, std::uint32_t count) {
    State& state = *state_;
    RetickChannel& channel = *state.channel;
    state.done = 0;
    state.textSize = 0;
    if (!state.isInTrace) {
        state.fail(state.subject + " is not running");
    }
    state.post(operation, count);
    Process::Wait wait{};
    try {
        wait = state.await(state.timeout);
    } catch (...) {
        state.dropProcess();
        state.done = std::min(channel.done, count);
        throw;
    }
    if (wait == Process::Wait::Ready && channel.hasEnded == 0) {
        state.done = std::min(channel.answeredDone, count);
        return;
    }
    const unsigned done = wait == Process::Wait::Ready ? channel.answeredDone : channel.done;
    // A fault behind the last tick's work still belongs to that tick.
    state.done = std::min(done, std::max(count, 1U) - 1);
    if (wait == Process::Wait::TimedOut) {
        state.dropProcess();
        throw EndlessTick(state.withLog(
            fmt::format("{} timed out after {:g} s", state.subject, state.timeout.count()),
            "if it is only slow, allow more with --timeout"));
    }
    Exit exit = exitOf(channel.status);
    if (wait == Process::Wait::Ended) {
        exit = state.process->waitForExit(after(kTimeToEnd)).value_or(Exit{.signal = SIGKILL});
        state.dropProcess();
    }
    state.isInTrace = false;
    const std::string message(channel.message, strnlen(channel.message, sizeof channel.message));
    if (channel.isEndless != 0) {
        throw EndlessTick(message);
    }
    state.fail(message.empty() ? fmt::format("{} {}", state.subject, exit.describe()) : message);
}

std::uint32_t Worker::done() const {
    return state_->done;
}

bool Worker::blamesLastTick() const {
    return state_->channel->blamesLastTick != 0;
}

void Worker::stop() noexcept {
    if (std::exchange(state_->isInTrace, false)) {
        state_->post(RETICK_END, 0);
    }
}

std::span<const std::uint64_t> Worker::counts() const {
    return {reinterpret_cast<const std::uint64_t*>(state_->channel->counts), kWorkerCounters};
}

std::string Worker::log() {
    return state_->process ? state_->process->log() : state_->lastLog;
}

}  // namespace retick
