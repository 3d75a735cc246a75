#include "traces/amend.h"

#include <fmt/format.h>

#include <utility>

#include "traces/files.h"
#include "traces/tick_columns.h"

namespace retick {
namespace {

/// Puts pieces of text into a copy of a file, from front to back.
class Patcher {
public:
    Patcher(const std::filesystem::path& path, ByteSink& out)
        : ahead_(path), rest_(path), out_(out) {}

    std::string_view text(std::uint64_t first, std::uint64_t end) {
        ahead_.seek({first});
        ahead_.ensure(end - first);
        return ahead_.window().substr(0, end - first);
    }

    void replace(std::uint64_t first, std::uint64_t end, std::string_view text) {
        copyUpTo(first);
        out_.writeLines(text, rest_.lineEnd() == "\r" ? "\r" : "\n");
        rest_.seek({end});
    }

    void copyUpTo(std::uint64_t offset) {
        out_.write(rest_.offset() == 0 && rest_.hadByteOrderMark() ? kByteOrderMark : "");
        out_.copy(rest_, offset);
    }

private:
    ByteSource ahead_;
    ByteSource rest_;
    ByteSink& out_;
};

Error lostTick(const std::filesystem::path& path, std::size_t trace, Tick tick) {
    return Error({.message = fmt::format("trace {} has no tick {} to change", trace, tick),
                  .file = displayPath(path).string()});
}

/// False, with nothing written, if the format cannot do that.
bool amendInPlace(const std::filesystem::path& path, const Amendments& amendments,
                  const Reading& reading, ByteSink& out) {
    TickColumns columns(reading.inputs, reading.outputs, reading.timing);
    const auto reader = formatOf(path).read(ByteSource(path), columns, reading.options);
    Patcher patcher(path, out);
    std::size_t tracesFound = 0;
    for (const auto& [trace, ticks] : amendments) {
        for (; tracesFound <= trace; ++tracesFound) {
            if (!reader->nextTrace()) {
                throw noSuchTrace(displayPath(path).string(), trace, tracesFound);
            }
        }
        Tick tick = 0;
        bool followsCorrection = false;
        for (auto next = ticks.begin(); next != ticks.end() || followsCorrection; ++tick) {
            const std::uint64_t first = reader->offset();
            if (!columns.read(*reader)) {
                break;
            }
            const bool isCorrected = next != ticks.end() && next->first == tick;
            if (std::exchange(followsCorrection, isCorrected) || isCorrected) {
                const std::uint64_t end = reader->offset();
                const auto amended = reader->amendTick(
                    patcher.text(first, end),
                    isCorrected ? (next++)->second : std::span<const Correction>());
                if (!amended) {
                    return false;
                }
                patcher.replace(first, end, *amended);
            }
        }
        if (const auto lost = ticks.lower_bound(tick); lost != ticks.end()) {
            throw lostTick(path, trace, lost->first);
        }
    }
    patcher.copyUpTo(UINT64_MAX);
    return true;
}

void rewrite(const std::filesystem::path& path, const Amendments& amendments,
             const Reading& reading, ByteSink& out) {
    TickColumns columns(reading.inputs, reading.outputs, reading.timing);
    const Format& format = formatOf(path);
    const auto reader = format.read(ByteSource(path), columns, reading.options);
    const auto writer = format.write(out, columns.layout());
    const Amendments::mapped_type none;
    for (std::size_t trace = 0; reader->nextTrace(); ++trace) {
        const auto& ticks = amendments.contains(trace) ? amendments.at(trace) : none;
        writer->beginTrace({});
        for (Tick tick = 0; columns.read(*reader); ++tick) {
            if (const auto found = ticks.find(tick); found != ticks.end()) {
                for (const Correction& correction : found->second) {
                    columns.column(correction.name, correction.side, {})
                        .set(TickColumns::kRow, correction.value);
                }
            }
            writer->writeTick(TickColumns::kRow);
        }
    }
    writer->finish();
}

}  // namespace

bool amendFile(const std::filesystem::path& path, const Amendments& amendments,
               const Reading& reading, ByteSink& out) {
    if (amendInPlace(path, amendments, reading, out)) {
        return true;
    }
    rewrite(path, amendments, reading, out);
    return false;
}

}  // namespace retick
