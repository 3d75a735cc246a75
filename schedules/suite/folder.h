// What a folder holds, as far as pairing cares.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace retick {

/// Names are sorted, and hidden ones are left out.
struct Folder {
    /// As messages name it. Empty for the working directory.
    std::string path;
    std::vector<std::string> files{};
    std::vector<std::string> folders{};
    /// Symbolic links to folders.
    std::vector<std::string> links{};

    /// Throws Error.
    static Folder read(std::string path);
    /// The same as `path`, but "." for the working directory.
    std::string shownPath() const { return path.empty() ? "." : path; }
    std::string pathOf(const std::string& name) const;
    bool hasFile(std::string_view name) const;
};

/// Without `.` and needless slashes, and relative if it lies below the working directory.
std::string tidyPath(const std::string& path);

/// Judges by the names alone. A folder is within itself.
bool isWithin(const std::filesystem::path& inner, const std::filesystem::path& outer);

/// 0 if the file cannot be asked; reading it then tells why.
std::uint64_t sizeOf(const std::string& file);

}  // namespace retick
