// The parts of the CSV format. csv_reader.cpp has its grammar.
#pragma once

#include "traces/format.h"

namespace retick {

extern const Format kCsvFormat;

std::unique_ptr<FileReader> readCsv(ByteSource source, TraceTarget& target,
                                    const ReadOptions& options);
std::unique_ptr<TraceWriter> writeCsv(ByteSink& sink, const Layout& layout);
/// Puts new rows into the old file's order of columns, and keeps its rows as they are written.
std::size_t mergeCsv(const Merge& merge);

}  // namespace retick
