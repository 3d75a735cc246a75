// A debugging session: takes the user's commands a line at a time, and answers in text.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "schedules/debug/condition.h"
#include "schedules/debug/timeline.h"
#include "schedules/results/failure_text.h"

namespace retick {

class DebugSession {
public:
    /// Its text is safe to print on a terminal.
    using Output = std::function<void(std::string_view)>;

    /// Opens at the first fault of that trace, or else of the model's first trace that has one.
    /// The model and the options outlive it. Throws Error.
    DebugSession(LoadedModel& model, const RunOptions& options, std::optional<std::size_t> trace,
                 Output output, Palette palette = {});

    /// A command that is refused throws Error, and changes nothing.
    void execute(std::string_view line);
    /// The words that the last one of `line` may become.
    std::vector<std::string> completions(std::string_view line) const;

    bool wantsToQuit() const { return wantsToQuit_; }
    void stay() { wantsToQuit_ = false; }
    /// How many ticks have inputs that were set by hand and are in no file.
    std::size_t unsavedTicks() const;

private:
    enum class Takes : std::uint8_t { Nothing, Other, Inputs, Signals, Commands };
    struct Command {
        std::string_view name;
        std::string_view shortName;
        std::string_view arguments;
        std::string_view help;
        Takes takes;
        void (DebugSession::*run)(const std::string& arguments);
    };
    struct Breakpoint {
        std::size_t number;
        std::string text;
        Condition condition;
    };

    static std::span<const Command> commands();
    static const Command& findCommand(std::string_view word);

    // session.cpp
    void open(std::optional<std::size_t> trace);
    void openFile(const std::string& file);
    void help(const std::string& command);
    void quit(const std::string& /*none*/) { wantsToQuit_ = true; }

    // moving.cpp
    void step(const std::string& count);
    void back(const std::string& count);
    void goTo(const std::string& tick);
    void resume(const std::string& /*none*/);
    void runPaced(const std::string& milliseconds);
    void addBreakpoint(const std::string& condition);
    void deleteBreakpoint(const std::string& number);
    void moveTo(Tick position);
    void runOn(const std::function<bool()>& stopsHere, bool isEndless);
    const Breakpoint* breakpointHere() const;

    // recording.cpp
    void set(const std::string& inputs);
    void change(const std::string& inputs);
    void unset(const std::string& /*none*/);
    void save(const std::string& arguments);
    void applyPendingInputs();
    std::string defaultSaveFile() const;

    // showing.cpp
    void print(const std::string& name);
    void why(const std::string& name);
    void showPlace();
    void showChange();
    void showGdbCommand(Tick tick);
    std::string tickLine() const;
    std::string signalLine(const Signal& signal) const;
    std::vector<std::string> explainedNames() const;

    void say(std::string_view line) const { output_(printable(line) + "\n"); }
    Frame& frame() const { return timeline_->frame(); }
    Tape& tape() const { return timeline_->tape(); }
    Tick position() const { return timeline_->position(); }
    /// The row of the tick that ran last, or of the nothing before tick 0.
    Row row() const { return frame().rowOf(position()) - 1; }
    bool hasTrace() const { return tape().traceLength() > 0; }

    LoadedModel& model_;
    const RunOptions& options_;
    Output output_;
    Palette palette_;
    std::size_t implementation_ = 0;
    std::unique_ptr<Timeline> timeline_;

    /// What `set` has given for the next step.
    std::optional<TickInputs> pending_;
    std::map<Tick, TickInputs> savedEdits_;
    std::vector<Breakpoint> breakpoints_;
    std::size_t breakpointsMade_ = 0;
    bool wantsToQuit_ = false;
};

}  // namespace retick
