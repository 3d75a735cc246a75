// The quick way to read the JSON that programs write for a tick: flat objects of known names, with
// booleans and numbers. It judges nothing. At anything else it takes back what it has set and
// leaves the line to the parser.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "traces/json_tick.h"
#include "traces/name_table.h"

namespace retick {

/// A line feed and at least 16 more readable bytes must follow each text.
class UsualJsonTick {
public:
    /// There is a table for each side. A name whose column is `passedOver` is not usual.
    UsualJsonTick(const std::array<NameTable, 3>& names, const Column& passedOver)
        : names_(names), passedOver_(passedOver) {}

    bool readObject(std::string_view text, Row row, std::uint32_t line);
    std::optional<JsonLine> readLine(std::string_view text, Row row, std::uint32_t line);

private:
    void begin(std::string_view text, Row row, std::uint32_t line);
    /// Tells where the object ends, or null.
    const char* readMembers(const char* next, Side side);
    const char* readValue(const char* next, Column& column) const;
    /// Whether the text ends there. If not, the row is as before.
    bool endsAt(const char* next);

    const std::array<NameTable, 3>& names_;
    const Column& passedOver_;
    std::string_view text_;
    Row row_ = 0;
    std::uint32_t line_ = 0;
    std::vector<Column*> touched_;
};

}  // namespace retick
