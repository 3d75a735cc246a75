// The ways in which new traces join those of a file.
#include <fmt/format.h>

#include <set>

#include "traces/format.h"
#include "traces/table/port_table.h"
#include "traces/tick_columns.h"

namespace retick {
namespace {

/// The bytes that the new traces take the place of.
struct Gap {
    std::size_t trace = 0;
    std::uint64_t first = UINT64_MAX;
    std::uint64_t end = UINT64_MAX;
};

/// Reads every tick, since traces behind a broken file could not be trusted to keep their number.
Gap gapAtEnd(FileReader& reader, TickColumns& columns) {
    Gap gap;
    for (; reader.nextTrace(); ++gap.trace) {
        while (columns.read(reader)) {
        }
    }
    gap.first = gap.end = reader.appendOffset();
    return gap;
}

Gap gapOfTrace(FileReader& reader, TickColumns& columns, const Merge& merge) {
    for (std::size_t trace = 0; trace <= *merge.replace; ++trace) {
        if (!reader.nextTrace()) {
            throw noSuchTrace(merge.old().name(), *merge.replace, trace);
        }
    }
    Gap gap{*merge.replace, reader.traceStart().offset};
    try {
        while (columns.read(reader)) {
        }
        gap.end = reader.traceEnd();
    } catch (const Error&) {
        // To record a broken trace anew is the way to mend it.
        gap.end = reader.nextTrace() ? reader.traceStart().offset : UINT64_MAX;
    }
    return gap;
}

/// Passes over the old trace, and over the rest of its last line if that is blank.
void skipGap(ByteSource& old, const Gap& gap) {
    ByteSink nowhere([](std::string_view) {});
    nowhere.copy(old, gap.end);
    old.ensure(ByteSource::kPadding);
    const std::size_t next = old.window().find_first_not_of(" \t\r");
    if (!nowhere.atLineStart() && next != std::string_view::npos && old.window()[next] == '\n') {
        old.consume(old.begin() + next + 1);
    }
}

using Name = std::pair<std::string, Side>;

std::vector<Name> namesInHeader(const Merge& merge, ByteSource table) {
    TickColumns columns({}, {}, merge.layout.timing);
    merge.format.read(std::move(table), columns, {})->nextTrace();
    std::vector<Name> names;
    names.reserve(columns.layout().fields.size());
    for (const Field& field : columns.layout().fields) {
        names.emplace_back(field.name, field.side);
    }
    return names;
}

/// Gives each name of `having` a column, in that order, and tells those that `lacking` lacks.
std::vector<Field> fieldsOnlyIn(const std::vector<Name>& having, const std::vector<Name>& lacking,
                                TickColumns& columns) {
    const std::set<Name> known(lacking.begin(), lacking.end());
    std::vector<Field> fields;
    for (const auto& [name, side] : having) {
        const Column& column = columns.column(name, side, {});
        if (!known.contains({name, side})) {
            fields.push_back({name, side, &column});
        }
    }
    return fields;
}

/// Leaves open the outputs that its file had no column for, so that it means what it did.
void copyTrace(TraceReader& reader, TickColumns& columns, const std::vector<Field>& lacking,
               TraceWriter& writer) {
    std::vector<Column*> open;
    for (const Field& field : lacking) {
        if (field.side != Side::Input) {
            open.push_back(&columns.column(field.name, field.side, {}));
        }
    }
    writer.beginTrace({});
    while (columns.read(reader)) {
        for (Column* column : open) {
            column->set(TickColumns::kRow, Kind::Any);
        }
        writer.writeTick(TickColumns::kRow);
    }
}

}  // namespace

std::size_t spliceTraces(const Merge& merge, std::string_view separator) {
    TickColumns columns;
    const auto reader = merge.format.read(merge.old(), columns, {});
    const Gap gap =
        merge.replace ? gapOfTrace(*reader, columns, merge) : gapAtEnd(*reader, columns);

    ByteSource old = merge.old();
    merge.out.copy(old, gap.first);
    if (old.offset() > 0 && !merge.out.atLineStart()) {
        merge.out.write(old.lineEnd());
    }
    ByteSource added = merge.added();
    added.ensure(separator.size());
    if (gap.trace > 0 && !added.window().starts_with(separator)) {
        merge.out.writeLines(separator, old.lineEnd());
        merge.out.write(separator.ends_with('\n') ? "" : old.lineEnd());
    }
    do {
        merge.out.writeLines(added.window(), old.lineEnd());
        added.consume(added.end());
    } while (added.fill());
    skipGap(old, gap);
    merge.out.copy(old);
    return gap.trace;
}

std::size_t rewriteTraces(const Merge& merge) {
    TickColumns columns({}, {}, merge.layout.timing);
    const std::vector<Name> oldNames = namesInHeader(merge, merge.old());
    const std::vector<Name> addedNames = namesInHeader(merge, merge.added());
    const std::vector<Field> dropped = fieldsOnlyIn(oldNames, addedNames, columns);
    const std::vector<Field> gained = fieldsOnlyIn(addedNames, oldNames, columns);
    const std::string file = merge.old().name();
    const PortTable ports(inputsOf(merge.layout), {});
    const auto old = merge.format.read(merge.old(), columns, {});
    const auto added = merge.format.read(merge.added(), columns, {});
    const auto writer = merge.format.write(merge.out, columns.layout());
    const auto copyAdded = [&] {
        while (added->nextTrace()) {
            copyTrace(*added, columns, dropped, *writer);
        }
    };
    const auto copyOld = [&] {
        for (const Field& field : gained) {
            if (field.side == Side::Input) {
                ports.requireNoVariable(field.name, file);
            }
        }
        copyTrace(*old, columns, gained, *writer);
    };
    std::size_t count = 0;
    for (; old->nextTrace(); ++count) {
        merge.replace == count ? copyAdded() : copyOld();
    }
    if (merge.replace >= count) {
        throw noSuchTrace(file, *merge.replace, count);
    }
    copyAdded();
    writer->finish();
    return merge.replace.value_or(count);
}

Error noSuchTrace(const std::string& file, std::size_t trace, std::size_t count) {
    return Error({.message = fmt::format("there is no trace {}", trace),
                  .file = file,
                  .help = count == 0 ? "the file has no traces"
                                     : fmt::format("its traces are 0 to {}", count - 1)});
}

}  // namespace retick
