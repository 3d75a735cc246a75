// The tokens of a Verilog source as it is on disk, before any macro is filled in.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace retick::verilog {

struct Token {
    enum class Kind : std::uint8_t {
        Name,
        Literal,
        Sign,
        Macro,      ///< With its arguments.
        Directive,  ///< With all that belongs to it, such as the body of a `define.
    };
    static constexpr std::size_t kNone = SIZE_MAX;

    Kind kind;
    /// A part of the source.
    std::string_view text;
    /// Of a bracket, the index of the one that matches it.
    std::size_t partner = kNone;
};

/// Comments and attributes are left out.
std::vector<Token> tokensOf(std::string_view source);

}  // namespace retick::verilog
