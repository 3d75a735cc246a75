// The parser's view of the tokens: look-ahead, expectations and the nesting limit.
#include "components/esterel/token_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace retick::esterel {
namespace {

std::string caseAdvice(const Token& token) {
    std::string lower(token.text);
    std::transform(lower.begin(), lower.end(), lower.begin(),
                   [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (token.kind == TokenKind::Name && isKeyword(lower)) {
        return fmt::format("keywords are written in lower case: '{}'", lower);
    }
    return {};
}

}  // namespace

TokenStream::TokenStream(const SourceText& source)
    : source_(source), lexer_(source), current_(lexer_.next()) {}

Token TokenStream::peek(int distance) const {
    Lexer ahead = lexer_;
    Token token = current_;
    for (int step = 0; step < distance; ++step) {
        token = ahead.next();
    }
    return token;
}

Token TokenStream::take() {
    previous_ = current_;
    current_ = lexer_.next();
    return previous_;
}

bool TokenStream::accept(std::string_view spelling) {
    if (!at(spelling)) {
        return false;
    }
    take();
    return true;
}

void TokenStream::expect(std::string_view spelling) {
    if (!accept(spelling)) {
        throw Error(expected(fmt::format("'{}'", spelling)));
    }
}

Name TokenStream::expectName(std::string_view what) {
    if (!at(TokenKind::Name)) {
        const bool isReserved = at(TokenKind::Keyword);
        throw Error(expected(
            what, isReserved ? fmt::format("'{}' is a keyword, so it is no name", current_.text)
                             : std::string()));
    }
    const Token token = take();
    return {token.text, spanOf(token)};
}

Diagnostic TokenStream::expected(std::string_view what, std::string help) const {
    if (at(TokenKind::EndOfFile)) {
        return diagnose(source_, {previous_.end(), 1},
                        fmt::format("expected {}, found the end of the file", what),
                        std::move(help));
    }
    constexpr std::size_t kLongestQuote = 40;
    return diagnose(
        source_, spanOf(current_),
        fmt::format("expected {}, found '{}'", what, current_.text.substr(0, kLongestQuote)),
        help.empty() ? caseAdvice(current_) : std::move(help));
}

void TokenStream::fail(Span span, std::string message, std::string help) const {
    throw Error(diagnose(source_, span, std::move(message), std::move(help)));
}

void TokenStream::Nesting::deepen() {
    if (++tokens_.depth_ > kMaxNesting) {
        tokens_.fail(spanOf(tokens_.current_),
                     fmt::format("this is nested more than {} levels deep", kMaxNesting));
    }
}

}  // namespace retick::esterel
