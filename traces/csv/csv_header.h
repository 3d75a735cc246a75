// Finds the header of a CSV file, and with it the separator.
#pragma once

#include <string>
#include <vector>

#include "traces/csv/csv_record.h"
#include "traces/table/port_table.h"

namespace retick {

struct CsvHeading {
    enum class Role : std::uint8_t { Signal, TraceNumber, TickNumber, Time, Unnamed };

    Role role = Role::Signal;
    std::string name{};
    /// Unknown for a plain name.
    Side side = Side::Unknown;
    Place place{};
};

struct CsvHeader {
    char separator = ',';
    std::vector<CsvHeading> headings;

    /// The number of the column with a role, or npos.
    std::size_t find(CsvHeading::Role role) const;
};

/// Leaves the cursor at the start of the header's line, behind any title. `time` is a column like
/// any other unless `hasTime`. Throws Error if there is no header, or a name comes twice.
CsvHeader findCsvHeader(TextCursor& cursor, const PortTable& ports, bool hasTime);

/// "in:", "out:", "extra:" or nothing.
std::string_view csvPrefix(Side side);

}  // namespace retick
