// What a build may do while it is under way.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "components/simulator.h"

namespace retick {

/// A build under way. All that it leaves in `folder` is kept, but the folder will be renamed.
class Builder {
public:
    Builder(std::filesystem::path folder, const LinkContext& context);

    const std::filesystem::path& folder() const { return folder_; }
    /// For files that are not to be kept.
    std::filesystem::path scratch() const { return folder_ / "scratch"; }
    bool owns(const std::filesystem::path& file) const {
        return file.native().starts_with(folder_.native());
    }
    const LinkContext& context() const { return context_; }
    /// Writes a file, named relative to `folder`, and tells its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

    /// Runs a tool in the schedule's folder, depends on it, and tells its standard output. If it
    /// fails, throws an Error about `subject` with its log.
    std::string run(const std::vector<std::string>& command, std::string_view subject);

    /// The build is stale once this file's content changes, or it appears or disappears. A relative
    /// path is taken from the schedule's folder.
    void dependOn(const std::filesystem::path& file);
    const std::set<std::filesystem::path>& dependencies() const { return dependencies_; }
    /// For a dependency that cannot be followed. The build then serves this run only.
    void doNotKeep() { isKept_ = false; }
    bool isKept() const { return isKept_; }

private:
    std::filesystem::path folder_;
    const LinkContext& context_;
    bool isKept_ = true;
    std::set<std::filesystem::path> dependencies_;
};

/// Where PATH has the program, or an empty path. A name with a slash is taken from `folder`.
std::filesystem::path findProgram(const std::string& name, const std::filesystem::path& folder);

/// The folders in an environment variable such as PATH.
std::vector<std::filesystem::path> foldersIn(const char* variable);

}  // namespace retick
