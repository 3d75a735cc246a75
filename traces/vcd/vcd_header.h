// The declarations of a dump: its scopes, its variables and their identifier codes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "traces/table/text_cursor.h"

namespace retick {

/// A dump holds a whole design, of which only a few signals are read.
inline constexpr std::size_t kMaxDumpDeclarations = 4'000'000;
inline constexpr std::size_t kMaxScopeDepth = 256;

/// A number for each identifier code. Codes of up to three letters index a table.
class VcdCodes {
public:
    static constexpr std::uint32_t kUndeclared = 0;
    static constexpr std::uint32_t kUnwanted = 1;

    /// Gives kUndeclared for a new code.
    std::uint32_t& operator[](std::string_view code);
    std::uint32_t find(std::string_view code) const {
        const std::size_t index = indexOf(code);
        return index < short_.size() ? short_[index] : findLong(code);
    }

private:
    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    static std::size_t indexOf(std::string_view code) {
        if (code.size() > 3) {
            return SIZE_MAX;
        }
        std::size_t index = 0;
        for (std::size_t at = code.size(); at-- > 0;) {
            const auto digit = static_cast<unsigned char>(code[at] - ' ');
            if (digit >= 95) {
                return SIZE_MAX;
            }
            index = index * 95 + digit;
        }
        return index;
    }
    std::uint32_t findLong(std::string_view code) const;

    std::vector<std::uint32_t> short_;
    std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> long_;
};

struct VcdScope {
    std::string name;
    std::size_t parent = 0;
};

struct VcdVariable {
    /// What the word behind `$var` says.
    enum class Form : std::uint8_t { Wire, Register, Logic, Signed, Real, Text, Event };

    /// With the indexes behind it, as in `memory[2]`, but without a range.
    std::string name;
    std::string code;
    std::size_t scope = 0;
    std::uint32_t width = 1;
    Form form = Form::Wire;
    bool hasRange = false;
    Place place{};
};

struct VcdHeader {
    /// The first has no name and holds the others. Each comes behind its parent.
    std::vector<VcdScope> scopes{VcdScope{}};
    std::vector<VcdVariable> variables;
    VcdCodes codes;
    /// The length of a time step.
    std::uint64_t timeFactor = 1;
    std::string timeUnit = "steps";
    /// Where the declarations end.
    Place end{};

    /// The dotted names from below `outer` down to `scope`.
    std::string path(std::size_t scope, std::size_t outer = 0) const;
    /// Whether `scope` is `outer` or lies in it.
    bool isWithin(std::size_t scope, std::size_t outer) const;
};

/// Reads up to the end of `$enddefinitions`. Throws Error.
VcdHeader readVcdHeader(TextCursor& cursor);
/// Passes over the words of a section whose keyword stands at `opening`, and over its `$end`.
void skipVcdSection(TextCursor& cursor, Place opening);

}  // namespace retick
