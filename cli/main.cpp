// Parses the command line and runs one command.
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "cli/command.h"
#include "cli/terminal.h"
#include "cli/wrong_usage.h"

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

/// CLI11's own messages count arguments in its own terms.
Error usageError(const CommandKind& kind, const CLI::App& app, const CLI::ParseError& error) {
    std::string message = error.what();
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) {
        const std::string& name = names.emplace_back(option->get_name());
        if (message.starts_with(name + ": ")) {
            message = option->count() > 1
                          ? name + " is given more than once"
                          : fmt::format("{} needs its {}", name, option->get_type_name());
        }
    }
    const std::vector<std::string> left = app.remaining();
    return left.empty() ? Error(message, seeHelp(kind.name))
                        : unexpectedArgument(kind.name, left[0], names);
}

/// False if it has only printed the help.
bool parse(const CommandKind& kind, CliCommand& command, std::vector<std::string> arguments) {
    CLI::App app(kind.summary, std::string("retick ") + kind.name);
    app.footer(exampleText(kind.example));
    app.set_help_flag("-h,--help", "Show the options");
    app.get_formatter()->label("Positionals", "Arguments");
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
        throw usageError(kind, app, error);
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
           exampleText("retick record lamp.s --random 100\nretick check") + "\n";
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
    throw unknownCommand(name, names);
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
