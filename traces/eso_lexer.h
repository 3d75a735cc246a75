// The tokens of ESO, in every spelling. eso_reader.cpp has the grammar.
#pragma once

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

bool isBareEsoName(std::string_view name);

/// Passes over blanks, commas and comments, and leaves kEsoLookahead bytes in the window.
void skipEsoBlanks(ByteSource& source);
/// Whether the window starts with `! reset`.
bool atEsoReset(const ByteSource& source);
/// Consumes the next token. Throws Error if there is none.
EsoToken nextEsoToken(ByteSource& source);
/// Consumes the rest of the line, but not its end.
void skipEsoLine(ByteSource& source);

}  // namespace retick
