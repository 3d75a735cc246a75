#include "components/verilog/tokens.h"

#include <algorithm>
#include <cctype>

namespace retick::verilog {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kBlanks = " \t\r\n\f";
/// The longer come first.
constexpr std::string_view kSigns[] = {
    "<<<=", ">>>=", "<<<", ">>>", "<<=", ">>=", "===", "!==", "==?", "!=?", "|->",
    "|=>",  "<->",  "#=#", "&&&", "<<",  ">>",  "<=",  ">=",  "==",  "!=",  "&&",
    "||",   "**",   "~^",  "^~",  "~&",  "~|",  "+=",  "-=",  "*=",  "/=",  "%=",
    "&=",   "|=",   "^=",  "++",  "--",  "+:",  "-:",  "::",  "->",  "=>",  "'{"};

bool isNamePart(unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$';
}

class Lexer {
public:
    explicit Lexer(std::string_view source) : source_(source) {}

    /// Tells whether a token follows.
    bool skipBlanks() {
        while (true) {
            moveTo(source_.find_first_not_of(kBlanks, at_));
            if (sees("//")) {
                moveTo(source_.find('\n', at_));
            } else if (sees("/*") || (sees("(*") && isNamePart(behindBlanks(at_ + 2)))) {
                const std::size_t end = source_.find(sees("/*") ? "*/" : "*)", at_ + 2);
                moveTo(std::min(end, source_.size()) + 2);
            } else {
                return at_ < source_.size();
            }
        }
    }

    Token next() {
        const std::size_t begin = at_;
        const Kind kind = skipToken();
        return {kind, source_.substr(begin, at_ - begin)};
    }

private:
    char peek(std::size_t ahead = 0) const {
        return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0';
    }
    char behindBlanks(std::size_t from) const {
        const std::size_t at = source_.find_first_not_of(kBlanks, from);
        return at == std::string_view::npos ? '\0' : source_[at];
    }
    bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }
    void moveTo(std::size_t offset) { at_ = std::min(offset, source_.size()); }

    std::string_view skipName() {
        const std::size_t begin = at_;
        while (isNamePart(peek())) {
            ++at_;
        }
        return source_.substr(begin, at_ - begin);
    }

    Kind skipToken() {
        if (peek() == '`') {
            return skipMacro();
        }
        if (peek() == '"') {
            for (++at_; at_ < source_.size() && peek() != '"';) {
                at_ += peek() == '\\' ? 2 : 1;
            }
            moveTo(at_ + 1);
            return Kind::Literal;
        }
        if (std::isdigit(static_cast<unsigned char>(peek())) != 0 ||
            (peek() == '\'' && isNamePart(peek(1)))) {
            skipNumber();
            return Kind::Literal;
        }
        if (peek() == '\\') {
            // The blank that ends an escaped name has to stay with it.
            moveTo(std::min(source_.find_first_of(kBlanks, at_), source_.size()) + 1);
            return Kind::Name;
        }
        if (!skipName().empty()) {
            return Kind::Name;
        }
        const auto* sign = std::find_if(std::begin(kSigns), std::end(kSigns),
                                        [&](std::string_view each) { return sees(each); });
        at_ += sign == std::end(kSigns) ? 1 : sign->size();
        return Kind::Sign;
    }

    /// Such as 1.5e-3, 10ns, '1 or 8 'sh f?.
    void skipNumber() {
        while (skipName().ends_with('e') ? peek() == '-' || peek() == '+' : peek() == '.') {
            ++at_;
        }
        const std::size_t quote = source_.find_first_not_of(" \t", at_);
        if (quote >= source_.size() - 1 || source_[quote] != '\'' ||
            !isNamePart(source_[quote + 1])) {
            return;
        }
        at_ = quote + 1;
        at_ += peek() == 's' || peek() == 'S' ? 1 : 0;
        const bool hasBase = std::string_view("bodhBODH").find(peek()) != std::string_view::npos;
        moveTo(hasBase ? source_.find_first_not_of(" \t", at_ + 1) : at_ + 1);
        while (hasBase && (isNamePart(peek()) || peek() == '?')) {
            ++at_;
        }
    }

    Kind skipMacro() {
        ++at_;
        const std::string_view name = skipName();
        if (name == "define" || name == "timescale" || name == "line" || name == "pragma") {
            do {
                moveTo(source_.find('\n', at_ + 1));
            } while (at_ < source_.size() && (source_.substr(0, at_).ends_with('\\') ||
                                              source_.substr(0, at_).ends_with("\\\r")));
            return Kind::Directive;
        }
        if (name == "ifdef" || name == "ifndef" || name == "elsif" || name == "undef" ||
            name == "include" || name == "default_nettype") {
            if (skipBlanks()) {
                skipToken();
            }
            return Kind::Directive;
        }
        if (name == "else" || name == "endif" || name == "resetall") {
            return Kind::Directive;
        }
        const bool hasArguments = behindBlanks(at_) == '(';
        for (std::size_t depth = 0; hasArguments && skipBlanks();) {
            depth += peek() == '(' ? 1 : peek() == ')' ? -1 : 0;
            skipToken();
            if (depth == 0) {
                break;
            }
        }
        return Kind::Macro;
    }

    std::string_view source_;
    std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokensOf(std::string_view source) {
    std::vector<Token> tokens;
    std::vector<std::size_t> open;
    for (Lexer lexer(source); lexer.skipBlanks();) {
        Token token = lexer.next();
        const std::string_view text = token.text;
        if (text == "(" || text == "[" || text == "{" || text == "'{") {
            open.push_back(tokens.size());
        } else if ((text == ")" || text == "]" || text == "}") && !open.empty()) {
            token.partner = open.back();
            tokens[open.back()].partner = tokens.size();
            open.pop_back();
        } else if (text == "begin" || text == "end" || text == "endmodule") {
            // The branches of an `ifdef may each open a bracket that is closed once.
            open.clear();
        }
        tokens.push_back(token);
    }
    return tokens;
}

}  // namespace retick::verilog
