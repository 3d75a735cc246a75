// The table of trace formats.
#include <fmt/format.h>

#include "traces/byte_stream.h"
#include "traces/csv/csv.h"
#include "traces/eso.h"
#include "traces/files.h"
#include "traces/format.h"
#include "traces/jsonl.h"
#include "traces/ktrace/ktrace.h"
#include "traces/limits.h"
#include "traces/literal.h"
#include "traces/rif/rif.h"
#include "traces/vcd/vcd.h"

namespace retick {

std::span<const Format* const> allFormats() {
    // clang-format off
    static constexpr const Format* kFormats[] = {
        &kEsoFormat,
        &kEsiFormat,
        &kJsonlFormat,
        &kCsvFormat,
        &kRifFormat,
        &kVcdFormat,
        &kKtraceFormat,
    };
    // clang-format on
    return kFormats;
}

const Format* findFormat(std::string_view fileName) {
    fileName.remove_suffix(isCompressed(fileName) ? 4 : 0);
    const std::string_view extension =
        fileName.substr(std::min(fileName.rfind('.'), fileName.size()));
    for (const Format* format : allFormats()) {
        if (equalsIgnoringCase(extension, format->extension)) {
            return format;
        }
    }
    return nullptr;
}

const Format& formatOf(const std::filesystem::path& path) {
    if (const Format* format = path.native() == "-" ? &kEsoFormat : findFormat(path.native())) {
        return *format;
    }
    std::string known;
    for (const Format* format : allFormats()) {
        known += fmt::format("{}, ", format->extension);
    }
    throw Error(fmt::format("cannot tell the format of '{}'", displayPath(path).string()),
                fmt::format("a trace file ends in one of {}which .zst may follow", known));
}

void requireWritable(const Field& field, std::string_view format) {
    if (field.side == Side::Unknown) {
        throw Error(
            fmt::format("{} has to say whether '{}' is an input or an output", format, field.name),
            "name the inputs with --in, or mark the columns as in:NAME and out:NAME");
    }
    if (field.name.empty() || field.name.size() > kMaxNameLength) {
        throw Error(fmt::format("cannot write the name '{}': a name has 1 to {} bytes",
                                field.name.substr(0, 40), kMaxNameLength));
    }
}

void requireWritableTick(std::size_t size) {
    if (size >= kMaxTickSize) {
        throw Error(fmt::format("cannot write a tick that is larger than the limit of {} MiB",
                                kMaxTickSize >> 20));
    }
}

}  // namespace retick
