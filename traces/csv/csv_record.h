// Splits CSV text into cells, by RFC 4180 and with blanks allowed around a cell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "traces/table/text_cursor.h"

namespace retick {

struct CsvCell {
    /// As written, with its quotes but without the blanks around it.
    std::string_view raw;
    Place place;

    bool isQuoted() const { return raw.starts_with('"'); }
    bool isEmpty() const { return raw.empty() || raw == "\"\""; }
    /// Without the quotes. It may lie in `scratch`.
    std::string_view text(std::string& scratch) const;
};

/// The cells of one row. They point into the text that it was split from.
struct CsvRecord {
    std::vector<CsvCell> cells;
    /// Without the line break, and with it.
    std::string_view text;
    const char* end = nullptr;

    enum class Fault : std::uint8_t { None, OpenQuote, TextBehindQuote, TooManyCells };
    /// Splits the first row of `lines`, which start at `line`. A fault lies in the last cell.
    Fault split(std::string_view lines, std::uint32_t line, char separator);
    /// Splits the row at the cursor, and leaves the cursor at its start. Throws Error, with the
    /// cursor behind the row.
    void read(TextCursor& cursor, char separator);
    bool isEmpty() const;
};

/// Appends a cell, in quotes if some reader would need them.
void appendCsvCell(std::string& out, std::string_view text);

}  // namespace retick
