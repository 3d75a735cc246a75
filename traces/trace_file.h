// Opens trace files by name. The extension picks the format, and `.zst` may follow it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "traces/reader.h"
#include "traces/writer.h"

namespace retick {

/// The format's extension in lower case, such as ".eso" for "m.slow.ESO.zst". Empty if the name is
/// not that of a trace or a stimulus (".esi").
std::string_view traceExtension(std::string_view fileName);

/// The path "-" is standard input, in ESO syntax. Throws Error.
std::unique_ptr<TraceReader> openTrace(const std::filesystem::path& path, TraceTarget& target,
                                       const ReadOptions& options = {});

/// Throws Error if the file exists in a format that needs `overwrite`, and that is not given.
void requireChangeable(const std::filesystem::path& path, bool overwrite);

struct EditOptions {
    /// The trace that the new one takes the place of. By default new traces are appended.
    std::optional<std::size_t> replace{};
    /// Starts from an empty file instead.
    bool discardOld = false;
    /// Allows a change to a format that mostly comes from other tools.
    bool overwrite = false;
};

/// New traces for a file, which changes whole at `commit` or not at all. Its other traces and
/// comments stay byte for byte, and edits that run at the same time lose nothing.
class TraceEdit {
public:
    TraceEdit(const std::filesystem::path& path, const Layout& layout, EditOptions options = {});
    ~TraceEdit();

    TraceWriter& writer();
    /// Tells the number of the first new trace.
    std::size_t commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace retick
