#include <fmt/format.h>

#include <utility>

#include "cli/command.h"
#include "cli/terminal.h"

namespace retick {
namespace {

/// Takes quotes and backslashes as a shell does, and expands nothing.
std::vector<std::string> splitCommand(std::string_view text) {
    std::vector<std::string> words;
    bool isInWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
            isInWord = false;
            continue;
        }
        if (!std::exchange(isInWord, true)) {
            words.emplace_back();
        }
        const char next = at + 1 < text.size() ? text[at + 1] : '\0';
        if (c == '\\' && next != '\0' &&
            (quote == 0 || (quote == '"' && (next == '"' || next == '\\' || next == '$')))) {
            words.back() += text[++at];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else if (quote == 0 && std::string_view("|&;<>").find(c) != std::string_view::npos) {
            throw Error(fmt::format("--exec is run by no shell, so '{}' would have no effect", c),
                        R"(quote it, or name a shell: --exec 'sh -c "COMMAND \"$0\"" {model}')");
        } else {
            words.back() += c;
        }
    }
    if (quote != 0 || words.empty()) {
        throw Error(quote != 0 ? "a quote in --exec is not closed" : "--exec names no command");
    }
    return words;
}

}  // namespace

std::vector<Option> ModelOptions::after(std::vector<Option> own) {
    own.insert(
        own.end(),
        {
            {"--schedule", "FILE", "Use this schedule in the place of each retick.json",
             &options_.schedule},
            {"--trace-file", "FILE", "Use this trace file in the place of the model's own",
             &options_.traceFile},
            {"--implementation", "NAME", "Run only this one of the schedule's implementations",
             &options_.implementation},
            {"--timeout", "SECONDS", "How long one tick may take (default 10)", &options_.timeout},
            {"--ext", "EXT", "The models' extension, for use without a schedule",
             &options_.extension},
            {"--exec", "COMMAND", "The command that simulates {model}, for use without a schedule",
             &command_},
        });
    return own;
}

RunOptions ModelOptions::get() const {
    constexpr double kLongestTimeout = 1e8;
    RunOptions options = options_;
    if (options.timeout && !(*options.timeout > 0 && *options.timeout <= kLongestTimeout)) {
        throw Error("--timeout takes a number of seconds above 0, up to 1e8");
    }
    if (!command_.empty()) {
        options.command = splitCommand(command_);
    }
    if (!options.extension.empty()) {
        options.extension =
            "." + options.extension.substr(std::min(options.extension.find_first_not_of("*."),
                                                    options.extension.size()));
    }
    catchSignals();
    options.abort = &interruption();
    return options;
}

}  // namespace retick
