// retick debug
#include <fmt/format.h>

#include <iostream>

#include "cli/command.h"
#include "cli/line_editor.h"
#include "cli/terminal.h"
#include "schedules/debug/session.h"
#include "traces/byte_source.h"

namespace retick {
namespace {

constexpr const char* kPrompt = "(retick) ";

/// False if the command was refused.
bool execute(DebugSession& session, std::string_view line) {
    try {
        session.execute(line);
        return true;
    } catch (const Error& error) {
        print(error.diagnostic().render(), stderr);
        return false;
    }
}

/// Each command is echoed, so that the output reads as a session does.
int runScript(DebugSession& session) {
    bool isRefused = false;
    for (std::string line; !session.wantsToQuit() && std::getline(std::cin, line);) {
        line.erase(line.find_last_not_of('\r') + 1);
        line.erase(0, line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
        print(kPrompt + printable(line) + "\n");
        isRefused = !execute(session, line) || isRefused;
        rearm();
        interruption().check();
    }
    interruption().check();
    return isRefused ? 2 : 0;
}

bool mayQuit(const DebugSession& session, LineEditor& editor) {
    const std::size_t unsaved = session.unsavedTicks();
    if (unsaved == 0) {
        return true;
    }
    const std::optional<std::string> answer = editor.read(
        fmt::format("{} set by hand and not saved. Quit anyway? [y/N] ", counted(unsaved, "tick")));
    if (!answer) {
        print("\n");
    }
    return answer ? answer->starts_with('y') || answer->starts_with('Y') : !rearm();
}

int converse(DebugSession& session) {
    LineEditor editor([&](std::string_view line) { return session.completions(line); });
    print("'help' lists the commands\n");
    while (true) {
        const std::optional<std::string> line = editor.read(kPrompt);
        if (line) {
            if (!line->empty()) {
                editor.remember(*line);
            }
            execute(session, *line);
        } else {
            print("\n");
        }
        if (rearm()) {
            continue;
        }
        interruption().check();
        if ((!line || session.wantsToQuit()) && mayQuit(session, editor)) {
            return 0;
        }
        session.stay();
    }
}

class DebugCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after({
            {"MODEL", "", "The model, or one of its trace files", &path_, true},
            {"--trace", "N", "Open trace N (default: the first one that fails)", &trace_},
        });
    }

    int run() override {
        const RunOptions run = model_.get();
        const ModelEntry entry = findModel(path_, run);
        LoadedModel model(entry, run);
        DebugSession session(
            model, run, trace_, [](std::string_view text) { print(text); }, paletteFor(stdout));
        return isTerminal(stdin) ? converse(session) : runScript(session);
    }

private:
    std::string path_;
    std::optional<std::uint64_t> trace_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kDebugCommand{
    "debug", "Step through a trace, forwards and back, or drive a model by hand",
    "retick debug lamp.s --trace 1\n"
    "printf 'set ON\\nstep 3\\nsave\\n' | retick debug lamp.s",
    makeCommand<DebugCommand>};

}  // namespace retick
