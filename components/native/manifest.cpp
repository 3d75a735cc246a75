// manifest = ( CONTENT " " STAMP " " MARK PATH "\0" )* "end"
//
// CONTENT is a hash, or "-" for a file that is not there. A file is not read again while its STAMP
// is the same: the stamp holds the time of the last change, which no program can set back.
#include "components/native/manifest.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <memory>

#include "components/process/descriptor.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::system_clock;

constexpr std::string_view kNone = "-";
constexpr std::string_view kEnd = "end";
/// Two changes so close together may get the same time.
constexpr std::chrono::seconds kCoarsestClock{2};

struct Status {
    std::string stamp{kNone};
    Clock::time_point changed{};
};

std::string hexadecimal(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Status statusOf(const char* path) {
    struct stat file {};
    if (stat(path, &file) != 0) {
        return {};
    }
    return {
        fmt::format("{}:{}:{}:{}.{}", file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                    file.st_ctim.tv_nsec),
        Clock::from_time_t(file.st_ctim.tv_sec) + std::chrono::nanoseconds(file.st_ctim.tv_nsec)};
}

std::string contentOf(const char* path) {
    const Descriptor file(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file) {
        return errno == ENOENT || errno == ENOTDIR ? std::string(kNone) : "unreadable";
    }
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                         XXH3_freeState);
    XXH3_128bits_reset(state.get());
    std::array<char, 1 << 16> buffer;
    ssize_t count = 0;
    while ((count = read(file.number(), buffer.data(), buffer.size())) > 0) {
        XXH3_128bits_update(state.get(), buffer.data(), count);
    }
    if (count < 0) {
        return errno == EISDIR ? "folder" : "unreadable";
    }
    return hexadecimal(XXH3_128bits_digest(state.get()));
}

bool isBelow(const fs::path& file, const fs::path& folder) {
    return !folder.empty() && file.native().starts_with(folder.native() + '/');
}

std::string marked(const fs::path& file, const MovingFolders& folders) {
    if (isBelow(file, folders.build)) {
        return 'B' + file.native().substr(folders.build.native().size());
    }
    if (isBelow(file, folders.workspace)) {
        return 'W' + file.native().substr(folders.workspace.native().size());
    }
    return '=' + file.native();
}

std::string unmarked(std::string_view name, const MovingFolders& folders) {
    const fs::path& folder = name[0] == 'B' ? folders.build : folders.workspace;
    return (name[0] == '=' ? std::string() : folder.native()) + std::string(name.substr(1));
}

/// Takes the text before `separator` off the front.
std::string_view take(std::string_view& text, char separator) {
    const std::string_view front = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(front.size() + 1, text.size()));
    return front;
}

}  // namespace

std::string hashOf(std::string_view bytes) {
    return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string makeManifest(const std::set<fs::path>& files, const MovingFolders& folders,
                         Clock::time_point start) {
    std::string manifest;
    for (const fs::path& file : files) {
        const std::string content = contentOf(file.c_str());
        const Status status = statusOf(file.c_str());
        const bool isForeign = !isBelow(file, folders.build) && content != "folder";
        if (content == "unreadable" || (isForeign && status.changed > start)) {
            return {};
        }
        const bool isSettled = status.changed + kCoarsestClock < start;
        manifest += fmt::format("{} {} {}", content, isSettled ? status.stamp : "new",
                                marked(file, folders));
        manifest += '\0';
    }
    return manifest.append(kEnd);
}

bool isCurrent(std::string_view manifest, const MovingFolders& folders) {
    while (manifest != kEnd) {
        std::string_view entry = take(manifest, '\0');
        const std::string_view content = take(entry, ' ');
        const std::string_view stamp = take(entry, ' ');
        if (entry.empty()) {
            return false;
        }
        const std::string file = unmarked(entry, folders);
        if (statusOf(file.c_str()).stamp != stamp && contentOf(file.c_str()) != content) {
            return false;
        }
    }
    return true;
}

}  // namespace retick
