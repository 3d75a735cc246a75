// How a CSV cell spells a value.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/column.h"

namespace retick {

/// Stores a number, `true` or `false`. False if the text is none of these.
bool parseCsvScalar(std::string_view text, Column& column, Row row);

/// What a text stands for where it need not be a string: a number, a boolean, `*`, an array in
/// brackets, or numbers with blanks between them.
std::optional<Value> parseCsvValue(std::string_view text);

/// The real that a text such as `-1,5e3` stands for.
std::optional<Value> parseDecimalComma(std::string_view text);
/// A written cell, with a comma for the point if it is a real.
std::string withDecimalComma(std::string cell, char separator);
/// Whether `mark` could as well group the thousands of a whole number, as in `1,234`.
bool mayGroupThousands(std::string_view text, char mark);

/// Takes off the apostrophe with which `appendCsvValue` guards a string. Nothing if there is none.
std::optional<std::string_view> unguardCsvString(std::string_view text);

/// Appends a cell. A string gets an apostrophe in front if a spreadsheet would take it for a
/// formula, or a reader for another value.
void appendCsvValue(std::string& out, const Value& value);
void appendCsvString(std::string& out, std::string_view text);

}  // namespace retick
