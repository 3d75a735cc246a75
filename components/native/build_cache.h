// Builds that are kept in the user's cache folder, and used again while nothing has changed.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "components/simulator.h"

namespace retick {

/// A finished build. Its folder neither changes nor goes away while a copy of this lives.
class Build {
public:
    Build() = default;
    Build(std::shared_ptr<const std::filesystem::path> folder, bool isTemporary)
        : folder_(std::move(folder)), isTemporary_(isTemporary) {}

    const std::filesystem::path& folder() const { return *folder_; }
    std::string read(std::string_view name) const;
    /// Whether it is not in the cache, and goes away with its last copy.
    bool isTemporary() const { return isTemporary_; }

private:
    std::shared_ptr<const std::filesystem::path> folder_;
    bool isTemporary_ = false;
};

/// A build under way. All that it leaves in `folder` is kept, but the folder will be renamed.
class Builder {
public:
    Builder(std::filesystem::path folder, const LinkContext& context);

    const std::filesystem::path& folder() const { return folder_; }
    /// For files that are not to be kept.
    std::filesystem::path scratch() const { return folder_ / "scratch"; }
    const LinkContext& context() const { return context_; }
    /// Writes a file, named relative to `folder`, and tells its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

    /// Runs a tool in the schedule's folder, depends on it, and tells its standard output. If it
    /// fails, throws an Error about `subject` with its log.
    std::string run(const std::vector<std::string>& command, std::string_view subject);

    /// The build is stale once this file's content changes, or it appears or disappears. A relative
    /// path is taken from the schedule's folder.
    void dependOn(const std::filesystem::path& file);
    /// The same for files that a tool searched for, and for those that would hide one of them by
    /// appearing in one of `searched` or beside a source.
    void dependOnFound(const std::vector<std::filesystem::path>& files,
                       const std::vector<std::filesystem::path>& searched);
    /// The same for the prerequisites in a make rule, as compilers write it.
    void dependOnRule(const std::filesystem::path& rule,
                      const std::vector<std::filesystem::path>& searched = {});
    const std::set<std::filesystem::path>& dependencies() const { return dependencies_; }
    /// False if a dependency could not be followed. The build then serves this run only.
    bool isKept() const { return isKept_; }

private:
    std::filesystem::path folder_;
    const LinkContext& context_;
    bool isKept_ = true;
    std::set<std::filesystem::path> dependencies_;
};

/// All that decides a build, apart from the content of the files that it depends on.
struct BuildKey {
    std::vector<std::string> words;
    /// The model's workspace, if the build reads from it. Its path, which is new in each run, then
    /// counts for nothing in the words and the dependencies.
    std::filesystem::path workspace{};
};

/// Finds the build, or calls `make` and keeps the result. Of several threads and processes, one
/// builds and the others wait. The cache is in $XDG_CACHE_HOME/retick or ~/.cache/retick, and drops
/// the builds used longest ago once it passes $RETICK_CACHE_MB megabytes.
Build cachedBuild(const BuildKey& key, const LinkContext& context,
                  const std::function<void(Builder&)>& make);

/// The prerequisites of the first rule. A blank, `#` or `$` in a name is escaped as for make.
std::vector<std::filesystem::path> prerequisitesOf(std::string_view rule);

/// Where PATH has the program, or an empty path. A name with a slash is taken from `folder`.
std::filesystem::path findProgram(const std::string& name, const std::filesystem::path& folder);

}  // namespace retick
