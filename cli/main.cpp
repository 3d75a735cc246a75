// Parses the command line and runs one command.
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "cli/command.h"
#include "cli/terminal.h"

namespace retick {
namespace {

template <typename Number>
Number parseNumber(const std::string& option, const std::string& text) {
    Number number{};
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number) != std::from_chars_result{end, {}}) {
        throw Error(fmt::format("{} takes a {}number from 0 on, not '{}'", option,
                                std::is_integral_v<Number> ? "whole " : "", text));
    }
    return number;
}

struct OptionAdder {
    CLI::App& app;
    const Option& option;

    CLI::Option* operator()(bool* flag) const {
        return app.add_flag(option.names, *flag, option.help);
    }
    CLI::Option* operator()(std::string* text) const {
        // An empty text is mostly a shell variable that was not set, and must not mean "not given".
        return app.add_option_function<std::string>(
            option.names,
            [text, names = option.names](const std::string& given) {
                *text = given.empty() ? throw Error(names + " is empty") : given;
            },
            option.help);
    }
    CLI::Option* operator()(std::vector<std::string>* texts) const {
        return app.add_option(option.names, *texts, option.help)
            ->allow_extra_args(option.names[0] != '-');
    }
    template <typename Number>
    CLI::Option* operator()(std::optional<Number>* number) const {
        return app.add_option_function<std::string>(
            option.names,
            [number, names = option.names](const std::string& text) {
                *number = parseNumber<Number>(names, text);
            },
            option.help);
    }
};

std::string exampleText(std::string_view lines) {
    std::string text = "Example:\n  ";
    for (const char c : lines) {
        text += c == '\n' ? "\n  " : std::string(1, c);
    }
    return text;
}

/// False if it has only printed the help.
bool parse(const CommandKind& kind, CliCommand& command, std::vector<std::string> arguments) {
    CLI::App app(kind.summary, std::string("retick ") + kind.name);
    app.footer(exampleText(kind.example));
    for (const Option& option : command.options()) {
        std::visit(OptionAdder{app, option}, option.target)
            ->type_name(option.valueName)
            ->required(option.isRequired);
    }
    app.add_flag_callback(
        "-v,--verbose",
        [] {
            spdlog::set_default_logger(spdlog::stderr_logger_mt("retick"));
            spdlog::set_level(spdlog::level::debug);
        },
        "Say what is being done, on standard error");
    try {
        std::reverse(arguments.begin(), arguments.end());
        app.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return false;
    } catch (const CLI::ParseError& error) {
        std::vector<std::string> names;
        for (const CLI::Option* option : app.get_options()) {
            names.push_back(option->get_name());
        }
        const std::vector<std::string> unknown = app.remaining();
        const std::string near = unknown.empty() ? "" : suggest(unknown[0], names);
        throw Error(error.what(),
                    near.empty() ? fmt::format("see 'retick {} --help'", kind.name) : near);
    }
    return true;
}

std::string overview() {
    std::string text =
        "Record traces of a synchronous model, and find the first tick that diverges from them.\n"
        "Usage: retick COMMAND [OPTIONS]\n\nCommands:\n";
    for (const CommandKind* kind : commandKinds()) {
        text += fmt::format("  {:<12}{}\n", kind->name, kind->summary);
    }
    return text +
           "\n'retick COMMAND --help' shows its options; 'retick --version' shows the "
           "version.\n\n" +
           exampleText("retick record lamp.s --random 100\nretick check\n");
}

int run(std::vector<std::string> arguments) {
    if (arguments.size() > 1 && (arguments[0] == "-v" || arguments[0] == "--verbose")) {
        std::swap(arguments[0], arguments[1]);
    } else if (arguments.size() == 2 && arguments[0] == "help") {
        arguments = {arguments[1], "--help"};
    }
    if (arguments.empty()) {
        print(overview(), stderr);
        return 2;
    }
    const std::string name = arguments[0];
    if (name == "--version" || name == "--help" || name == "-h" || name == "help") {
        print(name == "--version" ? "retick " RETICK_VERSION "\n" : overview());
        return 0;
    }
    std::vector<std::string> names;
    for (const CommandKind* kind : commandKinds()) {
        if (name == names.emplace_back(kind->name)) {
            const std::unique_ptr<CliCommand> command = kind->make();
            return parse(*kind, *command, {arguments.begin() + 1, arguments.end()}) ? command->run()
                                                                                    : 0;
        }
    }
    const std::string near = suggest(name, names);
    throw Error(fmt::format("there is no command '{}'", name),
                near.empty() ? "see 'retick --help'" : near);
}

/// Each case that runs a child takes about ten, so the usual 1,024 are too few for many cores.
void allowMoreDescriptors() {
    constexpr rlim_t kEnough = 16384;
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < kEnough) {
        limit.rlim_cur = std::min(limit.rlim_max, kEnough);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

}  // namespace
}  // namespace retick

int main(int argc, char** argv) {
    // A closed pipe or a file size limit is then a failed write, which is reported.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    retick::allowMoreDescriptors();
    try {
        return retick::run({argv + 1, argv + argc});
    } catch (...) {
        std::fputs(retick::currentDiagnostic().render().c_str(), stderr);
        return 2;
    }
}
