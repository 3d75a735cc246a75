// The frame of every HTML page: one file that loads nothing else.
#pragma once

#include <string>
#include <string_view>

namespace retick {

/// Users' text as it may stand in an element or an attribute.
std::string htmlText(std::string_view text);

/// `title` is text, and `body` is markup.
std::string htmlPage(std::string_view title, std::string_view body);

}  // namespace retick
