// The tokens of an S program, or of a piece of the C that is quoted in it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "components/reaction/program.h"

namespace retick::s {

using reaction::Span;

/// How deep brackets and blocks may be nested.
inline constexpr std::size_t kMaxDepth = 256;

struct Token {
    enum class Form : std::uint8_t { Name, Number, Quoted, Symbol, End };
    Form form;
    std::string_view text;
    Span span;
};

class Tokens {
public:
    /// Of a whole program.
    explicit Tokens(const SourceText& source);
    /// Of the host code in a Quoted token.
    Tokens(const SourceText& source, const Token& quoted);

    const SourceText& source() const { return source_; }
    bool isHostCode() const { return isHostCode_; }

    const Token& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
    }
    const Token& take();
    bool atEnd() const { return peek().form == Token::Form::End; }
    /// In S, the first letter of a keyword may be a capital.
    bool sees(std::string_view text, std::size_t ahead = 0) const;
    bool accept(std::string_view text);
    void expect(std::string_view text);
    const Token& expectName(std::string_view what);

    std::size_t position() const { return position_; }
    void seek(std::size_t position) { position_ = position; }
    /// From the start of `first` to the end of the last token taken.
    Span since(Span first) const;

    [[noreturn]] void fail(Span span, std::string message, std::string help = {}) const;
    /// "expected WHAT, found ..." at the next token.
    [[noreturn]] void failExpecting(std::string_view what, std::string help = {}) const;

    /// Counts one level of nesting for as long as it lives.
    class Level {
    public:
        explicit Level(Tokens& tokens);
        ~Level() { --tokens_.depth_; }
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;

    private:
        Tokens& tokens_;
    };

private:
    void scan(std::size_t offset, std::size_t end);

    const SourceText& source_;
    bool isHostCode_ = false;
    std::vector<Token> tokens_;
    std::size_t position_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace retick::s
