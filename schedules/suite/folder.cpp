#include "schedules/suite/folder.h"

#include <dirent.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;

Folder Folder::read(std::string path) {
    Folder folder{std::move(path)};
    const std::string name = folder.shownPath();
    // std::filesystem's iterator takes several times as long on a folder of many small files.
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(name.c_str()), &closedir);
    while (const dirent* entry = stream ? (errno = 0, readdir(stream.get())) : nullptr) {
        if (entry->d_name[0] == '.') {
            continue;
        }
        std::error_code ignored;
        if (entry->d_type == DT_REG || !fs::is_directory(folder.pathOf(entry->d_name), ignored)) {
            folder.files.emplace_back(entry->d_name);
        } else {
            (fs::is_symlink(folder.pathOf(entry->d_name), ignored) ? folder.links : folder.folders)
                .emplace_back(entry->d_name);
        }
    }
    if (errno != 0) {
        throw systemError("read the folder", name);
    }
    for (std::vector<std::string>* names : {&folder.files, &folder.folders, &folder.links}) {
        std::sort(names->begin(), names->end());
    }
    return folder;
}

std::string Folder::pathOf(const std::string& name) const {
    return path.empty() || path == "/" ? path + name : path + "/" + name;
}

bool Folder::hasFile(std::string_view name) const {
    return std::binary_search(files.begin(), files.end(), name);
}

std::string tidyPath(const std::string& path) {
    std::string tidy = displayPath(fs::path(path).lexically_normal()).string();
    if (tidy.size() > 1 && tidy.ends_with('/')) {
        tidy.pop_back();
    }
    return tidy == "." ? "" : tidy;
}

bool isWithin(const fs::path& inner, const fs::path& outer) {
    return *inner.lexically_relative(outer).begin() != "..";
}

std::uint64_t sizeOf(const std::string& file) {
    struct stat status {};
    return stat(file.c_str(), &status) == 0 ? status.st_size : 0;
}

}  // namespace retick
