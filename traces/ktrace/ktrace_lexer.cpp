#include "traces/ktrace/ktrace_lexer.h"

#include <fmt/format.h>

#include "traces/limits.h"

namespace retick {

char KtraceLexer::peekBehindComments() {
    while (cursor_.skipBlanks()) {
        const char* const first = cursor_.at();
        if (first[0] != '/' || (first[1] != '/' && first[1] != '*')) {
            return *first;
        }
        if (first[1] == '/') {
            cursor_.skipRestOfLine();
            continue;
        }
        const Place opening = cursor_.place();
        skip(2);
        std::size_t closing = 0;
        while ((closing = std::string_view(cursor_.at(), cursor_.limit()).find("*/")) ==
               std::string_view::npos) {
            cursor_.passLines(cursor_.limit());
            if (!cursor_.more()) {
                throw cursor_.source().error(opening, 2, "this comment is never closed");
            }
        }
        cursor_.passLines(cursor_.at() + closing + 2);
    }
    return 0;
}

Error KtraceLexer::unexpected(std::string_view wanted) {
    const std::string_view word = cursor_.peekWord();
    if (word.empty()) {
        return cursor_.error(word, fmt::format("expected {}, but the file ends", wanted));
    }
    const bool looksLikeEso = word.starts_with('!') || word.starts_with('%');
    return cursor_.error(word, fmt::format("expected {}, found {}", wanted, quoteForMessage(word)),
                         looksLikeEso ? "if the file is in ESO, let its name end in .eso" : "");
}

void KtraceLexer::expect(char byte) {
    if (!accept(byte)) {
        throw unexpected(fmt::format("'{}'", byte));
    }
}

Value KtraceLexer::readArray(std::size_t depth) {
    if (depth == 0) {
        elements_ = 0;
        arrayStart_ = cursor_.offset();
    }
    if (depth == kMaxNesting) {
        throw cursor_.error(
            {cursor_.at(), 1},
            fmt::format("arrays are nested deeper than the limit of {}", kMaxNesting));
    }
    skip(1);
    std::vector<Value> elements;
    while (!accept('}')) {
        if (!elements.empty() && !accept(',')) {
            throw unexpected("',' or '}'");
        }
        if (++elements_ > kMaxElements) {
            throw cursor_.error(
                {cursor_.at(), 1},
                fmt::format("the array has more elements than the limit of {}", kMaxElements));
        }
        if (cursor_.offset() - arrayStart_ > kMaxTickSize) {
            throw cursor_.source().tickTooLarge(cursor_.place());
        }
        elements.push_back(readValue(depth + 1));
    }
    return Value::array(elements);
}

Value KtraceLexer::readValue(std::size_t depth) {
    if (peek() == '{') {
        return readArray(depth);
    }
    if (peekName() == "null") {
        skip(4);
        return depth > 0 ? Value::any() : Value();
    }
    const char first = peek();
    const std::string_view ahead(cursor_.at(), cursor_.limit());
    Scanned scanned = scanLiteral(ahead);
    if (!scanned.fault.empty() && (first == '"' || first == '\'' || isDigit(first))) {
        throw cursor_.error(ahead.substr(scanned.size, 1), scanned.fault);
    }
    if (!scanned.fault.empty() || !scanned.value.present()) {
        throw unexpected("a value");
    }
    cursor_.passLines(ahead.data() + scanned.size);
    return std::move(scanned.value);
}

void KtraceLexer::skipTick() {
    while (!atEnd() && !accept(';')) {
        const bool isString = peek() == '"';
        const std::size_t size = isString ? scanLiteral({cursor_.at(), cursor_.limit()}).size : 1;
        cursor_.passLines(cursor_.at() + std::max<std::size_t>(size, 1));
    }
}

}  // namespace retick
