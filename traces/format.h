// What a trace format provides. It defines one Format, which the table in formats.cpp names.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/value.h"
#include "traces/byte_sink.h"
#include "traces/byte_source.h"
#include "traces/reader.h"
#include "traces/writer.h"

namespace retick {

struct Format;

/// The value that one output of a tick is to have instead. It may be Absent.
struct Correction {
    std::string name;
    Side side = Side::Output;
    Value value{};
};

/// A reader that also knows how its file is laid out in bytes.
class FileReader : public TraceReader {
public:
    /// Where the trace that `nextTrace` just found starts, with the mark that opens it. Needed
    /// for `spliceTraces`.
    virtual Mark traceStart() const { return {}; }
    /// Where its last tick ends, once `readTick` has returned false. Comments behind it stay when
    /// the trace is replaced.
    virtual std::uint64_t traceEnd() const { return offset(); }
    /// Where new traces go once all are read, if that is not the end of the file.
    virtual std::uint64_t appendOffset() const { return UINT64_MAX; }
    /// The line of this trace's first tick that could as well be an empty row between ticks, or 0.
    virtual std::uint32_t firstEmptyRow() const { return 0; }

    /// `text` is the tick just read: the bytes between `offset()` before and after `readTick`.
    /// Gives it back with other outputs, and all else as written. Throws Error if the file cannot
    /// hold them. Nothing if the format cannot be changed in place and has to be written anew.
    /// The tick behind a corrected one comes too, for formats that carry values forward.
    virtual std::optional<std::string> amendTick(std::string_view /*text*/,
                                                 std::span<const Correction> /*corrections*/) {
        return std::nullopt;
    }
};

/// New traces on their way into a file that is not empty.
struct Merge {
    const Format& format;
    /// Each call reads from the start. `added` is a whole file from the format's own writer.
    std::function<ByteSource()> old;
    std::function<ByteSource()> added;
    /// The trace that they take the place of. By default they are appended.
    std::optional<std::size_t> replace;
    /// That of the new traces.
    const Layout& layout;
    /// Takes the whole new file. The old byte order mark is already in it.
    ByteSink& out;
};

struct Format {
    /// In lower case, such as ".eso".
    std::string_view extension;
    /// For messages.
    std::string_view name;
    std::unique_ptr<FileReader> (*read)(ByteSource source, TraceTarget& target,
                                        const ReadOptions& options);
    /// The writer ends its lines with LF, and does not flush the sink.
    std::unique_ptr<TraceWriter> (*write)(ByteSink& sink, const Layout& layout);
    /// Tells the number of the first new trace. Throws Error if they do not fit the file.
    std::size_t (*merge)(const Merge& merge);
    /// Whether its files mostly come from other tools, so that a change needs `--overwrite`.
    bool isForeign = false;
    /// Whether its files name their columns, so that all fields must be known before tick 0.
    bool hasColumns = false;
    /// What its reader says of that.
    bool listsWhatIsPresent = false;
};

/// The merge for formats whose files can be joined: it puts the added bytes behind the old ones,
/// or between a trace's `traceStart` and `traceEnd`. `separator` is the line that has to stand
/// between two traces, where the writer puts none before its first.
std::size_t spliceTraces(const Merge& merge, std::string_view separator = {});
/// The merge of last resort: reads all traces and writes them anew, which loses comments.
std::size_t rewriteTraces(const Merge& merge);
/// For a `replace` beyond the last of `count` traces.
Error noSuchTrace(const std::string& file, std::size_t trace, std::size_t count);

/// For writers. Throws Error if the field has no direction, or a name that cannot be read back.
void requireWritable(const Field& field, std::string_view format);
/// Throws Error if so many bytes are too many for a tick.
void requireWritableTick(std::size_t size);

std::span<const Format* const> allFormats();
/// By the extension, in any letter case and before a `.zst`. Null if there is none.
const Format* findFormat(std::string_view fileName);
/// The same, but throws an Error that lists the formats. "-" is ESO.
const Format& formatOf(const std::filesystem::path& path);

}  // namespace retick
