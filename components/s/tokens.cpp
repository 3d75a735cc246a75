#include "components/s/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace retick::s {
namespace {

using Form = Token::Form;

constexpr std::array<std::string_view, 8> kPairs = {":=", "==", "!=", "<>", "<=", ">=", "&&", "||"};
constexpr std::array<std::string_view, 11> kHostPairs = {
    "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "<<", ">>"};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isNamePart(char c) {
    return isDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Takes in letters too, so that a malformed number is one token.
std::size_t numberLength(std::string_view text) {
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool followsE = !isHex && (text[length - 1] == 'e' || text[length - 1] == 'E');
        if (!isNamePart(c) && c != '.' && !(followsE && (c == '+' || c == '-'))) {
            break;
        }
    }
    return length;
}

std::size_t symbolLength(std::string_view text, bool isHostCode) {
    const auto isIn = [pair = text.substr(0, 2)](const auto& pairs) {
        return std::find(pairs.begin(), pairs.end(), pair) != pairs.end();
    };
    if (isIn(kPairs) || (isHostCode && isIn(kHostPairs))) {
        return 2;
    }
    const auto continuesCharacter = [](char c) { return (c & 0xc0) == 0x80; };
    return std::find_if_not(text.begin() + 1, text.end(), continuesCharacter) - text.begin();
}

Span spanOf(std::size_t offset, std::size_t length) {
    return {0, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(length)};
}

}  // namespace

Tokens::Tokens(const SourceText& source) : source_(source) {
    scan(0, source.text.size());
}

Tokens::Tokens(const SourceText& source, const Token& quoted) : source_(source), isHostCode_(true) {
    scan(quoted.span.offset + 1, quoted.span.offset + quoted.span.length - 1);
}

void Tokens::scan(std::size_t offset, std::size_t end) {
    const auto add = [&](Form form, std::size_t length) {
        tokens_.push_back(
            {form, std::string_view(source_.text).substr(offset, length), spanOf(offset, length)});
        offset += length;
    };
    while (offset < end) {
        const std::string_view rest = std::string_view(source_.text).substr(offset, end - offset);
        const char first = rest[0];
        if (isSpace(first)) {
            ++offset;
        } else if (isDigit(first)) {
            add(Form::Number, numberLength(rest));
        } else if (isNamePart(first)) {
            add(Form::Name, std::find_if_not(rest.begin(), rest.end(), isNamePart) - rest.begin());
        } else if (rest.starts_with("//")) {
            offset += std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (rest.starts_with("/*")) {
            const std::size_t close = rest.find("*/", 2);
            if (close == std::string_view::npos) {
                fail(spanOf(offset, 2), "this comment is never closed");
            }
            offset += close + 2;
        } else if (!isHostCode_ && (first == '\'' || first == '`' || first == '"')) {
            const std::size_t close = rest.find(first, 1);
            if (close == std::string_view::npos) {
                fail(spanOf(offset, 1), "this quote is never closed");
            }
            add(Form::Quoted, close + 1);
        } else {
            add(Form::Symbol, symbolLength(rest, isHostCode_));
        }
    }
    add(Form::End, 0);
}

const Token& Tokens::take() {
    const Token& token = peek();
    position_ += atEnd() ? 0 : 1;
    return token;
}

bool Tokens::sees(std::string_view text, std::size_t ahead) const {
    const Token& token = peek(ahead);
    if (token.text.size() != text.size()) {
        return false;
    }
    const bool mayBeCapital = token.form == Form::Name && !isHostCode_ && text[0] >= 'a';
    return (token.text[0] == text[0] || (mayBeCapital && token.text[0] == text[0] - 'a' + 'A')) &&
           token.text.substr(1) == text.substr(1);
}

bool Tokens::accept(std::string_view text) {
    const bool isThere = sees(text);
    position_ += isThere ? 1 : 0;
    return isThere;
}

void Tokens::expect(std::string_view text) {
    if (accept(text)) {
        return;
    }
    if (text == ";" && !isHostCode_) {
        const Span last = tokens_[position_ - 1].span;
        fail(spanOf(last.offset + last.length, 1), "expected ';'");
    }
    failExpecting(fmt::format("'{}'", text));
}

const Token& Tokens::expectName(std::string_view what) {
    if (peek().form != Form::Name) {
        failExpecting(what);
    }
    return take();
}

Span Tokens::since(Span first) const {
    const Span last = tokens_[position_ - 1].span;
    return spanOf(first.offset, last.offset + last.length - first.offset);
}

void Tokens::fail(Span span, std::string message, std::string help) const {
    Diagnostic diagnostic = source_.at(span.offset, std::max(span.length, 1U), std::move(message));
    diagnostic.help = std::move(help);
    throw Error(std::move(diagnostic));
}

void Tokens::failExpecting(std::string_view what, std::string help) const {
    const std::string found = !atEnd()      ? fmt::format("'{}'", peek().text.substr(0, 40))
                              : isHostCode_ ? "the closing quote"
                                            : "the end of the file";
    if (isHostCode_) {
        fail(peek().span, fmt::format("unsupported host code: expected {}, found {}", what, found),
             "host code may declare int, float and double variables, and use assignments, 'if' "
             "and arithmetic; for more, run the generated C with the 'c' link");
    }
    fail(peek().span, fmt::format("expected {}, found {}", what, found), std::move(help));
}

Tokens::Level::Level(Tokens& tokens) : tokens_(tokens) {
    if (++tokens.depth_ > kMaxDepth) {
        tokens.fail(tokens.peek().span, fmt::format("this is nested more than {} deep", kMaxDepth));
    }
}

}  // namespace retick::s
