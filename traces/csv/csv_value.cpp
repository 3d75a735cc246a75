#include "traces/csv/csv_value.h"

#include <algorithm>
#include <vector>

#include "traces/csv/csv_record.h"
#include "traces/limits.h"
#include "traces/literal.h"

namespace retick {
namespace {

constexpr char kGuard = '\'';

std::optional<bool> parseTruth(std::string_view text) {
    if (equalsIgnoringCase(text, "true")) {
        return true;
    }
    return equalsIgnoringCase(text, "false") ? std::optional(false) : std::nullopt;
}

std::optional<Value> parseScalar(std::string_view text) {
    const std::optional<bool> truth = parseTruth(text);
    return truth ? Value::boolean(*truth) : parseNumber(text);
}

/// FMI's result files spell an array so.
std::optional<Value> parseBlankSeparated(std::string_view text) {
    std::vector<Value> elements;
    for (std::size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos;) {
        const std::string_view word = text.substr(at, text.find(' ', at) - at);
        std::optional<Value> element = parseScalar(word);
        if (!element || elements.size() == kMaxElements) {
            return std::nullopt;
        }
        elements.push_back(std::move(*element));
        at += word.size();
    }
    return elements.size() == 1 ? elements[0]
           : elements.empty()   ? std::optional<Value>()
                                : Value::array(elements);
}

/// Apostrophes in front make no difference, so a guard can be told from a string's own.
bool needsGuard(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(kGuard), text.size()));
    return text.empty() || isBlank(text.front()) ||
           std::string_view("=+-@").find(text.front()) != std::string_view::npos ||
           parseCsvValue(text) || parseDecimalComma(text);
}

}  // namespace

bool parseCsvScalar(std::string_view text, Column& column, Row row) {
    if (const std::optional<bool> truth = isDigit(text.back()) ? std::nullopt : parseTruth(text)) {
        column.setBool(row, *truth);
        return true;
    }
    return parseNumber(text, column, row);
}

std::optional<Value> parseCsvValue(std::string_view text) {
    if (text == "*") {
        return Value::any();
    }
    if (text.starts_with('[')) {
        Scanned scanned = scanLiteral(text);
        const bool isWhole = scanned.fault.empty() && scanned.size == text.size();
        return isWhole ? std::optional(std::move(scanned.value)) : std::nullopt;
    }
    return parseBlankSeparated(text);
}

std::optional<Value> parseDecimalComma(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) {
        return std::nullopt;
    }
    std::string pointed(text);
    pointed[comma] = '.';
    return parseNumber(pointed);
}

std::string withDecimalComma(std::string cell, char separator) {
    const std::size_t point = cell.find('.');
    if (point == std::string::npos || !parseNumber(cell)) {
        return cell;
    }
    cell[point] = ',';
    // The exponent keeps a comma from being taken for a thousands separator.
    cell += separator != ';' && mayGroupThousands(cell, ',') ? "e0" : "";
    return separator == ',' ? '"' + cell + '"' : cell;
}

bool mayGroupThousands(std::string_view text, char mark) {
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    return text.size() >= 5 && text.size() <= 7 && text[0] != '0' &&
           text[text.size() - 4] == mark &&
           std::count_if(text.begin(), text.end(), isDigit) + 1 == std::ssize(text);
}

std::optional<std::string_view> unguardCsvString(std::string_view text) {
    return text.starts_with(kGuard) && needsGuard(text) ? std::optional(text.substr(1))
                                                        : std::nullopt;
}

void appendCsvString(std::string& out, std::string_view text) {
    if (needsGuard(text)) {
        appendCsvCell(out, kGuard + std::string(text));
    } else {
        appendCsvCell(out, text);
    }
}

void appendCsvValue(std::string& out, const Value& value) {
    if (value.kind() == Kind::String) {
        appendCsvString(out, value.bytes());
    } else if (value.kind() == Kind::Pure) {
        out += "true";
    } else if (value.kind() != Kind::Absent) {
        appendCsvCell(out, literal(value));
    }
}

}  // namespace retick
