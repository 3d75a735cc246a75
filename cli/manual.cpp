// `retick manual`: the manual page, in the macros of man(7).
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/reference.h"
#include "cli/terminal.h"

namespace retick {
namespace {

constexpr std::string_view kHead = R"(.TH RETICK 1 "" retick "User Commands"
.nh
.ad l
.SH NAME
retick \- trace record/replay regression tests for synchronous simulators
.SH SYNOPSIS
.B retick
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
A trace holds the inputs and the outputs of each tick of a model.
.B retick record
writes one beside the model, and
.B retick check
replays its inputs and reports the first tick whose outputs differ.
The model's extension picks the simulator, unless a schedule says otherwise.
.SH COMMANDS
)";

constexpr std::string_view kTail = R"(.SH EXIT STATUS
.TP
.B 0
The work was done, and no case failed.
.TP
.B 1
A tick diverged, or a mutation score is too low.
.TP
.B 2
Wrong usage, or no verdict could be reached: a bad file, a failed build, a crash or a time-out.
.SH ENVIRONMENT
.TP
.BR CC ", " CXX
The compilers for models in C and C++.
.TP
.B NO_COLOR
Turns colours off.
.TP
.B RETICK_CACHE_MB
Bounds the size of the build cache.
.TP
.B TMPDIR
Holds the models' temporary workspaces.
.SH FILES
.TP
.I retick.json
The schedule of its folder and the folders below.
.TP
.I $XDG_CACHE_HOME/retick
The build cache; by default in
.IR \(ti/.cache .
.SH SEE ALSO
The guides and examples in
.I share/doc/retick
of the installation.
)";

/// A line of text that roff takes as it stands, and that can be copied into a shell.
std::string plain(std::string_view text) {
    std::string escaped = text.starts_with('.') ? "\\&" : "";
    for (const char byte : text) {
        escaped += byte == '\\'   ? "\\e"
                   : byte == '-'  ? "\\-"
                   : byte == '\'' ? "\\(aq"
                                  : std::string(1, byte);
    }
    return escaped;
}

std::string section(const CommandReference& command) {
    std::string usage;
    std::string options;
    for (const OptionReference& option : command.options) {
        const std::string names = plain(fmt::format("{}", fmt::join(option.names, ", ")));
        if (option.isArgument()) {
            const std::string argument = names + (option.isRepeated ? "..." : "");
            usage += option.isRequired ? " " + argument : " [" + argument + "]";
        }
        const std::string value =
            option.valueName.empty() ? "" : fmt::format(" \\fI{}\\fR", plain(option.valueName));
        options += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", names, value, plain(option.help));
    }
    std::string text = fmt::format(".SS retick {} [OPTIONS]{}\n{}.\n{}.PP\nExample:\n.RS\n.EX\n",
                                   command.name, usage, plain(command.summary), options);
    for (const std::string& example : command.examples) {
        text += plain(example) + "\n";
    }
    return text + ".EE\n.RE\n";
}

class ManualCommand : public CliCommand {
public:
    std::vector<Option> options() override { return {}; }

    int run() override {
        std::string page(kHead);
        for (const CommandReference& command : commandReferences()) {
            page += section(command);
        }
        print(page.append(kTail));
        return 0;
    }
};

}  // namespace

extern const CommandKind kManualCommand{"manual", "Print the manual page",
                                        "retick manual | man -l -", makeCommand<ManualCommand>};

}  // namespace retick
