#include "schedules/suite/folder_walk.h"

#include <algorithm>
#include <utility>

#include "schedules/suite/threads.h"

namespace retick {
namespace fs = std::filesystem;

std::vector<ReachedFolder> FolderWalk::from(const std::string& start) {
    std::vector<ReachedFolder> all;
    for (roots_ = {{.folder = {start}}}; !roots_.empty(); roots_.pop_front()) {
        enterRoot(std::move(roots_.front()));
        while (!level_.empty()) {
            forEachIndex(level_.size(), jobs_, [&](std::size_t index) { read(level_[index]); });
            for (ReachedFolder& reached : std::exchange(level_, {})) {
                descend(reached);
                all.push_back(std::move(reached));
            }
        }
    }
    std::sort(all.begin(), all.end(), [](const ReachedFolder& a, const ReachedFolder& b) {
        return a.folder.pathOf("") < b.folder.pathOf("");
    });
    return all;
}

void FolderWalk::enterRoot(ReachedFolder root) {
    const std::string path = root.folder.shownPath();
    try {
        root.real = fs::canonical(path);
        const bool leadsBack =
            root.outer && isWithin(fs::canonical(fs::absolute(path).parent_path()), root.real);
        if (!leadsBack) {
            enter(std::move(root));
        }
    } catch (const fs::filesystem_error&) {
        root.fault = currentDiagnostic();
        level_.push_back(std::move(root));
    }
}

void FolderWalk::enter(ReachedFolder folder) {
    if (visited_.insert(folder.real).second) {
        level_.push_back(std::move(folder));
    }
}

void FolderWalk::read(ReachedFolder& reached) const {
    abort_.check();
    try {
        if (!reached.fault) {
            reached.folder = Folder::read(reached.folder.path);
        }
    } catch (const Error& error) {
        reached.fault = error.diagnostic();
    }
}

void FolderWalk::descend(ReachedFolder& reached) {
    const Folder& folder = reached.folder;
    if (reached.fault) {
        return;
    }
    reached.found =
        reached.outer ? finder_.forInner(folder, *reached.outer) : finder_.forStart(folder);
    for (const std::string& name : folder.folders) {
        enter(
            {.folder = {folder.pathOf(name)}, .outer = reached.found, .real = reached.real / name});
    }
    for (const std::string& name : folder.links) {
        roots_.push_back({.folder = {folder.pathOf(name)}, .outer = reached.found});
    }
}

}  // namespace retick
