#include "components/glob.h"

#include <dirent.h>
#include <fnmatch.h>
#include <glob.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

std::string escape(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : text) {
        if (special.find(c) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += c;
    }
    return escaped;
}

std::vector<std::string> parts(std::string_view path) {
    std::vector<std::string> all;
    for (const fs::path& part : fs::path(path)) {
        all.push_back(part.string());
    }
    return all;
}

/// `glob` takes a folder or a name that it cannot read for one that is not there.
thread_local std::optional<Error> unreadable;

void noteFault(const char* path) {
    const int fault = errno;
    if (fault != ENOENT && fault != ENOTDIR && fault != ELOOP && fault != ENAMETOOLONG) {
        unreadable = systemError("search", displayPath(path));
    }
    errno = fault;
}

template <int (*kStat)(const char*, struct stat*)>
int statNoting(const char* path, struct stat* status) {
    const int result = kStat(path, status);
    if (result != 0) {
        noteFault(path);
    }
    return result;
}

/// Folders end in a slash.
std::vector<std::string> expand(const std::string& pattern) {
    glob_t found{};
    found.gl_opendir = [](const char* path) -> void* { return opendir(path); };
    found.gl_readdir = [](void* folder) { return readdir(static_cast<DIR*>(folder)); };
    found.gl_closedir = [](void* folder) { closedir(static_cast<DIR*>(folder)); };
    found.gl_stat = statNoting<stat>;
    found.gl_lstat = statNoting<lstat>;
    const auto onFolderFault = [](const char* path, int fault) {
        errno = fault;
        noteFault(path);
        return 0;
    };
    const int result = glob(pattern.c_str(), GLOB_MARK | GLOB_ALTDIRFUNC, onFolderFault, &found);
    std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    if (const std::optional<Error> error = std::exchange(unreadable, std::nullopt)) {
        throw Error(*error);
    }
    if (result == GLOB_NOSPACE) {
        throw std::bad_alloc();
    }
    return paths;
}

void collect(const std::string& pattern, std::set<fs::path>& files) {
    const std::size_t stars = (pattern + "/").find("/**/");
    if (stars == std::string::npos) {
        for (const std::string& path : expand(pattern)) {
            if (!path.ends_with('/')) {
                files.insert(path);
            }
        }
        return;
    }
    const std::string base = pattern.substr(0, stars);
    const std::string rest = stars + 3 == pattern.size() ? "/*" : pattern.substr(stars + 3);
    collect(base + rest, files);
    for (std::string folder : expand(base + "/*/")) {
        folder.pop_back();
        if (!fs::is_symlink(folder)) {
            collect(escapeGlob(folder) + "/**" + rest, files);
        }
    }
}

}  // namespace

std::string escapeGlob(std::string_view text) {
    return escape(text, "*?[\\");
}

bool matchesPath(std::string_view pattern, std::string_view path) {
    const std::vector<std::string> names = parts(path);
    const std::vector<std::string> wanted = parts(pattern);
    // reached[n]: the pattern so far matches the first n names.
    std::vector<bool> reached(names.size() + 1);
    reached[0] = true;
    for (const std::string& part : wanted) {
        std::vector<bool> next(reached.size());
        next[0] = part == "**" && reached[0];
        for (std::size_t n = 1; n < next.size(); ++n) {
            if (part != "**") {
                next[n] = reached[n - 1] && fnmatch(part.c_str(), names[n - 1].c_str(), 0) == 0;
            } else {
                // At the end it stands for what is inside a folder, not for the folder.
                next[n] = next[n - 1] || reached[&part == &wanted.back() ? n - 1 : n];
            }
        }
        reached = std::move(next);
    }
    return reached.back();
}

std::vector<fs::path> findFiles(std::string_view pattern) {
    std::set<fs::path> files;
    collect(std::string(pattern), files);
    return {files.begin(), files.end()};
}

bool matchesName(const std::string& pattern, const std::string& name) {
    return pattern == name || (pattern.find_first_of("*?") != std::string::npos &&
                               fnmatch(escape(pattern, "[\\").c_str(), name.c_str(), 0) == 0);
}

}  // namespace retick
