// The words of KTrace.
#pragma once

#include <string_view>

#include "core/column.h"
#include "traces/ktrace/ktrace.h"
#include "traces/literal.h"
#include "traces/table/text_cursor.h"

namespace retick {

/// Each call may refill the cursor, so a view lasts only until the next.
class KtraceLexer {
public:
    explicit KtraceLexer(ByteSource source) : cursor_(std::move(source)) {}

    TextCursor& cursor() { return cursor_; }
    const TextCursor& cursor() const { return cursor_; }

    /// Passes over blanks and comments, and tells the next byte. That is 0 at the end of the file.
    char peek() {
        const char* const next = cursor_.at() + (*cursor_.at() == ' ' ? 1 : 0);
        if (next < cursor_.limit() && *next > '/') {
            cursor_.moveTo(next);
            return *next;
        }
        return peekBehindComments();
    }
    bool atEnd() { return peek() == 0 && cursor_.at() == cursor_.limit(); }
    void skip(std::size_t size) { cursor_.moveTo(cursor_.at() + size); }
    bool accept(char byte) {
        const bool isThere = peek() == byte;
        skip(isThere ? 1 : 0);
        return isThere;
    }
    void expect(char byte);

    /// The identifier that comes next, with its caret and its dotted members. Empty if none does.
    std::string_view peekName() {
        const char first = peek();
        const char* next = cursor_.at() + (first == '^' ? 1 : 0);
        if (!isKtraceLetter(*next)) {
            return {};
        }
        while (isKtraceLetter(*next) || isDigit(*next) || *next == '.') {
            ++next;
        }
        return {cursor_.at(), next};
    }
    /// Reads a literal. `null` is absent, and within an array a don't-care.
    Value readValue(std::size_t depth = 0);
    /// Passes over all up to the next `;`, and over that. For use behind a fault.
    void skipTick();

    Error unexpected(std::string_view wanted);

private:
    char peekBehindComments();
    Value readArray(std::size_t depth);

    TextCursor cursor_;
    /// Of the array being read.
    std::size_t elements_ = 0;
    std::uint64_t arrayStart_ = 0;
};

}  // namespace retick
