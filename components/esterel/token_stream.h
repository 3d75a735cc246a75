// The parser's view of the tokens: look-ahead, expectations and the nesting limit.
#pragma once

#include <string>
#include <string_view>

#include "components/esterel/lexer.h"
#include "components/esterel/syntax.h"

namespace retick::esterel {

inline Span spanOf(const Token& token) {
    return {token.offset, static_cast<std::uint32_t>(token.text.size())};
}

class TokenStream {
public:
    explicit TokenStream(const SourceText& source);

    const SourceText& source() const { return source_; }
    const Token& current() const { return current_; }
    /// The token that lies `distance` behind the current one.
    Token peek(int distance = 1) const;
    bool at(std::string_view spelling) const { return current_.is(spelling); }
    bool at(TokenKind kind) const { return current_.kind == kind; }

    Token take();
    /// Takes the keyword or punctuation if it comes next.
    bool accept(std::string_view spelling);
    void expect(std::string_view spelling);
    /// `what` is for the message, such as "a signal name".
    Name expectName(std::string_view what);
    /// From `first` through the last token taken.
    Span since(Span first) const { return first.through(spanOf(previous_)); }
    const Token& previous() const { return previous_; }

    /// "expected WHAT, found ..." at the current token.
    Diagnostic expected(std::string_view what, std::string help = {}) const;
    [[noreturn]] void fail(Span span, std::string message, std::string help = {}) const;

    /// Counts levels of nesting for as long as it lives.
    class Nesting {
    public:
        explicit Nesting(TokenStream& tokens) : tokens_(tokens), outer_(tokens.depth_) {}
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { tokens_.depth_ = outer_; }

        /// Throws Error beyond kMaxNesting.
        void deepen();

    private:
        TokenStream& tokens_;
        std::uint32_t outer_;
    };

private:
    const SourceText& source_;
    Lexer lexer_;
    Token previous_;
    Token current_;
    std::uint32_t depth_ = 0;
};

}  // namespace retick::esterel
