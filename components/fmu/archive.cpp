#include "components/fmu/archive.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <unordered_map>

#include "components/process/on_demand.h"
#include "traces/files.h"

namespace retick::fmu {
namespace fs = std::filesystem;
namespace {

RETICK_ON_DEMAND(zip_discard);
RETICK_ON_DEMAND(zip_error_fini);
RETICK_ON_DEMAND(zip_error_init_with_code);
RETICK_ON_DEMAND(zip_error_strerror);
RETICK_ON_DEMAND(zip_fclose);
RETICK_ON_DEMAND(zip_file_get_external_attributes);
RETICK_ON_DEMAND(zip_file_strerror);
RETICK_ON_DEMAND(zip_fopen_index);
RETICK_ON_DEMAND(zip_fread);
RETICK_ON_DEMAND(zip_get_num_entries);
RETICK_ON_DEMAND(zip_open);
RETICK_ON_DEMAND(zip_stat_index);
RETICK_ON_DEMAND(zip_strerror);

constexpr std::uint64_t kMaxUnpackedSize = std::uint64_t{8} << 30;
constexpr std::uint64_t kMaxDescriptionSize = std::uint64_t{256} << 20;
constexpr std::int64_t kMaxEntries = 200'000;

bool leavesFolder(const fs::path& path) {
    return path.is_absolute() || std::find(path.begin(), path.end(), "..") != path.end();
}

bool isLink(zip_t* archive, zip_uint64_t index) {
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    zip_file_get_external_attributes(archive, index, 0, &system, &attributes);
    return system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
}

std::string describeZipError(int code) {
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    std::string text = zip_error_strerror(&error);
    zip_error_fini(&error);
    return text;
}

}  // namespace

Archive::Archive(fs::path file) : file_(std::move(file)), zip_(nullptr, zip_discard) {
    int code = 0;
    zip_.reset(zip_open(file_.c_str(), ZIP_RDONLY, &code));
    if (!zip_) {
        fail("cannot open the FMU: " + describeZipError(code),
             code == ZIP_ER_NOZIP ? "an FMU is a zip archive; this file is something else, such as "
                                    "a Git LFS pointer, or it was cut short"
                                  : "");
    }
    const zip_int64_t count = zip_get_num_entries(zip_.get(), 0);
    if (count > kMaxEntries) {
        fail(fmt::format("the archive has more than {} entries", kMaxEntries));
    }
    std::unordered_map<std::string, zip_uint32_t> checksums;
    std::uint64_t total = 0;
    for (zip_uint64_t index = 0; index < static_cast<zip_uint64_t>(count); ++index) {
        zip_stat_t status;
        if (zip_stat_index(zip_.get(), index, 0, &status) != 0) {
            fail(fmt::format("the archive is broken: {}", zip_strerror(zip_.get())));
        }
        // Some tools on Windows write backslashes, though the zip format forbids them.
        std::string name = status.name;
        std::replace(name.begin(), name.end(), '\\', '/');
        if (leavesFolder(name)) {
            fail(fmt::format("the archive has a path that leaves its folder: '{}'", status.name));
        }
        if (status.size > kMaxUnpackedSize - total) {
            fail(fmt::format("the archive unpacks to more than {} GB", kMaxUnpackedSize >> 30));
        }
        total += status.size;
        const fs::path path = fs::path(name).lexically_normal();
        if (!path.has_filename() || path == ".") {
            continue;
        }
        if (const auto [first, isNew] = checksums.emplace(path, status.crc); isNew) {
            entries_.push_back({path, index, status.size, isLink(zip_.get(), index)});
        } else if (first->second != status.crc) {
            fail(fmt::format("the archive holds two different files named '{}'", path.string()));
        }
    }
}

void Archive::fail(std::string message, std::string help) const {
    throw Error(Diagnostic{.message = std::move(message), .file = file_, .help = std::move(help)});
}

std::vector<std::string> Archive::names() const {
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        names.push_back(entry.name);
    }
    return names;
}

void Archive::copy(const Entry& entry, const std::function<void(std::string_view)>& take) const {
    const auto broken = [&](std::string_view reason) {
        fail(fmt::format("cannot unpack '{}': {}", entry.name, reason));
    };
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(
        zip_fopen_index(zip_.get(), entry.index, 0), zip_fclose);
    if (!stream) {
        broken(zip_strerror(zip_.get()));
    }
    std::string buffer(std::min<std::uint64_t>(entry.size + 1, 1U << 16), '\0');
    std::uint64_t left = entry.size;
    while (const zip_int64_t count = zip_fread(stream.get(), buffer.data(), buffer.size())) {
        if (count < 0) {
            broken(zip_file_strerror(stream.get()));
        }
        if (static_cast<std::uint64_t>(count) > left) {
            broken("it is longer than the archive says");
        }
        left -= count;
        take(std::string_view(buffer).substr(0, count));
    }
}

std::string Archive::content(const Entry& entry, std::uint64_t limit) const {
    if (entry.size > limit) {
        fail(fmt::format("'{}' is longer than {} bytes", entry.name, limit));
    }
    std::string text;
    copy(entry, [&](std::string_view bytes) { text += bytes; });
    return text;
}

SourceText Archive::read(const std::string& name) const {
    std::string help;
    for (const Entry& entry : entries_) {
        if (entry.name == name) {
            return {file_ / name, content(entry, kMaxDescriptionSize)};
        }
        if (entry.name.ends_with('/' + name)) {
            help =
                fmt::format("it has '{}': zip what is in the folder, not the folder", entry.name);
        }
    }
    fail(fmt::format("the archive has no '{}'", name), help);
}

void Archive::unpack(const fs::path& folder, const Abort& abort) const {
    for (const Entry& entry : entries_) {
        if (entry.name.starts_with("sources/") || entry.name.starts_with("documentation/")) {
            continue;
        }
        const fs::path path = folder / entry.name;
        std::error_code error;
        fs::create_directories(path.parent_path(), error);
        if (!error && entry.isLink) {
            // Links that only lead down cannot be chained into one that leads out.
            const fs::path target = content(entry, PATH_MAX);
            if (leavesFolder(target)) {
                fail(fmt::format("the archive has a link that leaves its folder: '{}' to '{}'",
                                 entry.name, target.string()));
            }
            fs::create_symlink(target, path, error);
        } else if (!error) {
            std::ofstream out(path, std::ios::binary);
            copy(entry, [&](std::string_view bytes) {
                abort.check();
                out << bytes;
            });
            out.close();
            if (!out) {
                throw systemError("write", path);
            }
            // FMUs that wrap a tool start programs, but many zip tools drop permissions.
            fs::permissions(path, fs::perms::owner_all, error);
        }
        if (error) {
            fail(fmt::format("cannot unpack '{}': {}", entry.name, error.message()));
        }
    }
}

}  // namespace retick::fmu
