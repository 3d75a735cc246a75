#include "traces/rif/rif_syntax.h"

#include <algorithm>

#include "traces/literal.h"
#include "traces/table/text_cursor.h"

namespace retick {
namespace {

void skipBlanks(std::string_view& text) {
    text.remove_prefix(std::find_if_not(text.begin(), text.end(), isBlank) - text.begin());
}

Base baseOf(std::string_view type) {
    const auto is = [&](std::string_view word) { return equalsIgnoringCase(type, word); };
    return is("bool") || is("boolean")                 ? Base::Bool
           : is("int") || is("integer")                ? Base::Integer
           : is("real") || is("float") || is("double") ? Base::Real
           : is("string")                              ? Base::String
                                                       : Base::Untyped;
}

std::optional<bool> parseTruth(std::string_view word) {
    if (equalsIgnoringCase(word, "t") || equalsIgnoringCase(word, "true")) {
        return true;
    }
    const bool isFalse = equalsIgnoringCase(word, "f") || equalsIgnoringCase(word, "false");
    return isFalse ? std::optional(false) : std::nullopt;
}

}  // namespace

std::string_view takeRifWord(std::string_view& text) {
    skipBlanks(text);
    const std::size_t quoted =
        text.starts_with('"') ? std::min(scanLiteral(text).size, text.size()) : 0;
    const std::string_view word(text.begin(),
                                std::find_if(text.begin() + quoted, text.end(), isBlank));
    text.remove_prefix(word.size());
    return word;
}

std::optional<Port> takeRifDeclaration(std::string_view& text) {
    std::string_view rest = text;
    skipBlanks(rest);
    Port port;
    if (rest.starts_with('"')) {
        const Scanned name = scanLiteral(rest);
        port.name = name.fault.empty() ? name.value.bytes() : "";
        rest.remove_prefix(std::min(name.size, rest.size()));
    } else {
        port.name = rest.substr(0, rest.find_first_of(": \t\r\n"));
        rest.remove_prefix(port.name.size());
    }
    skipBlanks(rest);
    if (port.name.empty() || !rest.starts_with(':')) {
        return std::nullopt;
    }
    rest.remove_prefix(1);
    const std::string_view type = takeRifWord(rest);
    if (type.empty()) {
        return std::nullopt;
    }
    port.type = Type::variable(baseOf(type));
    text = rest;
    return port;
}

void appendRifDeclaration(std::string& out, std::string_view name, std::string_view type) {
    appendLiteral(out, Value::string(std::string(name)));
    (out += ':') += type;
}

bool parseRifValue(std::string_view word, Base base, Column& column, Row row) {
    const bool isText = base == Base::String || base == Base::Untyped;
    if (word == "nil" || word == "?") {
        column.set(row, word == "?" ? Kind::Any : Kind::Absent);
    } else if (word.starts_with('"')) {
        const Scanned text = scanLiteral(word);
        column.set(row, text.value);
        return isText && text.fault.empty() && text.size == word.size();
    } else if (const std::optional<bool> truth =
                   base == Base::String ? std::nullopt : parseTruth(word)) {
        column.setBool(row, *truth);
    } else if (base != Base::String && parseNumber(word, column, row)) {
        if (base == Base::Bool && hasWord(column.kind(row))) {
            column.setBool(row, column.value(row).truthy());
        }
    } else {
        column.setString(row, word);
        return isText;
    }
    return true;
}

bool appendRifValue(std::string& out, const Value& value, bool isPure) {
    switch (value.kind()) {
        case Kind::Absent:
            out += isPure ? "f" : "nil";
            return true;
        case Kind::Any:
            out += '?';
            return true;
        case Kind::Pure:
        case Kind::Bool:
            out += value.truthy() ? 't' : 'f';
            return true;
        case Kind::Logic:
        case Kind::Array:
            return false;
        default:
            appendLiteral(out, value);
            return true;
    }
}

}  // namespace retick
