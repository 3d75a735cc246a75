// The tokens of Esterel v5. Letter case matters.
//
//   name    = letter (letter | digit | "_")*
//   integer = digit+
//   double  = digit+ ["." digit*] [("e" | "E") ["+" | "-"] digit+]     with a point or an exponent
//   float   = double "f"
//   string  = '"' (any character but '"' and a line break | '""')* '"'
//   comment = "%" to the end of the line | "%{" ... "}%"               which may nest
#include "components/esterel/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace retick::esterel {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"abort",      "and",       "await",     "call",     "case",        "combine", "constant",
     "copymodule", "do",        "each",      "else",     "elsif",       "emit",    "end",
     "every",      "exec",      "exit",      "false",    "function",    "halt",    "handle",
     "if",         "immediate", "in",        "input",    "inputoutput", "loop",    "mod",
     "module",     "not",       "nothing",   "or",       "output",      "pause",   "positive",
     "pre",        "present",   "procedure", "relation", "repeat",      "return",  "run",
     "sensor",     "signal",    "suspend",   "sustain",  "task",        "then",    "timeout",
     "times",      "trap",      "true",      "type",     "upto",        "var",     "watching",
     "weak",       "when",      "with"});
static_assert(std::is_sorted(kKeywords.begin(), kKeywords.end()));

constexpr auto kPairs = std::to_array<std::string_view>({":=", "||", "??", "=>", "<>", "<=", ">="});
constexpr std::string_view kSingles = ";:,()[]?#=<>+-*/.";

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool isBlank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

}  // namespace

bool isKeyword(std::string_view word) {
    if (word.empty() || word.front() < 'a') {
        return false;
    }
    const auto initial = [](std::string_view keyword) { return keyword.front(); };
    const auto alike = std::ranges::equal_range(kKeywords, word.front(), {}, initial);
    return std::ranges::find(alike, word) != alike.end();
}

Token Lexer::next() {
    skipBlanksAndComments();
    const std::size_t start = position_;
    TokenKind kind = TokenKind::EndOfFile;
    if (start < text_.size()) {
        const char first = text_[start];
        if (isLetter(first)) {
            kind = scanWord();
        } else if (isDigit(first)) {
            kind = scanNumber();
        } else {
            kind = first == '"' ? scanString() : scanPunctuation();
        }
    }
    return {kind, text_.substr(start, position_ - start), static_cast<std::uint32_t>(start)};
}

void Lexer::skipBlanksAndComments() {
    while (true) {
        while (isBlank(at(position_))) {
            ++position_;
        }
        if (at(position_) != '%') {
            return;
        }
        if (at(position_ + 1) == '{') {
            skipBlockComment();
            continue;
        }
        while (position_ < text_.size() && text_[position_] != '\n' && text_[position_] != '\r') {
            ++position_;
        }
    }
}

void Lexer::skipBlockComment() {
    const std::size_t start = position_;
    std::size_t depth = 0;
    do {
        if (position_ >= text_.size()) {
            fail(start, 2, "this comment is never closed", "close it with '}%'");
        }
        const std::string_view pair = text_.substr(position_, 2);
        if (pair == "%{" || pair == "}%") {
            depth = pair == "%{" ? depth + 1 : depth - 1;
            ++position_;
        }
        ++position_;
    } while (depth > 0);
}

void Lexer::skipDigits() {
    while (isDigit(at(position_))) {
        ++position_;
    }
}

TokenKind Lexer::scanWord() {
    const std::size_t start = position_;
    while (isLetter(at(position_)) || isDigit(at(position_)) || at(position_) == '_') {
        ++position_;
    }
    return isKeyword(text_.substr(start, position_ - start)) ? TokenKind::Keyword : TokenKind::Name;
}

TokenKind Lexer::scanNumber() {
    skipDigits();
    const std::size_t integerEnd = position_;
    if (at(position_) == '.') {
        ++position_;
        skipDigits();
    }
    if (at(position_) == 'e' || at(position_) == 'E') {
        const bool hasSign = at(position_ + 1) == '+' || at(position_ + 1) == '-';
        const std::size_t exponent = position_ + (hasSign ? 2 : 1);
        if (isDigit(at(exponent))) {
            position_ = exponent;
            skipDigits();
        }
    }
    if (position_ == integerEnd) {
        return TokenKind::Integer;
    }
    if (at(position_) != 'f') {
        return TokenKind::Double;
    }
    ++position_;
    return TokenKind::Float;
}

TokenKind Lexer::scanString() {
    const std::size_t start = position_;
    // A doubled quote reads as one string directly behind another.
    while (at(position_) == '"') {
        const std::size_t close = text_.find_first_of("\"\n", position_ + 1);
        if (at(close) != '"') {
            fail(start, 1, "this string is not closed on its line",
                 "a quote inside a string is written twice");
        }
        position_ = close + 1;
    }
    return TokenKind::String;
}

TokenKind Lexer::scanPunctuation() {
    if (std::find(kPairs.begin(), kPairs.end(), text_.substr(position_, 2)) != kPairs.end()) {
        position_ += 2;
    } else if (kSingles.find(text_[position_]) != std::string_view::npos) {
        ++position_;
    } else {
        refuseCharacter();
    }
    return TokenKind::Punctuation;
}

void Lexer::refuseCharacter() const {
    const std::string_view rest = text_.substr(position_);
    if (rest.starts_with("\xa0") || rest.starts_with("\xc2\xa0")) {
        fail(position_, 1, "a no-break space is not allowed outside comments and strings",
             "replace it with an ordinary space");
    }
    const auto byte = static_cast<unsigned char>(rest.front());
    if (byte < ' ' || byte > '~') {
        fail(position_, 1, fmt::format("unexpected byte 0x{:02x}", byte),
             "outside comments and strings, Esterel is written in ASCII");
    }
    static constexpr std::array<std::pair<char, std::string_view>, 6> kAdvice = {{
        {'_', "a name starts with a letter"},
        {'|', "write '||' between parallel branches, and 'or' in an expression"},
        {'&', "write 'and'"},
        {'!', "write 'not', or '<>' for unequal"},
        {'{', "statements are grouped with '[' and ']'"},
        {'\'', "strings are written in double quotes"},
    }};
    const auto* advice = std::find_if(kAdvice.begin(), kAdvice.end(),
                                      [&](const auto& entry) { return entry.first == rest[0]; });
    fail(position_, 1, fmt::format("unexpected character '{}'", rest.front()),
         advice == kAdvice.end() ? "" : std::string(advice->second));
}

void Lexer::fail(std::size_t offset, std::size_t length, std::string message,
                 std::string help) const {
    Diagnostic diagnostic = source_->at(offset, length, std::move(message));
    diagnostic.help = std::move(help);
    throw Error(std::move(diagnostic));
}

}  // namespace retick::esterel
