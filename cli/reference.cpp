#include "cli/reference.h"

#include <sstream>

#include "cli/command.h"

namespace retick {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

}  // namespace

std::vector<CommandReference> commandReferences() {
    std::vector<CommandReference> commands;
    for (const CommandKind* kind : commandKinds()) {
        CommandReference command{kind->name, kind->summary, split(kind->example, '\n'), {}};
        for (const Option& option : kind->make()->options()) {
            command.options.push_back(
                {split(option.names, ','), option.valueName, option.help, option.isRequired,
                 std::holds_alternative<std::vector<std::string>*>(option.target)});
        }
        command.options.push_back(
            {{"-v", "--verbose"}, {}, "Say what is being done, on standard error"});
        command.options.push_back({{"-h", "--help"}, {}, "Show the options"});
        commands.push_back(std::move(command));
    }
    return commands;
}

}  // namespace retick
