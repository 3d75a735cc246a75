// A child process that is talked to in lines.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "components/process/process.h"

namespace retick {

/// Without the blanks at either end.
constexpr std::string_view trimBlanks(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r");
    return first == std::string_view::npos
               ? text.substr(text.size())
               : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

class Child {
public:
    Child(const Command& command, Seconds timeout, const Abort& abort);

    Process& process() { return process_; }
    Seconds timeout() const { return timeout_; }

    /// Starts the time-out anew, from the next wait on. `owed` counts the unanswered requests.
    void expectAnswer(std::size_t owed = 1) {
        deadline_.reset();
        isTrickling_ = isTrickling_ && owed <= owed_;
        owed_ = owed;
    }
    /// The next line without its break, valid until the next call. Throws Error if none comes.
    std::string_view readLine(std::string_view awaited = "answered");
    /// The same, but nothing at the end of its output or of the time-out.
    std::optional<std::string_view> tryLine();
    /// Waits for the exit within what is left of the time-out.
    std::optional<Exit> waitForExit();
    void setTimeout(Seconds timeout) { timeout_ = timeout; }

    /// For a child that refuses an input by logging `mark` and carrying on. Its input is then
    /// closed, so that the wait for the missing answer ends at once.
    void watchLogFor(std::string_view mark) { refusalMark_ = mark; }
    /// The line of the log that holds that mark, if any.
    std::string refusal();

    /// Keeps a line that is no answer.
    void log(std::string_view line);
    /// "'PROGRAM' " and the complaint.
    Error fault(std::string_view complaint, std::string help = {}) const;
    /// The same for a line that it wrote, shown around `offset`.
    Error fault(std::string_view complaint, std::string_view line, std::size_t offset,
                std::string help = {}) const;
    /// For a line on which a reader threw `error`.
    Error garbage(const Error& error, std::string_view line) const;

private:
    bool receiveMore();
    Deadline deadline();
    Error silence(std::string_view awaited);

    Process process_;
    std::string name_;
    Seconds timeout_;
    std::optional<Deadline> deadline_;
    bool hasTimedOut_ = false;
    std::size_t owed_ = 0;
    /// Whether the last read since the requests were sent brought only a little.
    bool isTrickling_ = false;
    std::string refusalMark_;
    /// The part of the process's output that has not been handed out.
    std::string_view unread_;
    std::string_view lastLine_;
    /// A copy of `lastLine_` from before the output moved.
    std::string keptLine_;
};

}  // namespace retick
