#include "traces/eso_lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "traces/literal.h"
#include "traces/table/text_cursor.h"

namespace retick {
namespace {

using Form = EsoToken::Form;

bool isNameByte(char byte) {
    constexpr std::string_view kSpecial = "_./@#$&*:+-[]";
    return isDigit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           static_cast<unsigned char>(byte) >= 0x80 ||
           kSpecial.find(byte) != std::string_view::npos;
}

const char* endOfName(const char* next) {
    while (isNameByte(*next)) {
        ++next;
    }
    return next;
}

const char* pastBlanks(const char* next) {
    while (*next == ' ' || *next == '\t') {
        ++next;
    }
    return next;
}

/// Behind a word in any letter case, or null. The padding makes the look ahead safe.
const char* pastWord(const char* next, std::string_view word) {
    return equalsIgnoringCase({next, word.size()}, word) ? next + word.size() : nullptr;
}

const char* pastOutputKeyword(const char* next) {
    next = pastWord(pastBlanks(next), "output");
    return next != nullptr && *pastBlanks(next) == ':' ? pastBlanks(next) + 1 : nullptr;
}

const char* pastReset(const char* next) {
    if (*next != '!') {
        return nullptr;
    }
    next = pastWord(next + 1 + std::strspn(next + 1, " \t\r\n"), "reset");
    return next != nullptr && !isNameByte(*next) ? next : nullptr;
}

/// For a `%`. A row of them is a comment too, and so is a `%%` with nothing behind it.
bool startsComment(std::string_view window) {
    const char* const percent = window.data();
    if (percent[1] != '%') {
        return pastOutputKeyword(percent + 1) == nullptr &&
               misspeltEsoOutput(window.substr(1)).empty();
    }
    const char next = *pastBlanks(percent + 2);
    return next == '%' || next == '\r' || next == '\n' || next == '\0';
}

/// Every step keeps its position in the source, since any of them may move the window.
class Lexer {
public:
    explicit Lexer(ByteSource& source) : source_(source) {}

    EsoToken next() {
        skipEsoBlanks(source_);
        token_.start = source_.mark(here());
        if (!source_.window().empty()) {
            token_.form = scan();
        }
        return std::move(token_);
    }

private:
    const char* here() const { return source_.begin(); }
    Error fault(std::string message, std::string help = {}) const {
        return source_.error({here(), 1}, std::move(message), std::move(help));
    }
    bool accept(char byte) {
        const bool matches = *here() == byte;
        source_.consume(here() + (matches ? 1 : 0));
        return matches;
    }
    void skipBlanksInLine() {
        do {
            source_.consume(pastBlanks(here()));
            source_.ensure(kEsoLookahead);
        } while (*here() == ' ' || *here() == '\t');
    }

    Form scan() {
        if (accept(';')) {
            return Form::EndOfTick;
        }
        switch (*here()) {
            case '!':
                return reset();
            case '%':
                return clause();
            case '(':
                return valueInParentheses();
            case '=':
                accept('=');
                skipBlanksInLine();
                token_.value = literal();
                return Form::Value;
            default:
                if (*here() == '.' && !isNameByte(here()[1])) {
                    return quit();
                }
                token_.name = name(endOfName(here()));
                return Form::Name;
        }
    }

    Form reset() {
        const char* const end = pastReset(here());
        if (end == nullptr) {
            throw fault("unknown command", "the only one is '! reset;', which starts a trace");
        }
        source_.countLines(here(), end);
        source_.consume(end);
        return Form::Reset;
    }

    Form quit() {
        const Place place = source_.place(here());
        accept('.');
        skipEsoBlanks(source_);
        if (!source_.window().empty()) {
            throw source_.error(place, 1, "'.' ends the file, but more follows");
        }
        return Form::EndOfFile;
    }

    Form valueInParentheses() {
        accept('(');
        skipEsoBlanks(source_);
        token_.value = literal();
        skipBlanksInLine();
        if (*here() == ',') {
            throw fault("expected ')'", "a real has a decimal point, and an array is in []");
        }
        skipEsoBlanks(source_);
        if (!accept(')')) {
            throw fault("expected ')'");
        }
        return Form::Value;
    }

    Form clause() {
        if (const std::optional<Error> error = misspeltEsoClause(source_)) {
            throw Error(*error);
        }
        const bool isExtra = here()[1] == '%';
        source_.consume(here() + (isExtra ? 2 : 1));
        if (const char* const end = pastOutputKeyword(here())) {
            source_.consume(end);
            return isExtra ? Form::ExtraOutputs : Form::Outputs;
        }
        skipBlanksInLine();
        // A colon can be part of a name, so it only separates where nothing else does.
        const char* end = endOfName(here());
        if (*pastBlanks(end) != '=' && *pastBlanks(end) != ':') {
            end = std::find(here(), end, ':');
        }
        token_.name = name(end);
        skipBlanksInLine();
        if (!accept('=') && !accept(':')) {
            throw fault("expected '=' and a value",
                        "'%%' starts an extra variable; a comment starts with a single '%'");
        }
        skipBlanksInLine();
        token_.valueOffset = source_.offset();
        const bool isLiteral =
            *here() == '"' || *here() == '\'' || (*here() == '[' && peekLiteral().fault.empty());
        token_.value = isLiteral ? literal() : bareValue();
        return Form::Extra;
    }

    /// KART writes an extra's value without quotes, whatever it holds.
    Value bareValue() {
        std::size_t size = 0;
        while ((size = source_.window().find_first_of(";%\r\n", size)) == std::string_view::npos) {
            size = source_.window().size();
            if (!source_.fill()) {
                break;
            }
        }
        std::string_view text = source_.window().substr(0, size);
        text = text.substr(0, text.find_last_not_of(" \t") + 1);
        source_.consume(here() + text.size());
        token_.bareText = text;
        Scanned scanned = scanLiteral(text);
        return scanned.fault.empty() && scanned.size == text.size()
                   ? std::move(scanned.value)
                   : Value::string(token_.bareText);
    }

    std::string name(const char* end) {
        if (*here() == '"') {
            const Place place = source_.place(here());
            std::string quoted = literal().bytes();
            if (quoted.empty()) {
                throw source_.error(place, 2, "a name cannot be empty");
            }
            return quoted;
        }
        const std::string_view text(here(), end);
        if (text.empty()) {
            throw fault("expected a name");
        }
        if (parseNumber(text) && !isBareEsoName(text)) {
            throw source_.error(text, "expected a name, but found a number",
                                "a value stands in parentheses, as in LEVEL(3)");
        }
        source_.checkName(text, 0, source_.place(here()));
        source_.consume(end);
        return std::string(text);
    }

    /// Widens the window until it holds the literal or its fault.
    Scanned peekLiteral() {
        while (true) {
            Scanned scanned = scanLiteral(source_.window());
            const std::size_t size = source_.window().size();
            if (source_.exhausted() || scanned.size + kMaxNameLength / 2 < size) {
                return scanned;
            }
            source_.ensure(std::max(size + 1, std::min(size * 2, kMaxTickSize)));
        }
    }

    Value literal() {
        Scanned scanned = peekLiteral();
        if (!scanned.fault.empty()) {
            throw source_.error({here() + scanned.size, 1}, std::move(scanned.fault));
        }
        source_.consume(here() + scanned.size);
        return std::move(scanned.value);
    }

    ByteSource& source_;
    EsoToken token_;
};

}  // namespace

bool isBareEsoName(std::string_view name) {
    return name.find_first_not_of("0123456789.+-") != std::string_view::npos &&
           std::all_of(name.begin(), name.end(), isNameByte);
}

std::string_view misspeltEsoOutput(std::string_view comment) {
    const auto from = [](std::string_view text, std::size_t at) {
        return text.substr(std::min(text.find_first_not_of(" \t", at), text.size()));
    };
    comment = from(comment, 0);
    const std::string_view word = comment.substr(0, comment.find_first_of(": \t\r\n%"));
    const auto is = [&](std::string_view other) { return equalsIgnoringCase(word, other); };
    const bool isNear =
        from(comment, word.size()).starts_with(':') && !suggest(word, {"Output"}).empty();
    const bool isMeant = is("output") || is("outlet") || is("outset") || is("cutout");
    return isNear && !isMeant ? word : std::string_view();
}

std::optional<Error> misspeltEsoClause(const ByteSource& source) {
    const std::string_view window = source.window();
    const std::string_view word =
        window.starts_with('%') ? misspeltEsoOutput(window.substr(1)) : "";
    if (word.empty()) {
        return std::nullopt;
    }
    return source.error(word, fmt::format("{} does not start the outputs", quoteForMessage(word)),
                        "did you mean '% Output:'? If this is a comment, word it differently");
}

void skipEsoLine(ByteSource& source) {
    do {
        source.consume(std::find_if(source.begin(), source.end(),
                                    [](char byte) { return byte == '\n' || byte == '\r'; }));
    } while (source.window().empty() && source.fill());
}

void skipEsoBlanks(ByteSource& source) {
    while (true) {
        if (source.window().size() < kEsoLookahead && !source.exhausted()) {
            source.ensure(kEsoLookahead);
        }
        const char* const next = source.begin();
        if (*next == '\n') {
            source.startLine(next + 1);
        } else if (*next == '%' && startsComment(source.window())) {
            skipEsoLine(source);
            continue;
        } else if (*next != ' ' && *next != '\r' && *next != '\t' && *next != ',') {
            return;
        }
        source.consume(next + 1);
    }
}

bool atEsoReset(const ByteSource& source) {
    return pastReset(source.begin()) != nullptr;
}

EsoToken nextEsoToken(ByteSource& source) {
    return Lexer(source).next();
}

}  // namespace retick
