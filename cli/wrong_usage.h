// The errors for words on the command line that mean nothing, each with what was likely meant.
#pragma once

#include <string>
#include <vector>

#include "core/diagnostic.h"

namespace retick {

Error unknownCommand(const std::string& word, const std::vector<std::string>& commands);
Error unexpectedArgument(std::string_view command, const std::string& word,
                         const std::vector<std::string>& options);
std::string seeHelp(std::string_view command);

}  // namespace retick
