#include <fmt/format.h>

#include <algorithm>

#include "cli/command.h"

namespace retick {
namespace {

struct ValueTexts {
    std::vector<std::string> operator()(const bool* flag) const {
        return std::vector<std::string>(*flag ? 1 : 0);
    }
    std::vector<std::string> operator()(const std::string* text) const {
        return std::vector(text->empty() ? 0 : 1, *text);
    }
    std::vector<std::string> operator()(const std::vector<std::string>* texts) const {
        return *texts;
    }
    template <typename Number>
    std::vector<std::string> operator()(const std::optional<Number>* number) const {
        return std::vector(*number ? 1 : 0, fmt::format("{}", number->value_or(0)));
    }
};

}  // namespace

std::vector<std::string> commandLine(const std::string& name, const std::vector<Option>& options,
                                     const std::vector<Option>& leftOut) {
    std::vector<std::string> words{name};
    std::vector<std::string> arguments{"--"};
    for (const Option& option : options) {
        if (std::any_of(leftOut.begin(), leftOut.end(),
                        [&](const Option& other) { return other.target == option.target; })) {
            continue;
        }
        const std::string longName = option.names.substr(option.names.find(',') + 1);
        for (const std::string& value : std::visit(ValueTexts(), option.target)) {
            if (longName[0] != '-') {
                arguments.push_back(value);
            } else {
                words.push_back(option.valueName.empty() ? longName
                                                         : fmt::format("{}={}", longName, value));
            }
        }
    }
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
}

}  // namespace retick
