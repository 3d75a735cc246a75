// Reads Java's `.properties` files.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace retick {

/// Every text is valid. Of two lines with one key, the later counts.
std::map<std::string, std::string> parseProperties(std::string_view text);

}  // namespace retick
