#include "traces/files.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace retick {

SourceText readSource(const std::filesystem::path& path, std::size_t limit) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                               &std::fclose);
    if (!file) {
        throw systemError("read", path);
    }
    SourceText source{displayPath(path).string(), {}};
    char chunk[16384];
    while (const std::size_t size = std::fread(chunk, 1, sizeof chunk, file.get())) {
        source.text.append(chunk, size);
        if (source.text.size() > limit) {
            throw Error(
                {.message = fmt::format("the file is larger than the limit of {} MiB", limit >> 20),
                 .file = source.file});
        }
    }
    if (std::ferror(file.get()) != 0) {
        throw systemError("read", path);
    }
    if (source.text.starts_with("\xEF\xBB\xBF")) {
        source.text.erase(0, 3);
    } else if (source.text.starts_with("\xFF\xFE") || source.text.starts_with("\xFE\xFF")) {
        throw Error({.message = "the file is in UTF-16",
                     .file = source.file,
                     .place = {1, 1},
                     .help = "save it as UTF-8"});
    }
    return source;
}

std::filesystem::path displayPath(const std::filesystem::path& path) {
    if (path.is_relative()) {
        return path;
    }
    auto normal = path.lexically_normal();
    auto relative = normal.lexically_relative(std::filesystem::current_path());
    return relative.empty() || *relative.begin() == ".." ? normal : relative;
}

Error systemError(std::string_view action, const std::filesystem::path& path) {
    const std::string reason = std::generic_category().message(errno);
    return Error(fmt::format("cannot {} '{}': {}", action, displayPath(path).string(), reason));
}

}  // namespace retick
