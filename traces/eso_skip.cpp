#include "traces/eso_skip.h"

#include "traces/eso_lexer.h"
#include "traces/literal.h"

namespace retick {
namespace {

/// Passes whole lines that have no quote and no `!`, and so cannot bear on where a trace
/// starts. Threads that share a file skip each other's traces, so this has to be far quicker
/// than reading. The inner loop is written for the compiler to vectorise.
void skipPlainLines(ByteSource& source) {
    constexpr std::ptrdiff_t kChunk = 128;
    const char* next = source.begin();
    std::uint32_t breaks = 0;
    for (; source.end() - next >= kChunk; next += kChunk) {
        std::uint8_t marks = 0;
        std::uint8_t own = 0;
        for (std::ptrdiff_t at = 0; at < kChunk; ++at) {
            marks |= static_cast<std::uint8_t>((next[at] == '!') | (next[at] == '"') |
                                               (next[at] == '\''));
            own += static_cast<std::uint8_t>(next[at] == '\n');
        }
        if (marks != 0) {
            break;
        }
        breaks += own;
    }
    if (breaks > 0) {
        next = source.begin() + std::string_view(source.begin(), next).rfind('\n') + 1;
        source.startLines(breaks, next);
        source.consume(next);
    }
}

void skipToken(ByteSource& source, bool& statesExpectations) {
    if (*source.begin() == '\'') {
        const Scanned string = scanLiteral(source.window());
        source.consume(source.begin() + (string.fault.empty() ? string.size : 1));
        return;
    }
    const std::uint64_t start = source.offset();
    try {
        statesExpectations |= nextEsoToken(source).form != EsoToken::Form::Name;
    } catch (const Error&) {
        // Whoever reads this trace gets the error.
        if (source.offset() == start) {
            skipEsoLine(source);
        }
    }
}

}  // namespace

void skipToEsoReset(ByteSource& source, bool& statesExpectations) {
    while (true) {
        if (statesExpectations) {
            skipPlainLines(source);
        }
        skipEsoBlanks(source);
        if (source.window().empty() || atEsoReset(source)) {
            return;
        }
        const char* const safe = source.end() - (source.exhausted() ? 0 : kEsoLookahead / 2);
        const char* const limit = safe - source.begin() > 256 ? source.begin() + 256 : safe;
        const char* next = source.begin();
        for (; next < limit; ++next) {
            if (*next == '\n') {
                source.startLine(next + 1);
            } else if (*next == '%' && atEsoOutputs(next)) {
                statesExpectations = true;
            } else if (*next == '%' || *next == '!' || *next == '"' || *next == '\'') {
                break;
            }
        }
        if (next == source.begin()) {
            skipToken(source, statesExpectations);
        } else {
            source.consume(next);
        }
    }
}

}  // namespace retick
