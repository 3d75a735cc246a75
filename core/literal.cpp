// Values as text.
#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "core/value.h"

namespace retick {
namespace {

template <typename Number>
std::string_view shortest(std::span<char> buffer, Number number) {
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr};
}

void appendReal(std::string& out, double number, bool isSingle) {
    if (std::isnan(number)) {
        out += "nan";
        return;
    }
    char buffer[32];
    std::string_view text;
    if (isSingle) {
        // It is read back through a double, and rounding twice can miss.
        text = shortest(buffer, static_cast<float>(number));
        double read = 0;
        std::from_chars(text.data(), text.data() + text.size(), read);
        isSingle = static_cast<float>(read) == static_cast<float>(number);
    }
    if (!isSingle) {
        text = shortest(buffer, number);
    }
    out += text;
    if (text.find_first_of(".ei") == std::string_view::npos) {
        out += ".0";
    }
}

void appendString(std::string& out, std::string_view text) {
    constexpr std::string_view kEscaped = "\"\\\n\r\t";
    constexpr std::string_view kLetters = "\"\\nrt";
    out += '"';
    for (const char c : text) {
        if (static_cast<unsigned char>(c) >= 0x20 && c != '"' && c != '\\' && c != 0x7f) {
            out += c;
        } else if (const std::size_t at = kEscaped.find(c); at != std::string_view::npos) {
            out += '\\';
            out += kLetters[at];
        } else {
            out += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
        }
    }
    out += '"';
}

void appendArray(std::string& out, const Value& array) {
    std::string_view separator;
    out += '[';
    for (const Value& element : array.elements()) {
        out += std::exchange(separator, ",");
        appendLiteral(out, element.present() ? element : Value::any());
    }
    out += ']';
}

}  // namespace

void appendLiteral(std::string& out, const Value& value) {
    char buffer[24];
    switch (value.kind()) {
        case Kind::Absent:
        case Kind::Pure:
            break;
        case Kind::Any:
            out += '*';
            break;
        case Kind::Bool:
            out += value.word() != 0 ? "true" : "false";
            break;
        case Kind::Int:
            out += shortest(buffer, value.asInteger());
            break;
        case Kind::Unsigned:
            out += shortest(buffer, value.word());
            break;
        case Kind::Wide:
            out += value.digits();
            break;
        case Kind::Real:
        case Kind::Float:
            appendReal(out, value.asReal(), value.kind() == Kind::Float);
            break;
        case Kind::String:
            appendString(out, value.bytes());
            break;
        case Kind::Logic:
            out += "0b" + value.bytes();
            break;
        case Kind::Array:
            appendArray(out, value);
            break;
    }
}

std::string literal(const Value& value) {
    std::string text;
    appendLiteral(text, value);
    return text;
}

std::string describe(std::string_view name, const Value& value) {
    constexpr std::size_t kLongestLiteral = 400;
    if (value.kind() == Kind::Absent) {
        return fmt::format("no {}", name);
    }
    if (value.kind() == Kind::Pure) {
        return std::string(name);
    }
    const std::string text = literal(value);
    return fmt::format("{}({}{})", name, text.substr(0, kLongestLiteral),
                       text.size() > kLongestLiteral ? "..." : "");
}

}  // namespace retick
