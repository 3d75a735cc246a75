#include "components/process/temporary_folder.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <random>

#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

fs::path systemFolder() {
    const char* folder = std::getenv("TMPDIR");
    return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

/// Some build tools leave folders that even their owner may not change.
void unlock(const fs::path& folder) {
    std::error_code error;
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, error);
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (fs::is_directory(entry->symlink_status(error))) {
            unlock(entry->path());
        }
    }
}

}  // namespace

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    // Not mkdtemp: the warden has to know the name before the folder exists.
    std::random_device random;
    const fs::path base = fs::absolute(parent.empty() ? systemFolder() : parent);
    path_ = base / fmt::format("retick-{:08x}{:08x}", random(), random());
    ward_.name(path_.native());
    if (mkdir(path_.c_str(), S_IRWXU) != 0) {
        throw systemError("make a temporary folder in", base);
    }
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code error;
    fs::remove_all(path_, error);
    if (error) {
        unlock(path_);
        fs::remove_all(path_, error);
    }
    // As when no descriptor is left to list it with.
    if (error) {
        ward_.abandon();
    }
}

}  // namespace retick
