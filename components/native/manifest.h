// The files that a build was made from and of, by content.
#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace retick {

/// 128 bits, in hexadecimal.
std::string hashOf(std::string_view bytes);

/// The folders that a manifest names by a mark, because their paths change.
struct MovingFolders {
    std::filesystem::path build;
    std::filesystem::path workspace;
};

/// Lists the files with their content. Empty if one outside the build has changed since `start`,
/// because nobody can then tell which content the build saw.
std::string makeManifest(const std::set<std::filesystem::path>& files, const MovingFolders& folders,
                         std::chrono::system_clock::time_point start);

/// Whether the manifest is whole, and each of its files is as it was.
bool isCurrent(std::string_view manifest, const MovingFolders& folders);

}  // namespace retick
