#include "schedules/suite/path_filter.h"

#include <fnmatch.h>

#include <algorithm>

#include "components/glob.h"

namespace retick {

PathFilter::PathFilter(const std::vector<std::string>& globs) {
    for (std::string_view text : globs) {
        const bool isNegated = text.starts_with('!');
        text.remove_prefix(isNegated ? 1 : 0);
        const bool needsFolder = text.ends_with('/');
        text.remove_suffix(needsFolder ? 1 : 0);
        const bool isAnchored = text.find('/') != std::string_view::npos;
        text.remove_prefix(text.starts_with("./") ? 2 : text.starts_with('/') ? 1 : 0);
        globs_.push_back({std::string(text), isNegated, isAnchored, needsFolder});
    }
}

bool PathFilter::Glob::matches(std::string_view path) const {
    for (std::size_t start = 0; start <= path.size();) {
        const std::size_t end = std::min(path.find('/', start), path.size());
        if ((end < path.size() || !needsFolder) &&
            (isAnchored ? matchesPath(pattern, path.substr(0, end))
                        : fnmatch(pattern.c_str(),
                                  std::string(path.substr(start, end - start)).c_str(), 0) == 0)) {
            return true;
        }
        start = end + 1;
    }
    return false;
}

bool PathFilter::matches(std::string_view path) const {
    const auto last = std::find_if(globs_.rbegin(), globs_.rend(),
                                   [&](const Glob& glob) { return glob.matches(path); });
    return last != globs_.rend() && !last->isNegated;
}

}  // namespace retick
