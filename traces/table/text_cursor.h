// A position in a trace file, from which whole lines lie ahead.
#pragma once

#include <string>
#include <string_view>

#include "traces/byte_source.h"

namespace retick {

constexpr bool isBlank(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/// The text from `at()` to `limit()` ends with a line break or with the file, so a scan that stops
/// at control characters needs no bounds check. Pointers last until the next call that may refill.
class TextCursor {
public:
    explicit TextCursor(ByteSource source);

    const char* at() const { return at_; }
    const char* limit() const { return limit_; }
    /// Moves within the present line.
    void moveTo(const char* to) { at_ = to; }
    /// Moves to the byte behind the present line's break.
    void startLine(const char* first) {
        source_.startLine(first);
        at_ = first;
    }
    /// Moves over any number of lines.
    void passLines(const char* to) {
        source_.countLines(at_, to);
        at_ = to;
    }

    /// False at the end of the file. May refill.
    bool more() { return at_ != limit_ || extend(); }
    /// Puts at least one more line ahead, if the file has one.
    bool extend();

    /// False at the end of the file. May refill.
    bool skipBlanks() {
        while (more()) {
            if (*at_ == '\n') {
                startLine(at_ + 1);
            } else if (isBlank(*at_)) {
                ++at_;
            } else {
                return true;
            }
        }
        return false;
    }
    /// The next run of bytes without a blank, which is empty at the end of the file. May refill.
    std::string_view peekWord() {
        if (!skipBlanks()) {
            return {at_, at_};
        }
        const char* last = at_ + 1;
        while (static_cast<unsigned char>(*last) > ' ') {
            ++last;
        }
        return {at_, last};
    }
    std::string_view takeWord() {
        const std::string_view word = peekWord();
        at_ += word.size();
        return word;
    }
    /// Without the line break.
    std::string_view restOfLine() const;
    void skipRestOfLine() { at_ += restOfLine().size(); }

    const ByteSource& source() const { return source_; }
    Place place() const { return source_.place(at_); }
    std::uint64_t offset() const { return source_.offsetOf(at_); }
    Mark mark() const { return source_.mark(at_); }
    /// For a part of the present line.
    Error error(std::string_view part, std::string message, std::string help = {}) const {
        return source_.error(part, std::move(message), std::move(help));
    }

private:
    ByteSource source_;
    const char* at_;
    const char* limit_;
};

/// A piece of a file in quotes, cut short if it is long.
std::string quoteForMessage(std::string_view text);

}  // namespace retick
