// Takes over a schedule of KIEM, the execution manager of KIELER.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace retick {

struct ImportedExecution {
    /// That of the models which its simulator runs. Empty if it has none.
    std::string extension{};
    bool ignoresExtra = false;
    std::optional<double> tickTimeout{};
    /// What became of each component, in order: its name, and a sentence.
    std::vector<std::pair<std::string, std::string>> notes{};
};

/// Reads a `.execution` file. Throws Error.
ImportedExecution importExecution(const std::filesystem::path& path);

}  // namespace retick
