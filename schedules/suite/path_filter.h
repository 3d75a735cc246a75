// A list of globs with the rules of .gitignore.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace retick {

/// A glob without a slash matches a name at any depth; one with a slash starts at the top; one that
/// ends in a slash matches only folders. A folder's match holds for all below it, and a later glob
/// that starts with `!` takes a match back.
class PathFilter {
public:
    PathFilter() = default;
    explicit PathFilter(const std::vector<std::string>& globs);

    bool empty() const { return globs_.empty(); }
    /// `path` is a file's, relative to the top.
    bool matches(std::string_view path) const;

private:
    struct Glob {
        std::string pattern;
        bool isNegated;
        bool isAnchored;
        bool needsFolder;

        bool matches(std::string_view path) const;
    };

    std::vector<Glob> globs_;
};

}  // namespace retick
