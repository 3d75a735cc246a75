// The tokens of ESO, in every spelling. eso_reader.cpp has the grammar.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/value.h"
#include "traces/byte_source.h"
#include "traces/limits.h"

namespace retick {

/// With so many bytes in the window, no name is cut by its end.
inline constexpr std::size_t kEsoLookahead = kMaxNameLength + 256;

struct EsoToken {
    enum class Form : std::uint8_t {
        Name,
        Value,         ///< `(3)` or `=3`
        Outputs,       ///< `% Output:`
        ExtraOutputs,  ///< `%% Output:`
        Extra,         ///< `%% name = value`
        EndOfTick,
        Reset,  ///< `! reset`, without its `;`
        EndOfFile,
    };

    Form form = Form::EndOfFile;
    Mark start{};
    std::string name{};
    Value value{};
    /// The offset of an extra's value, which runs to the token's end.
    std::uint64_t valueOffset = 0;
    /// Its text, if it has no quotes.
    std::string bareText{};
};

/// The usual spelling of the clause.
inline constexpr std::string_view kEsoOutputs = "% Output:";

inline bool atEsoOutputs(const char* text) {
    return std::string_view(text, kEsoOutputs.size()) == kEsoOutputs;
}

bool isBareEsoName(std::string_view name);

/// The word with which a comment's text starts, if it is nearly `Output` and has a colon. Or empty.
std::string_view misspeltEsoOutput(std::string_view comment);
/// The error for such a comment, if the window starts with one.
std::optional<Error> misspeltEsoClause(const ByteSource& source);

/// Passes over blanks, commas and comments, and leaves kEsoLookahead bytes in the window.
void skipEsoBlanks(ByteSource& source);
/// Whether the window starts with `! reset`.
bool atEsoReset(const ByteSource& source);
/// Consumes the next token. Throws Error if there is none.
EsoToken nextEsoToken(ByteSource& source);
/// Consumes the rest of the line, but not its end.
void skipEsoLine(ByteSource& source);

}  // namespace retick
