// Pieces of generated C.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace retick {

/// A string literal of C that holds any bytes.
std::string cString(std::string_view text);
/// A line that includes the file. Throws Error for a name that C cannot spell.
std::string includeLine(const std::filesystem::path& file);

/// Defines `name(retick_in, retick_out)`, which runs the statements on a tick's two records. Many
/// go into several functions, since an optimiser's time grows with the square of a function's
/// length.
std::string recordFunction(std::string_view name, const std::vector<std::string>& statements);

}  // namespace retick
