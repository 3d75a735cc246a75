#include "traces/trace_index.h"

#include "traces/byte_stream.h"
#include "traces/format.h"
#include "traces/tick_columns.h"

namespace retick {

TraceIndex::TraceIndex(std::filesystem::path path, ReadOptions options)
    : path_(std::move(path)), options_(std::move(options)), version_(version()) {
    const Format& format = formatOf(path_);
    TickColumns columns;
    const auto reader = format.read(ByteSource(path_), columns, options_);
    while (reader->nextTrace()) {
        starts_.push_back(format.tracesStandAlone ? reader->traceStart() : Mark{reader->offset()});
    }
    end_ = reader->offset();
    statesExpectations_ = reader->statesExpectations();
}

bool TraceIndex::canSeek(const std::filesystem::path& path) {
    return formatOf(path).tracesStandAlone && !isCompressed(path.native());
}

std::uint64_t TraceIndex::bytes(std::size_t trace) const {
    return (trace + 1 < size() ? starts_[trace + 1].offset : end_) - starts_.at(trace).offset;
}

std::unique_ptr<TraceReader> TraceIndex::open(std::size_t trace, TraceTarget& target) const {
    const Format& format = formatOf(path_);
    ByteSource source(path_);
    if (version() != version_) {
        throw Error({.message = "the file changed while it was being read",
                     .file = source.name(),
                     .help = "run again when nothing writes to it"});
    }
    if (trace >= size()) {
        throw noSuchTrace(source.name(), trace, size());
    }
    if (format.tracesStandAlone) {
        source.seek(starts_[trace]);
    }
    auto reader = format.read(std::move(source), target, options_);
    for (std::size_t skipped = 0; !format.tracesStandAlone && skipped < trace; ++skipped) {
        reader->nextTrace();
    }
    return reader;
}

std::pair<std::filesystem::file_time_type, std::uintmax_t> TraceIndex::version() const {
    std::error_code ignored;
    return {std::filesystem::last_write_time(path_, ignored),
            std::filesystem::file_size(path_, ignored)};
}

}  // namespace retick
