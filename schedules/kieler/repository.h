// Takes over what a KIELER model repository says of its models.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace retick {

/// Globs start at the repository's folder.
struct ImportedRepository {
    /// The models that it ignores, as globs. Each takes its traces with it.
    std::vector<std::string> ignored{};
    /// By extension, the models that are not ignored and that the schedule cannot run.
    std::map<std::string, std::vector<std::string>> foreign{};
    /// By tag, the models that KIELER leaves out of its tests.
    std::map<std::string, std::vector<std::string>> skipped{};
    std::vector<std::string> mustFail{};
};

/// `extensions` are those of the schedule's models. With `readsPaths`, a model must fail also if
/// its path says so, as in KIEM's tests. Throws Error.
ImportedRepository importRepository(const std::filesystem::path& folder,
                                    const std::set<std::string>& extensions, bool readsPaths);

}  // namespace retick
