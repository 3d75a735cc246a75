#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "traces/ktrace/ktrace.h"
#include "traces/literal.h"
#include "traces/table/text_cursor.h"

namespace retick {

std::string ktraceName(std::string_view name) {
    bool startsWord = true;
    for (const char byte : name) {
        if (!isKtraceLetter(byte) && (startsWord || !(isDigit(byte) || byte == '.'))) {
            startsWord = true;
            break;
        }
        startsWord = byte == '.';
    }
    if (startsWord) {
        throw Error(fmt::format("KTrace cannot hold the name {}", quoteForMessage(name)),
                    "its names consist of letters, digits and underscores");
    }
    const bool isKeyword = name == "reset" || name == "pause" || name == "goto" || name == "true" ||
                           name == "false" || name == "null";
    return (isKeyword ? "^" : "") + std::string(name);
}

bool appendKtraceValue(std::string& out, const Value& value) {
    const std::size_t start = out.size();
    switch (value.kind()) {
        case Kind::Any:
        case Kind::Logic:
            return false;
        case Kind::Absent:
        case Kind::Pure:
            out += value.present() ? "true" : "null";
            return true;
        case Kind::Real:
        case Kind::Float:
            appendLiteral(out, value);
            // KIELER reads an exponent only behind a point.
            if (const std::size_t mark = out.find_first_of(".e", start);
                mark != std::string::npos && out[mark] == 'e') {
                out.insert(mark, ".0");
            }
            return std::isfinite(value.asReal());
        case Kind::Array: {
            std::string_view separator;
            out += '{';
            for (const Value& element : value.elements()) {
                out += std::exchange(separator, ",");
                if (!appendKtraceValue(out, element.present() ? element : Value())) {
                    return false;
                }
            }
            out += '}';
            return true;
        }
        default:
            appendLiteral(out, value);
            return true;
    }
}

}  // namespace retick
