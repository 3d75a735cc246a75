// The syntax is that of java.util.Properties.load. A `\u` escape beyond ASCII stays as written.
#include "schedules/kieler/properties.h"

#include <algorithm>
#include <charconv>

namespace retick {
namespace {

constexpr std::string_view kBlanks = " \t\f";

void skip(std::string_view& text, std::string_view bytes) {
    text.remove_prefix(std::min(text.find_first_not_of(bytes), text.size()));
}

/// Takes the text up to the end of the line or to one of `stops`, and undoes its escapes.
std::string takeUpTo(std::string_view& text, std::string_view stops) {
    constexpr std::string_view kLetters = "tnrf";
    constexpr std::string_view kControls = "\t\n\r\f";
    std::string taken;
    while (!text.empty() && text[0] != '\n' && text[0] != '\r' &&
           stops.find(text[0]) == std::string_view::npos) {
        unsigned code = 0;
        if (text[0] != '\\' || text.size() == 1) {
            taken += text[0];
            text.remove_prefix(1);
        } else if (text[1] == '\n' || text[1] == '\r') {
            text.remove_prefix(text.starts_with("\\\r\n") ? 3 : 2);
            skip(text, kBlanks);
        } else if (text[1] == 'u' && text.size() >= 6 &&
                   std::from_chars(&text[2], &text[2] + 4, code, 16).ptr == &text[2] + 4) {
            taken += code < 0x80 ? std::string(1, static_cast<char>(code))
                                 : std::string(text.substr(0, 6));
            text.remove_prefix(6);
        } else {
            const std::size_t control = kLetters.find(text[1]);
            taken += control == std::string_view::npos ? text[1] : kControls[control];
            text.remove_prefix(2);
        }
    }
    return taken;
}

}  // namespace

std::map<std::string, std::string> parseProperties(std::string_view text) {
    std::map<std::string, std::string> properties;
    for (skip(text, " \t\f\r\n"); !text.empty(); skip(text, " \t\f\r\n")) {
        if (text[0] == '#' || text[0] == '!') {
            text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
            continue;
        }
        const std::string key = takeUpTo(text, "=: \t\f");
        skip(text, kBlanks);
        text.remove_prefix(text.starts_with('=') || text.starts_with(':') ? 1 : 0);
        skip(text, kBlanks);
        properties[key] = takeUpTo(text, "");
    }
    return properties;
}

}  // namespace retick
