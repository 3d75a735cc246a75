// Reads a text for a simulator with given ports, in the formats that name their columns.
#pragma once

#include "tests/support/catch.h"
#include "tests/support/trace_text.h"

namespace retick::test {

struct Interface {
    std::vector<Port> inputs{};
    std::vector<Port> outputs{};
    Timing timing{};
    ReadOptions options{};

    /// As `tracesText` gives it, or else the error's headline and help.
    std::string read(const std::string& name, std::string text) const {
        TickColumns columns(inputs, outputs, timing);
        try {
            return tracesText(
                *formatOf(name).read(ByteSource::fromText(name, std::move(text)), columns, options),
                columns);
        } catch (const Error& error) {
            return error.what() + (" | " + error.diagnostic().help);
        }
    }
};

inline Port number(std::string name, std::uint32_t width = 32, bool isSigned = true) {
    return {std::move(name), Type::integer(width, isSigned, true)};
}

inline std::string repeated(const std::string& text, std::size_t count) {
    std::string all;
    for (; count > 0; --count) {
        all += text;
    }
    return all;
}

}  // namespace retick::test
