// Cuts Esterel source text into tokens.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/diagnostic.h"

namespace retick::esterel {

enum class TokenKind : std::uint8_t {
    EndOfFile,
    Name,
    Keyword,
    Punctuation,
    Integer,
    Float,
    Double,
    String,
};

struct Token {
    TokenKind kind = TokenKind::EndOfFile;
    /// As written, quotes and suffix included.
    std::string_view text{};
    std::uint32_t offset = 0;

    std::uint32_t end() const { return offset + static_cast<std::uint32_t>(text.size()); }
    /// Whether it is this keyword or punctuation. No other token can be spelled like one.
    bool is(std::string_view spelling) const { return text == spelling; }
};

bool isKeyword(std::string_view word);

class Lexer {
public:
    explicit Lexer(const SourceText& source) : source_(&source), text_(source.text) {}

    /// Throws Error at text that is no token.
    Token next();

private:
    char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
    void skipBlanksAndComments();
    void skipBlockComment();
    void skipDigits();
    TokenKind scanWord();
    TokenKind scanNumber();
    TokenKind scanString();
    TokenKind scanPunctuation();
    [[noreturn]] void refuseCharacter() const;
    [[noreturn]] void fail(std::size_t offset, std::size_t length, std::string message,
                           std::string help = {}) const;

    const SourceText* source_;
    std::string_view text_;
    std::size_t position_ = 0;
};

}  // namespace retick::esterel
