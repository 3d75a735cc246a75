// JSON for small things, for files that need not include the JSON library.
#pragma once

#include <string>
#include <vector>

namespace retick {

/// In quotes. Bytes that are not UTF-8 become the replacement character.
std::string jsonText(const std::string& text);
/// As a list on one line.
std::string jsonText(const std::vector<std::string>& texts);

}  // namespace retick
