#include "components/exec/child.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "traces/limits.h"

namespace retick {
namespace {

constexpr std::size_t kShownBytes = 200;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// How long a child that has closed its output gets to exit, so that its status can be told.
constexpr Seconds kTimeToExit{1};
/// To wake a reader costs a child more than a short tick does. So while it has many ticks to go,
/// its answers are left to gather in the pipe for a moment.
constexpr std::size_t kManyOwed = 96;
constexpr std::size_t kTrickle = 16 << 10;
constexpr std::chrono::microseconds kTimeToGather{30};

std::string shorten(std::string_view line) {
    return printable(line.substr(0, kShownBytes)) + (line.size() > kShownBytes ? "..." : "");
}

}  // namespace

Child::Child(const Command& command, Seconds timeout, const Abort& abort)
    : process_(command, abort),
      name_(std::filesystem::path(command.arguments.front()).filename()),
      timeout_(timeout) {}

Deadline Child::deadline() {
    if (!deadline_) {
        deadline_ = after(timeout_);
    }
    return *deadline_;
}

bool Child::receiveMore() {
    if (unread_.size() > kMaxTickSize) {
        throw fault(fmt::format("wrote more than {} MB without a line break", kMaxTickSize >> 20),
                    unread_, 0);
    }
    keptLine_ = lastLine_.substr(0, kShownBytes + 1);
    lastLine_ = keptLine_;
    process_.consume(process_.output().size() - unread_.size());
    if (isTrickling_ && owed_ >= kManyOwed) {
        std::this_thread::sleep_for(kTimeToGather);
    }
    const bool wasLate = deadline_ && after(Seconds{0}) > *deadline_;
    const Process::Wait wait =
        wasLate ? Process::Wait::TimedOut : process_.receive(deadline(), !refusalMark_.empty());
    const bool hasGrown = process_.output().size() > unread_.size();
    isTrickling_ = process_.output().size() < unread_.size() + kTrickle;
    unread_ = process_.output();
    hasTimedOut_ = wait == Process::Wait::TimedOut;
    if (!hasGrown && !refusal().empty()) {
        process_.closeInput();
    }
    return wait == Process::Wait::Ready;
}

std::optional<std::string_view> Child::tryLine() {
    std::size_t end = unread_.find('\n');
    while (end == std::string_view::npos) {
        const std::size_t searched = unread_.size();
        if (receiveMore()) {
            end = unread_.find('\n', searched);
            continue;
        }
        // A last line needs no break, unless a crash may have cut it.
        const std::optional<Exit> exit =
            unread_.empty() || hasTimedOut_ ? std::nullopt : waitForExit();
        if (!exit || !exit->succeeded()) {
            return std::nullopt;
        }
        end = unread_.size();
    }
    lastLine_ = unread_.substr(0, end);
    unread_.remove_prefix(std::min(end + 1, unread_.size()));
    if (lastLine_.ends_with('\r')) {
        lastLine_.remove_suffix(1);
    }
    if (lastLine_.starts_with(kByteOrderMark)) {
        lastLine_.remove_prefix(kByteOrderMark.size());
    }
    return lastLine_;
}

std::string_view Child::readLine(std::string_view awaited) {
    const std::optional<std::string_view> line = tryLine();
    if (!line) {
        throw silence(awaited);
    }
    return *line;
}

std::optional<Exit> Child::waitForExit() {
    const std::optional<Exit> exit = process_.waitForExit(deadline());
    unread_ = process_.output();
    return exit;
}

/// Says why no line came.
Error Child::silence(std::string_view awaited) {
    std::string complaint =
        fmt::format("timed out: it had not {} after {:g} s", awaited, timeout_.count());
    std::string help =
        "it must end each answer with a line break and flush its output; if it is only slow, "
        "raise --timeout";
    if (!hasTimedOut_) {
        deadline_ = after(kTimeToExit);
        const std::optional<Exit> exit = waitForExit();
        complaint =
            fmt::format("{} before it {}", exit ? exit->describe() : "closed its output", awaited);
        help = exit && exit->succeeded()
                   ? "it must write an answer for each line that it reads from standard input"
                   : "";
    }
    if (const std::string reason = refusal(); !reason.empty()) {
        return fault(fmt::format("refused the tick: {}", printable(reason)));
    }
    Diagnostic diagnostic = fault(complaint, help).diagnostic();
    diagnostic.log = process_.log();
    if (const std::string_view last = unread_.empty() ? lastLine_ : unread_; !last.empty()) {
        const bool isInLine = !diagnostic.log.empty() && !diagnostic.log.ends_with('\n');
        diagnostic.log +=
            fmt::format("{}its last output: {}\n", isInLine ? "\n" : "", shorten(last));
    }
    return Error(std::move(diagnostic));
}

std::string Child::refusal() {
    if (refusalMark_.empty()) {
        return {};
    }
    const std::string log = process_.log();
    const std::size_t start = log.find(refusalMark_);
    return start == std::string::npos ? "" : log.substr(start, log.find('\n', start) - start);
}

void Child::log(std::string_view line) {
    process_.addToLog(line);
    process_.addToLog("\n");
}

Error Child::fault(std::string_view complaint, std::string help) const {
    return Error(fmt::format("'{}' {}", name_, complaint), std::move(help));
}

Error Child::fault(std::string_view complaint, std::string_view line, std::size_t offset,
                   std::string help) const {
    const std::size_t skipped =
        std::min(offset > kShownBytes ? offset - kShownBytes / 2 : 0, line.size());
    return fault(
        fmt::format("{}: {}{}", complaint, skipped > 0 ? "..." : "", shorten(line.substr(skipped))),
        std::move(help));
}

Error Child::garbage(const Error& error, std::string_view line) const {
    const Diagnostic& cause = error.diagnostic();
    if (cause.place.column == 0) {
        return error;
    }
    if (trimBlanks(line).empty()) {
        return fault("answered with an empty line", "a tick with no outputs is {}");
    }
    return fault(fmt::format("wrote a line that is no answer ({})", cause.message), line,
                 cause.place.column - 1,
                 line.starts_with("{'")  ? "JSON has double quotes; in Python, use json.dumps"
                 : line.starts_with('{') ? cause.help
                                         : "logs belong on standard error");
}

}  // namespace retick
