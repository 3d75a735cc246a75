#include "traces/atomic_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <optional>
#include <random>

#include "traces/byte_stream.h"
#include "traces/files.h"

namespace retick {
namespace {

namespace fs = std::filesystem;

fs::path folderOf(const fs::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

/// The name behind all symbolic links, which need not exist. Nothing for what cannot be replaced:
/// a device, a pipe, or a name for an open descriptor such as /dev/stdout.
std::optional<fs::path> replaceableFile(fs::path path) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 ? !S_ISREG(status.st_mode) : errno != ENOENT) {
        return std::nullopt;
    }
    std::error_code fault;
    while (fs::is_symlink(path, fault)) {
        if (fs::canonical(folderOf(path), fault).native().starts_with("/proc/")) {
            return std::nullopt;
        }
        path = folderOf(path) / fs::read_symlink(path);
    }
    return path;
}

/// Runs a few system calls to their end even if this process is killed, by letting a child in a
/// session of its own make them. Sets `errno` and tells false if they fail.
bool runToItsEnd(const std::function<bool()>& steps) {
    void* const shared =
        mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        return false;
    }
    int& result = *static_cast<int*>(shared);
    result = EINTR;
    const pid_t child = fork();
    if (child == 0) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, nullptr);
        setsid();
    }
    if (child <= 0) {
        result = steps() ? 0 : errno;
    }
    if (child == 0) {
        _exit(0);
    }
    while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    const int fault = result;
    munmap(shared, sizeof(int));
    errno = fault;
    return fault == 0;
}

/// The space is taken first, so that a full disk stops the copy before it begins.
bool copyContent(int from, int to) {
    const off_t size = lseek(from, 0, SEEK_END);
    if (size > 0 && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP) {
        return false;
    }
    for (off_t done = 0; done < size;) {
        if (sendfile(to, from, &done, static_cast<std::size_t>(size - done)) <= 0) {
            return false;
        }
    }
    return ftruncate(to, size) == 0 && fsync(to) == 0;
}

bool copyPermissions(int from, const struct stat& status, int to) {
    // Only root may give a file away, but a member of its group can keep that.
    if (fchown(to, status.st_uid, status.st_gid) != 0) {
        std::ignore = fchown(to, static_cast<uid_t>(-1), status.st_gid);
    }
    constexpr const char* kAccessList = "system.posix_acl_access";
    char list[4096];
    if (const ssize_t size = fgetxattr(from, kAccessList, list, sizeof list); size > 0) {
        fsetxattr(to, kAccessList, list, static_cast<std::size_t>(size), 0);
    }
    return fchmod(to, status.st_mode & 07777) == 0 || errno == EPERM;
}

}  // namespace

struct AtomicFile::State {
    explicit State(const fs::path& name) : path(name) {
        if (isCompressed(path.native())) {
            compressor.emplace([this](std::string_view bytes) { writeRaw(bytes); });
        }
        if (path.native() == "-") {
            file = FileHandle(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
        } else if (target = replaceableFile(path); target) {
            require(access(target->c_str(), W_OK) == 0 || errno == ENOENT);
            openTemporary();
        } else {
            file = FileHandle(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
        }
        require(static_cast<bool>(file));
    }

    ~State() {
        if (isNamed) {
            unlink(temporary.c_str());
        }
    }

    void require(bool succeeded) const {
        if (!succeeded) {
            throw systemError("write", path.native() == "-" ? "<stdout>" : path);
        }
    }

    void openTemporary() {
        std::random_device random;
        temporary = folderOf(*target) / fmt::format(".retick-{:08x}{:08x}", random(), random());
        file = FileHandle(open(folderOf(*target).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
        // Network file systems have no unnamed files.
        if (!file && errno == EOPNOTSUPP) {
            file = FileHandle(open(temporary.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666));
            isNamed = static_cast<bool>(file);
        }
        linkSource = isNamed ? temporary.string() : fmt::format("/proc/self/fd/{}", file.get());
    }

    void writeRaw(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t count = write(file.get(), bytes.data(), bytes.size());
            require(count >= 0 || errno == EINTR);
            bytes.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
        }
    }

    void finish() {
        sink.flush();
        if (compressor) {
            compressor->finish();
            compressor.reset();
        }
    }

    bool linkAs(const fs::path& name) const {
        return linkat(AT_FDCWD, linkSource.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    }

    void syncFolder() const {
        const FileHandle folder(open(folderOf(*target).c_str(), O_RDONLY | O_CLOEXEC));
        if (folder) {
            fsync(folder.get());
        }
    }

    /// Waits for other writers. One of them may have put a new file in the place of the locked one.
    FileHandle lockTarget() const {
        while (true) {
            FileHandle locked(open(target->c_str(), O_WRONLY | O_CLOEXEC));
            struct stat held {};
            struct stat named {};
            require(locked && flock(locked.get(), LOCK_EX) == 0);
            require(fstat(locked.get(), &held) == 0 && stat(target->c_str(), &named) == 0);
            if (held.st_ino == named.st_ino && held.st_dev == named.st_dev) {
                return locked;
            }
        }
    }

    void replace(const FileHandle& locked) const {
        struct stat old {};
        require(fstat(locked.get(), &old) == 0);
        if (old.st_nlink > 1) {
            // A rename would part the file from its other names.
            require(runToItsEnd([&] { return copyContent(file.get(), locked.get()); }));
            return;
        }
        require(copyPermissions(locked.get(), old, file.get()) && fsync(file.get()) == 0);
        require(runToItsEnd([&] {
            if ((isNamed || linkAs(temporary)) && rename(temporary.c_str(), target->c_str()) == 0) {
                return true;
            }
            const int fault = errno;
            unlink(temporary.c_str());
            errno = fault;
            return false;
        }));
        syncFolder();
    }

    fs::path path;
    /// Nothing if `file` is the destination itself.
    std::optional<fs::path> target;
    /// The name that `file` has from the start if `isNamed`, or else for a moment.
    fs::path temporary;
    bool isNamed = false;
    std::string linkSource;
    FileHandle file;
    std::optional<Compressor> compressor;
    ByteSink sink{[this](std::string_view bytes) {
        compressor ? compressor->write(bytes) : writeRaw(bytes);
    }};
};

AtomicFile::AtomicFile(const fs::path& path) : state_(std::make_unique<State>(path)) {}

AtomicFile::~AtomicFile() = default;

ByteSink& AtomicFile::sink() {
    return state_->sink;
}

ByteSource AtomicFile::readBack() {
    state_->finish();
    FileHandle copy(fcntl(state_->file.get(), F_DUPFD_CLOEXEC, 0));
    return {displayPath(state_->path).string(), fileStream(std::move(copy), state_->path)};
}

void AtomicFile::commit() {
    if (!commitIfNew()) {
        state_->replace(state_->lockTarget());
    }
}

bool AtomicFile::commitIfNew() {
    State& state = *state_;
    state.finish();
    if (!state.target) {
        return true;
    }
    if (access(state.target->c_str(), F_OK) == 0) {
        return false;
    }
    state.require(fsync(state.file.get()) == 0);
    if (!state.linkAs(*state.target)) {
        if (errno == EEXIST) {
            return false;
        }
        // FAT and some shared folders have no hard links.
        state.require(state.isNamed && rename(state.temporary.c_str(), state.target->c_str()) == 0);
    }
    state.syncFolder();
    return true;
}

void writeFile(const fs::path& path, std::string_view content) {
    AtomicFile file(path);
    file.sink().write(content);
    file.commit();
}

void updateFile(const fs::path& path, const std::function<void(ByteSink&)>& write) {
    AtomicFile next(path);
    AtomicFile::State& state = *next.state_;
    if (!state.target) {
        throw Error(fmt::format("cannot change '{}': it is not a regular file", path.string()));
    }
    const FileHandle locked = state.lockTarget();
    write(state.sink);
    state.finish();
    state.replace(locked);
}

}  // namespace retick
