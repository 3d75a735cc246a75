// Builds that are kept in the user's cache folder, and used again while nothing has changed.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "components/native/builder.h"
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

}  // namespace retick
