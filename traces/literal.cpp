#include "traces/literal.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <vector>

#include "traces/limits.h"

namespace retick {
namespace {

constexpr char toLower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

std::optional<Value> parseInteger(std::string_view digits, bool isNegative, int base) {
    if (digits.empty() || digits.size() > kMaxValueWidth || digits.front() == '-') {
        return std::nullopt;
    }
    auto value = isNegative ? Value::fromDigits("-" + std::string(digits), base)
                            : Value::fromDigits(digits, base);
    return value && value->fitsIn(kMaxValueWidth, isNegative) ? value : std::nullopt;
}

std::optional<Value> parseReal(std::string_view text, bool isNegative) {
    const char* const end = text.data() + text.size();
    double real = 0;
    const auto [next, fault] = fast_float::from_chars(text.data(), end, real);
    const bool isSpeltOut = !isDigit(text.front()) && text.front() != '.';
    const bool hasSuffix = !isSpeltOut && next + 1 == end && toLower(*next) == 'f';
    if (fault != std::errc() || text.front() == '-' || (next != end && !hasSuffix) ||
        (std::isinf(real) && !isSpeltOut)) {
        return std::nullopt;
    }
    return Value::real(isNegative ? -real : real);
}

void appendUtf8(std::string& text, std::uint32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((0xff80U >> trailing) | (code >> (6 * trailing)));
    for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
        text += static_cast<char>(0x80U | ((code >> shift) & 0x3fU));
    }
}

class LiteralScanner {
public:
    explicit LiteralScanner(std::string_view text) : text_(text) {}

    Scanned scan() {
        auto value = literal(0);
        return {value ? std::move(*value) : Value(), next_, std::move(fault_)};
    }

private:
    char peek() const { return next_ < text_.size() ? text_[next_] : '\n'; }
    bool accept(char byte) {
        const bool matches = peek() == byte;
        next_ += matches ? 1 : 0;
        return matches;
    }
    void skipBlanks() {
        while (accept(' ') || accept('\t')) {
        }
    }
    std::nullopt_t fail(std::string fault) {
        fault_ = std::move(fault);
        return std::nullopt;
    }

    std::optional<Value> literal(std::size_t depth) {
        switch (peek()) {
            case '"':
            case '\'':
                return string();
            case '[':
                return array(']', depth + 1);
            case '{':
                return array('}', depth + 1);
            default:
                return accept('*') ? Value::any() : word();
        }
    }

    std::optional<Value> word() {
        const std::string_view rest = text_.substr(next_);
        const auto isPart = [](char byte) {
            return isDigit(byte) || (toLower(byte) >= 'a' && toLower(byte) <= 'z') || byte == '.' ||
                   byte == '+' || byte == '-' || byte == '_';
        };
        const std::string_view text(rest.begin(),
                                    std::find_if_not(rest.begin(), rest.end(), isPart));
        const bool isTrue = equalsIgnoringCase(text, "true");
        auto value = isTrue || equalsIgnoringCase(text, "false") ? Value::boolean(isTrue)
                                                                 : parseNumber(text);
        if (value) {
            next_ += text.size();
            return value;
        }
        if (text.size() > kMaxValueWidth / 4) {
            return fail(
                fmt::format("the value is wider than the limit of {} bits", kMaxValueWidth));
        }
        if (text.empty()) {
            return fail("expected a value");
        }
        return fail(fmt::format("'{}' is not a number in range, true, false or a string in quotes",
                                text.substr(0, 40)));
    }

    std::optional<Value> array(char closer, std::size_t depth) {
        if (depth > kMaxNesting) {
            return fail(fmt::format("arrays nest deeper than the limit of {}", kMaxNesting));
        }
        ++next_;
        constexpr std::size_t kUsualLength = 16;
        std::vector<Value> elements;
        elements.reserve(kUsualLength);
        for (skipBlanks(); !accept(closer); skipBlanks()) {
            if (!elements.empty() && !accept(',')) {
                return fail(fmt::format("expected ',' or '{}'", closer));
            }
            if (++elementCount_ > kMaxElements) {
                return fail(
                    fmt::format("the array has more elements than the limit of {}", kMaxElements));
            }
            skipBlanks();
            if (takeInteger(elements)) {
                continue;
            }
            auto element = literal(depth);
            if (!element) {
                return std::nullopt;
            }
            elements.push_back(std::move(*element));
        }
        return Value::array(elements);
    }

    /// The quick way for the commonest element.
    bool takeInteger(std::vector<Value>& elements) {
        const char* const end = text_.data() + text_.size();
        std::int64_t number = 0;
        const auto [behind, fault] = std::from_chars(text_.data() + next_, end, number);
        if (fault != std::errc() || behind == end || *behind != ',') {
            return false;
        }
        elements.emplace_back(Kind::Int, number);
        next_ = behind - text_.data();
        return true;
    }

    std::optional<Value> string() {
        const char quote = text_[next_++];
        std::string content;
        while (peek() != '\n') {
            const char byte = text_[next_++];
            if (byte == quote && !accept(quote)) {
                return Value::string(std::move(content));
            }
            if (byte != '\\') {
                content += byte;
            } else if (!escape(content)) {
                --next_;
                return fail(R"(unknown escape; a backslash is written \\)");
            }
        }
        return fail("the string has no closing quote on its line");
    }

    bool escape(std::string& content) {
        constexpr std::string_view kLetters = "btnfr\"'\\/";
        constexpr std::string_view kMeanings = "\b\t\n\f\r\"'\\/";
        if (const std::size_t index = kLetters.find(peek()); index != std::string_view::npos) {
            content += kMeanings[index];
            ++next_;
        } else if (const auto byte = hexEscape("x", 2)) {
            content += static_cast<char>(*byte);
        } else if (const auto code = hexEscape("u", 4)) {
            const bool isHighSurrogate = (*code >> 10) == 0x36;
            const auto low = isHighSurrogate ? hexEscape("\\u", 4) : std::nullopt;
            appendUtf8(content, low ? 0x10000 + ((*code & 0x3ffU) << 10) + (*low & 0x3ffU) : *code);
        } else {
            return false;
        }
        return true;
    }

    std::optional<std::uint32_t> hexEscape(std::string_view prefix, std::size_t digits) {
        const std::string_view text = text_.substr(next_, prefix.size() + digits);
        const char* const end = text.data() + text.size();
        std::uint32_t code = 0;
        if (text.size() != prefix.size() + digits || !text.starts_with(prefix) ||
            std::from_chars(end - digits, end, code, 16).ptr != end) {
            return std::nullopt;
        }
        next_ += text.size();
        return code;
    }

    std::string_view text_;
    std::size_t next_ = 0;
    std::size_t elementCount_ = 0;
    std::string fault_;
};

}  // namespace

bool equalsIgnoringCase(std::string_view text, std::string_view lowerCase) {
    return std::equal(text.begin(), text.end(), lowerCase.begin(), lowerCase.end(),
                      [](char left, char right) { return toLower(left) == right; });
}

std::optional<Value> parseNumber(std::string_view text) {
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative || text.starts_with('+') ? 1 : 0);
    if (text.empty()) {
        return std::nullopt;
    }
    if (std::all_of(text.begin(), text.end(), isDigit)) {
        if (std::int64_t small = 0; text.size() <= 18) {
            std::from_chars(text.data(), text.data() + text.size(), small);
            return Value::integer(isNegative ? -small : small);
        }
        return parseInteger(text, isNegative, 10);
    }
    if (equalsIgnoringCase(text.substr(0, 2), "0x")) {
        return parseInteger(text.substr(2), isNegative, 16);
    }
    if (equalsIgnoringCase(text.substr(0, 2), "0b")) {
        text.remove_prefix(2);
        return isNegative || text.empty() || text.size() > kMaxValueWidth
                   ? parseInteger(text, isNegative, 2)
                   : Value::fromLogic(text);
    }
    return parseReal(text, isNegative);
}

bool parseNumber(std::string_view text, Column& column, Row row) {
    const auto value = parseNumber(text);
    if (value) {
        column.set(row, *value);
    }
    return value.has_value();
}

const char* scanWord(const char* text, const char* end, Column& column, Row row) {
    if (*text == '"') {
        const char* const quote = endOfPlainText(text + 1);
        if (*quote != '"' || quote >= end) {
            return nullptr;
        }
        column.setString(row, {text + 1, quote});
        return quote + 1;
    }
    const char* const digits = text + (*text == '-' ? 1 : 0);
    const char* next = digits;
    while (isDigit(*next)) {
        ++next;
    }
    if (next == digits) {
        const std::string_view word(text, end);
        if (!word.starts_with("true") && !word.starts_with("false")) {
            return nullptr;
        }
        column.setBool(row, *text == 't');
        return text + (*text == 't' ? 4 : 5);
    }
    if (*next != '.' && toLower(*next) != 'e') {
        std::int64_t integer = 0;
        if (std::from_chars(text, next, integer).ec != std::errc()) {
            return nullptr;
        }
        column.setInteger(row, integer);
        return next;
    }
    double real = 0;
    const auto result = fast_float::from_chars(text, end, real);
    if (result.ec != std::errc() || std::isinf(real)) {
        return nullptr;
    }
    column.setReal(row, real);
    return result.ptr;
}

Scanned scanLiteral(std::string_view text) {
    return LiteralScanner(text).scan();
}

constexpr std::array<std::uint32_t, 10'000> kFourDigits = [] {
    std::array<std::uint32_t, 10'000> table{};
    for (std::uint32_t number = 0; number < table.size(); ++number) {
        table[number] =
            number / 1000 | number / 100 % 10 << 8 | number / 10 % 10 << 16 | number % 10 << 24;
    }
    return table;
}();

char* formatAnyWord(char* out, Kind kind, std::uint64_t word) {
    if (kind == Kind::Bool) {
        // Its value is hard to predict, so it takes no branch.
        static constexpr char kSpellings[2][8] = {"false", "true"};
        const std::size_t truth = word != 0 ? 1 : 0;
        std::memcpy(out, kSpellings[truth], sizeof kSpellings[truth]);
        return out + 5 - truth;
    }
    if (kind == Kind::Int) {
        return std::to_chars(out, out + kMaxWordText, static_cast<std::int64_t>(word)).ptr;
    }
    thread_local std::string text;
    text.clear();
    appendLiteral(text, Value(kind, word));
    return out + text.copy(out, kMaxWordText);
}

void writeLiteral(ByteSink& sink, const Column& column, Row row) {
    if (hasWord(column.kind(row))) {
        sink.commit(formatWord(sink.reserve(kMaxWordText), column.kind(row), column.word(row)));
    } else {
        sink.write(literal(column.value(row)));
    }
}

}  // namespace retick
