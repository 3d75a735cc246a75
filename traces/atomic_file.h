// The one atomic write.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include "traces/byte_sink.h"
#include "traces/byte_source.h"

namespace retick {

/// The next content of a file. Until `commit` it has no name, so a kill leaves nothing behind.
/// The file keeps its permissions and its symbolic and hard links. A name ending in `.zst` is
/// compressed. A device, a pipe and "-" (standard output) are written straight. Faults are Errors.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();

    ByteSink& sink();
    /// Ends the content, and reads it from its start.
    ByteSource readBack();
    /// Puts the content on disk and in the file's place.
    void commit();
    /// The same, unless the file exists.
    bool commitIfNew();

private:
    friend void updateFile(const std::filesystem::path&, const std::function<void(ByteSink&)>&);
    struct State;
    std::unique_ptr<State> state_;
};

void writeFile(const std::filesystem::path& path, std::string_view content);

/// Replaces an existing file with what `write` makes of it, while other writers wait.
void updateFile(const std::filesystem::path& path, const std::function<void(ByteSink&)>& write);

}  // namespace retick
