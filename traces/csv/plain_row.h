// The quick way through a CSV row that holds only bare numbers, booleans and empty cells.
#pragma once

#include <cstdint>
#include <span>

#include "core/column.h"

namespace retick {

/// Where the cells of one CSV column go.
struct CsvSlot {
    Column* column = nullptr;
    /// Joined with the row by "and": all ones, or 0 for a column of the reader's own.
    Row rowMask = 0;
    /// The byte that ends its cells: the separator, or the first of the line break.
    char stop = '\n';
};

/// Reads the row at `first` and tells where its last cell ends. Null if it is not that plain, and
/// then some cells may have been set. 64 bytes behind `limit` must be readable.
const char* readPlainRow(const char* first, const char* limit, std::span<const CsvSlot> slots,
                         Row row, std::uint32_t line);

}  // namespace retick
