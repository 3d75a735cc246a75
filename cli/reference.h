// The commands and their options in the form that the manual page and completion need.
#pragma once

#include <string>
#include <vector>

namespace retick {

struct OptionReference {
    /// "-j" and "--jobs", or one name in capitals for an argument without dashes.
    std::vector<std::string> names;
    /// Empty for a flag and for an argument.
    std::string valueName;
    std::string help;
    bool isRequired = false;
    bool isRepeated = false;

    bool isArgument() const { return !names.front().starts_with('-'); }
    bool takesPath() const {
        return valueName == "FILE" || valueName == "DIR" || valueName == "OTHER";
    }
};

struct CommandReference {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;
    std::vector<OptionReference> options;
};

std::vector<CommandReference> commandReferences();

}  // namespace retick
