#include "cli/folder_watch.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace retick {

FolderWatch::FolderWatch()
    : inotify_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK), "watch for changes") {}

bool FolderWatch::add(const std::filesystem::path& folder) {
    constexpr std::uint32_t kEvents =
        IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;
    const int watch =
        inotify_add_watch(inotify_.number(), folder.empty() ? "." : folder.c_str(), kEvents);
    if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) {
        throw Error("the system allows no more folders to be watched",
                    "name fewer, or raise fs.inotify.max_user_watches");
    }
    return watch >= 0 && watches_.insert(watch).second;
}

/// Waits a moment for them. What has changed is found by looking at the files.
bool FolderWatch::takeEvents() {
    constexpr int kQuietMilliseconds = 50;
    pollfd wanted{inotify_.number(), POLLIN, 0};
    std::array<char, 65536> events{};
    return poll(&wanted, 1, kQuietMilliseconds) > 0 &&
           read(inotify_.number(), events.data(), events.size()) > 0;
}

bool FolderWatch::wait(const Abort& abort) {
    // A folder that is never quiet must not hold the run back for ever.
    constexpr int kMostBursts = 20;
    while (!abort.requested() && !takeEvents()) {
    }
    for (int burst = 0; burst < kMostBursts && takeEvents(); ++burst) {
    }
    return !abort.requested();
}

}  // namespace retick
