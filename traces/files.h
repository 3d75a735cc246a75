// Small helpers for whole files and their names.
#pragma once

#include <filesystem>
#include <string>

#include "core/diagnostic.h"

namespace retick {

/// The largest model or schedule, in bytes.
inline constexpr std::size_t kMaxSourceSize = std::size_t{64} << 20;

/// Reads a model or a schedule, without a byte order mark. Throws Error.
SourceText readSource(const std::filesystem::path& path, std::size_t limit = kMaxSourceSize);

/// A path as messages give it: relative if it lies below the working directory.
std::filesystem::path displayPath(const std::filesystem::path& path);

/// "cannot ACTION 'PATH': " and the reason that `errno` gives.
Error systemError(std::string_view action, const std::filesystem::path& path);

}  // namespace retick
