// Opens a session, and finds the command of a line.
#include "schedules/debug/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "schedules/debug/typed_inputs.h"

namespace retick {
namespace {

constexpr std::string_view kBlanks = " \t\r";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string_view firstWord(std::string_view line) {
    return line.substr(0, line.find_first_of(kBlanks));
}

bool hasFault(const Timeline& timeline) {
    return timeline.divergence() || timeline.error();
}

}  // namespace

std::span<const DebugSession::Command> DebugSession::commands() {
    using Self = DebugSession;
    // clang-format off
    static constexpr Command kCommands[] = {
        {"step", "s", "[N]", "run the next tick, or the next N", Takes::Other, &Self::step},
        {"back", "b", "[N]", "take back the last tick, or the last N", Takes::Other, &Self::back},
        {"goto", "g", "TICK", "make that tick the last one run", Takes::Other, &Self::goTo},
        {"continue", "c", "", "run to the next divergence or breakpoint",
         Takes::Nothing, &Self::resume},
        {"run", "r", "MILLISECONDS", "the same, a tick in so much time, until Ctrl-C",
         Takes::Other, &Self::runPaced},
        {"break", "", "[CONDITION]", "stop where, say, GLOW > 2 and not ON; alone, list them",
         Takes::Signals, &Self::addBreakpoint},
        {"delete", "", "[N]", "remove breakpoint N, or all", Takes::Other, &Self::deleteBreakpoint},
        {"set", "", "[INPUT...]", "give all inputs of the next step, such as: set A N(3)",
         Takes::Inputs, &Self::set},
        {"change", "", "INPUT...", "give some, and keep the others, such as: change !A N(3)",
         Takes::Inputs, &Self::change},
        {"unset", "", "", "drop all inputs that were set by hand", Takes::Nothing, &Self::unset},
        {"print", "p", "[NAME]", "show one signal, or all", Takes::Signals, &Self::print},
        {"why", "w", "[NAME]", "show why a signal is present or absent; for native code, in gdb",
         Takes::Signals, &Self::why},
        {"save", "", "[FILE]", "append the ticks run so far as a new trace",
         Takes::Other, &Self::save},
        {"help", "h", "[COMMAND]", "show this", Takes::Commands, &Self::help},
        {"quit", "q", "", "leave the debugger", Takes::Nothing, &Self::quit},
    };
    // clang-format on
    return kCommands;
}

const DebugSession::Command& DebugSession::findCommand(std::string_view word) {
    std::vector<std::string> names;
    for (const Command& command : commands()) {
        if (word == command.name || word == command.shortName) {
            return command;
        }
        names.emplace_back(command.name);
    }
    const std::string near = suggest(word, names);
    throw Error(fmt::format("there is no command '{}'", word),
                near.empty() ? "'help' lists the commands" : near);
}

DebugSession::DebugSession(LoadedModel& model, const RunOptions& options,
                           std::optional<std::size_t> trace, Output output, Palette palette)
    : model_(model), options_(options), output_(std::move(output)), palette_(palette) {
    open(trace);
    options_.abort->check();
    const std::string& implementation = model_.schedule().implementations[implementation_].name;
    const std::string name =
        model_.entry().path + (implementation.empty() ? "" : fmt::format(" [{}]", implementation));
    if (timeline_->tracesSeen() == 0) {
        say(fmt::format("{} has no trace: 'set' its inputs, 'step', and 'save'", name));
    } else {
        say(fmt::format("{}, trace {} of {}: {}{}", name, timeline_->tracesSeen() - 1,
                        timeline_->traceFile(), counted(tape().traceLength(), "tick"),
                        hasFault(*timeline_) ? "" : ", and none diverges"));
    }
    if (!hasFault(*timeline_)) {
        timeline_->seek(0);
    }
    showPlace();
}

void DebugSession::openFile(const std::string& file) {
    // The old chain goes first, as a fixture may not be able to run twice at once.
    timeline_.reset();
    timeline_ = std::make_unique<Timeline>(model_, implementation_, file);
}

void DebugSession::open(std::optional<std::size_t> trace) {
    const ModelEntry& entry = model_.entry();
    const std::vector<std::size_t> implementations = entry.implementations(options_);
    std::vector<std::string> files;
    for (const TraceFile& file : entry.traceFiles) {
        // --trace-file may name the file that `save` is to make.
        if (std::error_code ignored; trace || std::filesystem::exists(file.path, ignored)) {
            files.push_back(file.path);
        }
    }
    // Where nothing fails, the first trace that there is.
    std::string first;
    std::size_t mostTraces = 0;
    for (const std::size_t implementation : implementations) {
        implementation_ = implementation;
        for (const std::string& file : files) {
            openFile(file);
            for (bool isOpen = timeline_->openTrace(trace.value_or(0)); isOpen;
                 isOpen = !trace && timeline_->openTrace(0)) {
                first = first.empty() ? file : first;
                timeline_->runOn();
                options_.abort->check();
                if (hasFault(*timeline_) || (trace && files.size() * implementations.size() == 1)) {
                    return;
                }
            }
            mostTraces = std::max(mostTraces, timeline_->tracesSeen());
        }
    }
    implementation_ = implementations[0];
    if (first.empty() && trace) {
        throw Error(fmt::format("there is no trace {}: {} has {}", *trace,
                                files.size() == 1 ? files[0] : entry.path,
                                counted(mostTraces, "trace")));
    }
    openFile(first);
    if (!first.empty()) {
        timeline_->openTrace(trace.value_or(0));
    }
}

void DebugSession::execute(std::string_view line) {
    line = trimmed(line);
    if (line.empty() || line.starts_with('#')) {
        return;
    }
    const Command& command = findCommand(firstWord(line));
    const std::string arguments(trimmed(line.substr(firstWord(line).size())));
    if (command.takes == Takes::Nothing && !arguments.empty()) {
        throw Error(fmt::format("'{}' takes nothing behind it", command.name));
    }
    (this->*command.run)(arguments);
}

void DebugSession::help(const std::string& command) {
    const Command* only = command.empty() ? nullptr : &findCommand(command);
    for (const Command& each : commands()) {
        if (only == nullptr || only == &each) {
            say(fmt::format("  {:<2}{:<19}{}", each.shortName,
                            fmt::format("{} {}", each.name, each.arguments), each.help));
        }
    }
}

std::vector<std::string> DebugSession::completions(std::string_view line) const {
    const std::string_view word = line.substr(line.find_last_of(" \t(!") + 1);
    const std::string_view name = firstWord(trimmed(line.substr(0, line.size() - word.size())));
    const auto command = std::ranges::find_if(commands(), [&](const Command& each) {
        return each.name == name || each.shortName == name;
    });
    const Takes takes = name.empty()                  ? Takes::Commands
                        : command == commands().end() ? Takes::Nothing
                                                      : command->takes;
    std::vector<std::string> words;
    if (takes == Takes::Commands) {
        for (const Command& each : commands()) {
            words.emplace_back(each.name);
        }
    } else if (takes == Takes::Inputs) {
        words = inputNames(frame());
    } else if (takes == Takes::Signals) {
        words = command->name == "break" ? signalNames(frame()) : explainedNames();
    }
    std::erase_if(words, [&](const std::string& each) {
        return !each.starts_with(word) || each != printable(each);
    });
    std::sort(words.begin(), words.end());
    words.erase(std::unique(words.begin(), words.end()), words.end());
    return words;
}

}  // namespace retick
