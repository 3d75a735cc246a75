// Shows what a reader makes of a text, in a form that tests can spell out.
#pragma once

#include <string>
#include <string_view>

#include "traces/format.h"
#include "traces/tick_columns.h"

namespace retick::test {

/// One tick as "A N(3) > X %k(1);", with the names of each side sorted.
std::string tickText(const Layout& layout);
/// All that is left to read, with "!" before each trace. Throws what the reader throws.
std::string tracesText(TraceReader& reader, TickColumns& columns);
std::string tracesText(ByteSource source);
/// `name` picks the format.
std::string tracesText(const std::string& name, std::string text);

/// Hands out a text in pieces of at most `size` bytes, as a pipe might.
ByteSource inPieces(std::string name, std::string text, std::size_t size);

}  // namespace retick::test
