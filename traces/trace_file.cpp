#include "traces/trace_file.h"

#include <fmt/format.h>

#include "traces/atomic_file.h"
#include "traces/files.h"
#include "traces/format.h"

namespace retick {

std::string_view traceExtension(std::string_view fileName) {
    const Format* format = findFormat(fileName);
    return format == nullptr ? std::string_view() : format->extension;
}

std::unique_ptr<TraceReader> openTrace(const std::filesystem::path& path, TraceTarget& target,
                                       const ReadOptions& options) {
    const Format& format = formatOf(path);
    return format.read(ByteSource(path), target, options);
}

void requireChangeable(const std::filesystem::path& path, bool overwrite) {
    const Format& format = formatOf(path);
    std::error_code fault;
    if (format.isForeign && !overwrite && std::filesystem::file_size(path, fault) > 0 && !fault) {
        throw Error({.message = fmt::format("a {} file mostly comes from another tool, and may be "
                                            "the only copy",
                                            format.name),
                     .file = displayPath(path).string(),
                     .help = "give --overwrite to change it"});
    }
}

struct TraceEdit::State {
    State(const std::filesystem::path& file, const Layout& fields, EditOptions editOptions)
        : path(file),
          format(formatOf(file)),
          layout(fields),
          options(editOptions),
          added(file),
          writer(format.write(added.sink(), layout)) {}

    std::size_t mergeInto(ByteSink& out) {
        requireChangeable(path, options.overwrite);
        const ByteSource old(path);
        out.write(old.hadByteOrderMark() ? kByteOrderMark : "");
        if (old.window().empty() && old.exhausted() && !options.replace) {
            ByteSource content = added.readBack();
            out.copy(content);
            return 0;
        }
        return format.merge({.format = format,
                             .old = [&] { return ByteSource(path); },
                             .added = [&] { return added.readBack(); },
                             .replace = options.replace,
                             .layout = layout,
                             .out = out});
    }

    std::filesystem::path path;
    const Format& format;
    const Layout& layout;
    EditOptions options;
    /// The new traces alone. The old file is locked and read only at the end.
    AtomicFile added;
    std::unique_ptr<TraceWriter> writer;
};

TraceEdit::TraceEdit(const std::filesystem::path& path, const Layout& layout, EditOptions options) {
    requireChangeable(path, options.overwrite);
    if (std::error_code fault; options.replace && !std::filesystem::exists(path, fault)) {
        throw noSuchTrace(displayPath(path).string(), *options.replace, 0);
    }
    state_ = std::make_unique<State>(path, layout, options);
}

TraceEdit::~TraceEdit() = default;

TraceWriter& TraceEdit::writer() {
    return *state_->writer;
}

std::size_t TraceEdit::commit() {
    State& state = *state_;
    state.writer->finish();
    std::size_t first = 0;
    if (state.options.discardOld) {
        state.added.commit();
    } else if (state.options.replace || !state.added.commitIfNew()) {
        updateFile(state.path, [&](ByteSink& out) { first = state.mergeInto(out); });
    }
    return first;
}

}  // namespace retick
