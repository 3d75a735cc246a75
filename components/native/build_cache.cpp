// builds/KEY/NAME/   a finished build with its manifest; a key has one for each state of its files
// making/NAME/       a build under way, which is renamed when it is whole
// usage              the bytes that the finished builds take, or somewhat more
//
// Whoever makes or uses a build holds a shared lock on its folder, and whoever removes one needs
// the exclusive lock. The system lets go of a killed process's locks.
#include "components/native/build_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <optional>
#include <sstream>
#include <thread>

#include "components/native/manifest.h"
#include "components/process/descriptor.h"
#include "components/process/temporary_folder.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

constexpr double kDefaultMegabytes = 1024;
constexpr std::size_t kBuildsPerKey = 4;
/// Longer than a step of the clock that stamps files, and the pause between two tries for a lock.
constexpr std::chrono::milliseconds kMoment{11};

/// What keeps a build's folder in place.
struct Hold {
    fs::path folder;
    Descriptor lock{};
    /// Set for a build that is not kept.
    std::unique_ptr<TemporaryFolder> temporary{};
};

Build buildOf(Hold hold) {
    const auto shared = std::make_shared<Hold>(std::move(hold));
    return {{shared, &shared->folder}, shared->temporary != nullptr};
}

/// Empty if there is none that can be written to.
fs::path cacheFolder() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    const fs::path base = cache != nullptr && *cache != '\0' ? fs::path(cache)
                          : home != nullptr && *home != '\0' ? fs::path(home) / ".cache"
                                                             : fs::path();
    if (base.empty()) {
        return {};
    }
    const fs::path folder = fs::absolute(base / "retick").lexically_normal();
    std::error_code error;
    fs::create_directories(folder / "making", error);
    return access((folder / "making").c_str(), W_OK) == 0 ? folder : fs::path();
}

std::uintmax_t sizeLimit() {
    double megabytes = kDefaultMegabytes;
    if (const char* text = std::getenv("RETICK_CACHE_MB"); text != nullptr && *text != '\0') {
        const char* end = text + std::string_view(text).size();
        if (std::from_chars(text, end, megabytes).ptr != end || !(megabytes >= 0)) {
            throw Error(fmt::format("RETICK_CACHE_MB is '{}', not a number of megabytes", text));
        }
    }
    return static_cast<std::uintmax_t>(std::min(megabytes, 1e9) * (1 << 20));
}

/// Closed if the folder is gone, or another holds a lock that is in the way.
Descriptor tryToLock(const fs::path& folder, int mode) {
    Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock && errno != ENOENT && errno != ENOTDIR) {
        throw systemError("open", folder);
    }
    struct stat status {};
    // A file system without locks lets everyone pass.
    if (lock && ((flock(lock.number(), mode | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
                 fstat(lock.number(), &status) != 0 || status.st_nlink == 0)) {
        lock.close();
    }
    return lock;
}

Descriptor waitForLock(const fs::path& folder, const Abort& abort) {
    while (true) {
        if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) {
            throw systemError("make the folder", folder);
        }
        if (Descriptor lock = tryToLock(folder, LOCK_EX)) {
            return lock;
        }
        abort.check();
        std::this_thread::sleep_for(kMoment);
    }
}

std::vector<fs::path> entriesOf(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        entries.push_back(entry->path());
    }
    return entries;
}

std::set<fs::path> filesBelow(const fs::path& folder) {
    std::set<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->is_regular_file(error)) {
            files.insert(entry->path());
        }
    }
    return files;
}

std::uintmax_t sizeOf(const fs::path& build) {
    constexpr std::uintmax_t kBlock = 4096;
    std::uintmax_t size = 2 * kBlock;
    for (const fs::path& file : filesBelow(build)) {
        struct stat status {};
        size += stat(file.c_str(), &status) == 0 ? status.st_size / kBlock * kBlock + kBlock : 0;
    }
    return size;
}

bool removeIfUnused(const fs::path& build) {
    const Descriptor lock = tryToLock(build, LOCK_EX);
    std::error_code error;
    return lock && fs::remove_all(build, error) > 0 && !error;
}

/// The one used longest ago comes first.
std::vector<fs::path> byLastUse(const std::vector<fs::path>& builds) {
    std::vector<std::pair<fs::file_time_type, fs::path>> timed;
    timed.reserve(builds.size());
    for (const fs::path& build : builds) {
        std::error_code error;
        timed.emplace_back(fs::last_write_time(build, error), build);
    }
    std::sort(timed.begin(), timed.end());
    std::vector<fs::path> sorted(timed.size());
    std::transform(timed.begin(), timed.end(), sorted.begin(),
                   [](const auto& pair) { return pair.second; });
    return sorted;
}

/// Removes builds until the rest take at most `target` bytes, and tells how many they take.
std::uintmax_t shrink(const fs::path& cache, std::uintmax_t target) {
    std::vector<fs::path> builds;
    std::uintmax_t usage = 0;
    for (const fs::path& key : entriesOf(cache / "builds")) {
        for (fs::path& build : entriesOf(key)) {
            usage += sizeOf(build);
            builds.push_back(std::move(build));
        }
    }
    for (const fs::path& build : byLastUse(builds)) {
        const std::uintmax_t size = usage > target ? sizeOf(build) : 0;
        if (size > 0 && removeIfUnused(build)) {
            usage -= std::min(usage, size);
        }
    }
    for (const fs::path& key : entriesOf(cache / "builds")) {
        if (const Descriptor lock = tryToLock(key, LOCK_EX)) {
            rmdir(key.c_str());
        }
    }
    return usage;
}

/// The running total spares most builds a walk through the whole cache.
void account(const fs::path& cache, std::uintmax_t added, const Abort& abort) {
    const Descriptor lock = waitForLock(cache, abort);
    const std::uintmax_t limit = sizeLimit();
    std::uintmax_t usage = 0;
    const bool isKnown = !(std::ifstream(cache / "usage") >> usage).fail();
    usage += added;
    if (!isKnown || usage > limit) {
        usage = shrink(cache, limit / 4 * 3);
    }
    std::ofstream(cache / "usage") << usage << '\n';
}

std::optional<Build> find(const fs::path& keyFolder, const fs::path& workspace) {
    for (const fs::path& build : entriesOf(keyFolder)) {
        Descriptor lock = tryToLock(build, LOCK_SH);
        std::ostringstream manifest;
        manifest << std::ifstream(build / "manifest").rdbuf();
        if (lock && isCurrent(manifest.view(), {build, workspace})) {
            futimens(lock.number(), nullptr);
            return buildOf({build, std::move(lock)});
        }
    }
    return std::nullopt;
}

/// Also removes what a run left that was killed together with its warden.
Hold startBuild(const fs::path& cache, const Abort& abort) {
    const Descriptor lock = waitForLock(cache, abort);
    for (const fs::path& abandoned : entriesOf(cache / "making")) {
        removeIfUnused(abandoned);
    }
    auto folder = std::make_unique<TemporaryFolder>(cache / "making");
    return {folder->path(), tryToLock(folder->path(), LOCK_SH), std::move(folder)};
}

/// Tells the manifest, which is empty if the build is not to be kept.
std::string runBuild(const fs::path& folder, const BuildKey& key, const LinkContext& context,
                     const std::function<void(Builder&)>& make) {
    const auto start = std::chrono::system_clock::now();
    std::this_thread::sleep_for(kMoment);
    Builder builder(folder, context);
    make(builder);
    fs::remove_all(builder.scratch());
    std::set<fs::path> files = filesBelow(folder);
    files.insert(builder.dependencies().begin(), builder.dependencies().end());
    std::string manifest = makeManifest(files, {folder, key.workspace}, start);
    builder.write("manifest", manifest);
    return builder.isKept() ? manifest : std::string();
}

std::string nameOf(const BuildKey& key) {
    std::string all;
    const std::string& workspace = key.workspace.native();
    for (std::string word : key.words) {
        for (std::size_t at = 0;
             !workspace.empty() && (at = word.find(workspace, at)) != std::string::npos;) {
            word.replace(at, workspace.size(), "{work}");
        }
        all += fmt::format("{}:", word.size()) + word;
    }
    return hashOf(all);
}

}  // namespace

std::string Build::read(std::string_view name) const {
    return readSource(folder() / name).text;
}

Build cachedBuild(const BuildKey& key, const LinkContext& context,
                  const std::function<void(Builder&)>& make) {
    const fs::path cache = cacheFolder();
    if (cache.empty()) {
        auto folder = std::make_unique<TemporaryFolder>();
        runBuild(folder->path(), key, context, make);
        return buildOf({folder->path(), {}, std::move(folder)});
    }
    const fs::path keyFolder = cache / "builds" / nameOf(key);
    if (std::optional<Build> build = find(keyFolder, key.workspace)) {
        return *build;
    }
    fs::create_directories(keyFolder.parent_path());
    const Descriptor turn = waitForLock(keyFolder, *context.abort);
    if (std::optional<Build> build = find(keyFolder, key.workspace)) {
        return *build;
    }
    Hold hold = startBuild(cache, *context.abort);
    if (runBuild(hold.folder, key, context, make).empty()) {
        return buildOf(std::move(hold));
    }
    const std::vector<fs::path> older = byLastUse(entriesOf(keyFolder));
    for (std::size_t index = 0; index + kBuildsPerKey <= older.size(); ++index) {
        removeIfUnused(older[index]);
    }
    account(cache, sizeOf(hold.folder), *context.abort);
    const fs::path kept = keyFolder / hold.folder.filename();
    fs::rename(hold.folder, kept);
    return buildOf({kept, std::move(hold.lock)});
}

}  // namespace retick
