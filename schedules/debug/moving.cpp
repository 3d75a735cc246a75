// The commands that move through time, and the breakpoints that stop them.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <thread>

#include "schedules/debug/session.h"

namespace retick {
namespace {

constexpr std::uint64_t kLargestNumber = 1'000'000'000'000;
/// Where no trace ends it, `continue` looks so many ticks ahead.
constexpr Tick kSearchLength = 100'000;

std::uint64_t numberOf(const std::string& text, std::string_view usage) {
    std::uint64_t number = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number) != std::from_chars_result{end, {}} ||
        number > kLargestNumber) {
        throw Error(text.empty() ? fmt::format("{}", usage)
                                 : fmt::format("{}, not '{}'", usage, text));
    }
    return number;
}

void sleepUntil(std::chrono::steady_clock::time_point due, const Abort& abort) {
    constexpr std::chrono::milliseconds kNap(20);
    while (!abort.requested() && std::chrono::steady_clock::now() < due) {
        std::this_thread::sleep_until(std::min(due, std::chrono::steady_clock::now() + kNap));
    }
}

}  // namespace

void DebugSession::moveTo(Tick target) {
    timeline_->seek(target);
    showPlace();
}

void DebugSession::step(const std::string& count) {
    const Tick ticks = count.empty() ? 1 : numberOf(count, "'step' takes a number of ticks");
    if (ticks > 0) {
        applyPendingInputs();
    }
    // Only a step from the trace's end goes beyond it.
    const Tick end = tape().traceLength();
    const bool isCut = position() < end && position() + ticks > std::max(end, tape().length());
    moveTo(isCut ? tape().length() : position() + ticks);
    if (isCut && position() == tape().length()) {
        say("the trace ends here");
    }
}

void DebugSession::back(const std::string& count) {
    const Tick ticks = count.empty() ? 1 : numberOf(count, "'back' takes a number of ticks");
    moveTo(position() - std::min(position(), ticks));
}

void DebugSession::goTo(const std::string& tick) {
    const Tick target = numberOf(tick, "'goto' takes the number of a tick") + 1;
    const Tick end = std::max(tape().length(), position() + (pending_ ? 1 : 0));
    if (hasTrace() && target > end) {
        throw Error(fmt::format("there is no tick {}: the last one is tick {}", tick, end - 1));
    }
    if (target > position()) {
        applyPendingInputs();
    }
    moveTo(target);
}

const DebugSession::Breakpoint* DebugSession::breakpointHere() const {
    const auto found = std::ranges::find_if(
        breakpoints_, [&](const Breakpoint& each) { return each.condition(row()); });
    return found == breakpoints_.end() ? nullptr : &*found;
}

void DebugSession::runOn(const std::function<bool()>& stopsHere, bool isEndless) {
    const Tick start = position();
    timeline_->runOn(stopsHere, isEndless);
    const Breakpoint* reached = position() > start ? breakpointHere() : nullptr;
    if (reached != nullptr) {
        say(fmt::format("breakpoint {}: {}", reached->number, reached->text));
    }
    showPlace();
    if (reached == nullptr && !isEndless && !timeline_->divergence() && !timeline_->error() &&
        position() >= tape().length()) {
        say("the trace ends here");
    }
}

void DebugSession::resume(const std::string& /*none*/) {
    const bool isEndless = !hasTrace() && !breakpoints_.empty();
    if (!hasTrace() && !isEndless && !pending_ && position() >= tape().length()) {
        throw Error("there is no trace and no breakpoint, so nothing would stop it",
                    "use 'step N' or 'run MILLISECONDS'");
    }
    applyPendingInputs();
    if (breakpoints_.empty()) {
        runOn({}, false);
        return;
    }
    const Tick limit = std::max(position(), tape().length()) + kSearchLength;
    runOn([&] { return breakpointHere() != nullptr || position() == limit; }, isEndless);
    if (position() == limit && breakpointHere() == nullptr) {
        say(fmt::format("no breakpoint held in {} with no input", counted(kSearchLength, "tick")));
    }
}

void DebugSession::runPaced(const std::string& milliseconds) {
    const std::chrono::milliseconds period(
        numberOf(milliseconds, "'run' takes the milliseconds from one tick to the next"));
    applyPendingInputs();
    auto due = std::chrono::steady_clock::now();
    const bool isEndless = !hasTrace() || position() >= tape().length();
    runOn(
        [&] {
            if (breakpointHere() != nullptr) {
                return true;
            }
            say(tickLine());
            // A tick that comes late is not made up for with a burst.
            due = std::max(due + period, std::chrono::steady_clock::now());
            sleepUntil(due, *options_.abort);
            return options_.abort->requested();
        },
        isEndless);
}

void DebugSession::addBreakpoint(const std::string& condition) {
    if (!condition.empty()) {
        Condition parsed = parseCondition(condition, frame());
        breakpoints_.push_back({++breakpointsMade_, condition, std::move(parsed)});
    }
    for (const Breakpoint& each : breakpoints_) {
        if (condition.empty() || each.number == breakpointsMade_) {
            say(fmt::format("breakpoint {} is at {}", each.number, each.text));
        }
    }
    if (breakpoints_.empty()) {
        say("there is no breakpoint");
    }
}

void DebugSession::deleteBreakpoint(const std::string& number) {
    const std::uint64_t wanted =
        number.empty() ? 0 : numberOf(number, "'delete' takes the number of a breakpoint");
    const std::size_t removed = std::erase_if(breakpoints_, [&](const Breakpoint& each) {
        return number.empty() || each.number == wanted;
    });
    if (removed == 0 && !number.empty()) {
        throw Error(fmt::format("there is no breakpoint {}", number), "'break' lists them");
    }
    say(fmt::format("removed {}", counted(removed, "breakpoint")));
}

}  // namespace retick
