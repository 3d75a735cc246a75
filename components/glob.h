// Wildcards in paths and in signal names.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace retick {

/// A pattern that matches just this text.
std::string escapeGlob(std::string_view text);

/// `*`, `?` and `[...]` stay within one part of the path, and `**` is any number of parts.
bool matchesPath(std::string_view pattern, std::string_view path);

/// The files that match an absolute pattern, sorted. A wildcard does not match a hidden name.
/// Throws Error if a folder that may hold some cannot be read.
std::vector<std::filesystem::path> findFiles(std::string_view pattern);

/// Only `*` and `?` are wild here, since brackets are part of names such as `a[0]`.
bool matchesName(const std::string& pattern, const std::string& name);

}  // namespace retick
