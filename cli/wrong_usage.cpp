#include "cli/wrong_usage.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "components/links/rules.h"
#include "components/simulator.h"
#include "schedules/results/failure_text.h"

namespace retick {
namespace {

bool isKeyOfLink(const std::string& name) {
    const auto isAmong = [&](const std::vector<std::string>& keys) {
        return std::ranges::find(keys, name) != keys.end();
    };
    return isAmong(Rules::validationKeys()) ||
           std::ranges::any_of(simulatorKinds(),
                               [&](const SimulatorKind& kind) { return isAmong(kind.keys); });
}

}  // namespace

Error unknownCommand(const std::string& word, const std::vector<std::string>& commands) {
    std::string help = suggest(word, commands);
    if (word == "validate" || word == "replay" || word == "test" || word == "run") {
        help = "did you mean 'check'?";
    } else if (std::error_code ignored; std::filesystem::exists(word, ignored)) {
        help = fmt::format("a command comes first, as in `retick check {}`", shellCommand({word}));
    }
    return Error(fmt::format("there is no command '{}'", word),
                 help.empty() ? "see 'retick --help'" : help);
}

Error unexpectedArgument(std::string_view command, const std::string& word,
                         const std::vector<std::string>& options) {
    if (!word.starts_with('-')) {
        return Error(fmt::format("'{}' is one argument too many", word), seeHelp(command));
    }
    const std::string option = word.substr(0, word.find('='));
    std::string key = option.substr(std::min(option.find_first_not_of('-'), option.size()));
    std::ranges::replace(key, '-', '_');
    const std::string help =
        isKeyOfLink(key)
            ? fmt::format(R"("{}" is a key in the schedule, which 'retick init' writes)", key)
            : suggest(option, options);
    return Error(fmt::format("{} has no option '{}'", command, option),
                 help.empty() ? seeHelp(command) : help);
}

std::string seeHelp(std::string_view command) {
    return fmt::format("see 'retick {} --help'", command);
}

}  // namespace retick
