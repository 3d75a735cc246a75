// `retick completion`: a script that teaches a shell the commands and their options.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/reference.h"
#include "cli/terminal.h"

namespace retick {
namespace {

using Commands = std::vector<CommandReference>;

std::string withBackslashes(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char byte : text) {
        escaped.append(special.find(byte) == std::string_view::npos ? 0 : 1, '\\') += byte;
    }
    return escaped;
}

std::string bashScript(const Commands& commands) {
    std::vector<std::string> names;
    std::string cases;
    for (const CommandReference& command : commands) {
        std::vector<std::string> options;
        std::vector<std::string> withoutPath;
        for (const OptionReference& option : command.options) {
            if (!option.isArgument()) {
                options.insert(options.end(), option.names.begin(), option.names.end());
            }
            if (!option.isArgument() && !option.valueName.empty() && !option.takesPath()) {
                withoutPath.insert(withoutPath.end(), option.names.begin(), option.names.end());
            }
        }
        names.push_back(command.name);
        cases +=
            fmt::format("        {})\n            options='{}'\n            without_path='{}' ;;\n",
                        command.name, fmt::join(options, " "), fmt::join(withoutPath, " "));
    }
    return fmt::format(R"(_retick() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} options='' without_path=''
    case ${{COMP_WORDS[1]}} in
{}    esac
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -W '{} --help --version' -- "$word")
    elif [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    elif [[ " $without_path " != *" ${{COMP_WORDS[COMP_CWORD - 1]}} "* ]]; then
        compopt -o default
    fi
}}
complete -F _retick retick
)",
                       cases, fmt::join(names, " "));
}

std::string zshScript(const Commands& commands) {
    std::string names;
    std::string cases;
    for (const CommandReference& command : commands) {
        names += fmt::format("        {}\n", shellCommand({command.name + ":" + command.summary}));
        cases += fmt::format("        {}) _arguments", command.name);
        for (const OptionReference& option : command.options) {
            const std::string value =
                option.valueName.empty()
                    ? ""
                    : fmt::format(":{}:{}", withBackslashes(option.valueName, ":"),
                                  option.takesPath() ? "_files" : " ");
            for (const std::string& name :
                 option.isArgument() ? std::vector<std::string>() : option.names) {
                cases += " \\\n            " +
                         shellCommand({fmt::format("{}{}[{}]{}", option.isRepeated ? "*" : "", name,
                                                   withBackslashes(option.help, "[]\\"), value)});
            }
        }
        cases += " \\\n            '*:file:_files' ;;\n";
    }
    return fmt::format(R"(#compdef retick
_retick() {{
    local -a known=(
{}    )
    if ((CURRENT == 2)); then
        _describe command known
        return
    fi
    shift words
    ((CURRENT--))
    case $words[1] in
{}    esac
}}
if [[ $funcstack[1] == _retick ]]; then _retick "$@"; else compdef _retick retick; fi
)",
                       names, cases);
}

std::string fishScript(const Commands& commands) {
    std::string script;
    for (const CommandReference& command : commands) {
        script += fmt::format("complete -c retick -f -n __fish_use_subcommand -a {} -d '{}'\n",
                              command.name, withBackslashes(command.summary, "'\\"));
        for (const OptionReference& option : command.options) {
            if (option.isArgument()) {
                continue;
            }
            script +=
                fmt::format("complete -c retick -n '__fish_seen_subcommand_from {}'", command.name);
            for (const std::string& name : option.names) {
                script +=
                    name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
            }
            script += fmt::format("{} -d '{}'\n",
                                  option.valueName.empty() ? ""
                                  : option.takesPath()     ? " -r"
                                                           : " -x",
                                  withBackslashes(option.help, "'\\"));
        }
    }
    return script;
}

class CompletionCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return {{"SHELL", {}, "bash, zsh or fish", &shell_, true}};
    }

    int run() override {
        const auto script = shell_ == "bash"   ? bashScript
                            : shell_ == "zsh"  ? zshScript
                            : shell_ == "fish" ? fishScript
                                               : nullptr;
        if (script == nullptr) {
            throw Error(fmt::format("there is no completion for '{}'", shell_),
                        "the shells are bash, zsh and fish");
        }
        print(script(commandReferences()));
        return 0;
    }

private:
    std::string shell_;
};

}  // namespace

extern const CommandKind kCompletionCommand{"completion", "Print a shell's completion script",
                                            "source <(retick completion bash)",
                                            makeCommand<CompletionCommand>};

}  // namespace retick
