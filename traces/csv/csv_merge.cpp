// Adds traces to a CSV file. Old rows stay as written, and gain a cell only for a new column.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "traces/csv/csv.h"
#include "traces/csv/csv_header.h"
#include "traces/csv/csv_value.h"
#include "traces/literal.h"

namespace retick {
namespace {

using Role = CsvHeading::Role;
constexpr std::size_t kNone = std::string::npos;

class CsvMerger {
public:
    explicit CsvMerger(const Merge& merge)
        : merge_(merge),
          ports_(inputsOf(merge.layout), outputsOf(merge.layout)),
          old_(merge.old()),
          added_(merge.added()),
          oldHeader_(findCsvHeader(old_, ports_, merge.layout.timing.step.has_value())),
          addedHeader_(findCsvHeader(added_, ports_, merge.layout.timing.step.has_value())),
          traceColumn_(oldHeader_.find(Role::TraceNumber)) {}

    std::size_t run();

private:
    void matchColumns();
    void copyHeader();
    void copyRow();
    std::string fillerFor(const CsvHeading& heading) const;
    void writeAdded(std::size_t firstNumber);
    std::size_t numberOf(const CsvRecord& record, std::size_t column);
    void endLine();

    const Merge& merge_;
    PortTable ports_;
    TextCursor old_;
    TextCursor added_;
    CsvHeader oldHeader_;
    CsvHeader addedHeader_;
    std::size_t traceColumn_;
    /// For each column of the result, that of the added rows or kNone. New columns come last.
    std::vector<std::size_t> sources_;
    CsvRecord record_;
    std::string scratch_;
    bool hasDecimalComma_ = false;
};

void CsvMerger::matchColumns() {
    std::map<std::tuple<Role, std::string, Side>, std::size_t> oldColumns;
    const auto keyOf = [](const CsvHeading& heading, Side side) {
        return std::tuple(heading.role, heading.role == Role::Signal ? heading.name : "", side);
    };
    for (const CsvHeading& heading : oldHeader_.headings) {
        oldColumns.emplace(keyOf(heading, heading.side), sources_.size());
        sources_.push_back(kNone);
    }
    for (std::size_t index = 0; index < addedHeader_.headings.size(); ++index) {
        const CsvHeading& heading = addedHeader_.headings[index];
        auto found = oldColumns.find(keyOf(heading, heading.side));
        found = found != oldColumns.end() ? found : oldColumns.find(keyOf(heading, Side::Unknown));
        if (found != oldColumns.end() && sources_[found->second] == kNone) {
            sources_[found->second] = index;
        } else if (heading.role == Role::Signal || heading.role == Role::TraceNumber) {
            sources_.push_back(index);
        }
    }
}

void CsvMerger::endLine() {
    merge_.out.write(old_.source().lineEnd());
}

void CsvMerger::copyHeader() {
    ByteSource title = merge_.old();
    merge_.out.copy(title, old_.offset());
    record_.read(added_, ',');
    std::string names;
    for (const std::size_t source : std::span(sources_).subspan(oldHeader_.headings.size())) {
        (names += oldHeader_.separator) += record_.cells[source].raw;
    }
    added_.passLines(record_.end);
    record_.read(old_, oldHeader_.separator);
    merge_.out.write(record_.text);
    merge_.out.write(names);
    endLine();
    old_.passLines(record_.end);
}

/// What an old row says under a new column, so that it means what it did.
std::string CsvMerger::fillerFor(const CsvHeading& heading) const {
    if (heading.role == Role::TraceNumber) {
        return "0";
    }
    if (heading.side != Side::Input) {
        return "*";
    }
    ports_.requireNoVariable(heading.name, old_.source().name());
    return "";
}

void CsvMerger::copyRow() {
    const std::size_t width = oldHeader_.headings.size();
    const std::vector<CsvCell>& cells = record_.cells;
    // Without a tick column, a row of empty cells is a tick unless it lacks a variable's value.
    const bool isBlankRow =
        record_.isEmpty() &&
        (cells.size() < width ||
         std::any_of(oldHeader_.headings.begin(), oldHeader_.headings.end(),
                     [&](const CsvHeading& heading) {
                         const Port* port =
                             heading.side == Side::Unknown ? ports_.find(heading.name) : nullptr;
                         return port != nullptr
                                    ? port->type.isVariable
                                    : heading.role != Role::Signal && heading.role != Role::Unnamed;
                     }));
    if (sources_.size() == width || isBlankRow) {
        merge_.out.write({old_.at(), record_.end});
        if (!merge_.out.atLineStart()) {
            endLine();
        }
        return;
    }
    const std::string_view last = cells[std::min(cells.size(), width) - 1].raw;
    std::string row(record_.text.data(), last.data() + last.size());
    row.append(width - std::min(cells.size(), width), oldHeader_.separator);
    for (const std::size_t source : std::span(sources_).subspan(width)) {
        (row += oldHeader_.separator) += fillerFor(addedHeader_.headings[source]);
    }
    merge_.out.write(row);
    endLine();
}

std::size_t CsvMerger::numberOf(const CsvRecord& record, std::size_t column) {
    const CsvCell& cell = record.cells[std::min(column, record.cells.size() - 1)];
    const std::optional<Value> number = parseNumber(cell.text(scratch_));
    if (column >= record.cells.size() || !number || !number->fitsIn(32, false)) {
        throw old_.source().error(cell.place, cell.raw.size(), "expected the number of a trace");
    }
    return number->word();
}

void CsvMerger::writeAdded(std::size_t firstNumber) {
    CsvRecord record;
    while (added_.more()) {
        record.read(added_, ',');
        const std::size_t number = numberOf(record, 0);
        if (merge_.replace && number > 0) {
            throw Error("one trace of a CSV file cannot be replaced by several");
        }
        const bool isTick = !record.cells[1].isEmpty();
        if (!isTick && oldHeader_.find(Role::TickNumber) == kNone) {
            throw Error("a CSV file with no tick column cannot hold a trace without ticks");
        }
        std::string row;
        for (const std::size_t source : sources_) {
            const std::string cell = source == 0       ? std::to_string(firstNumber + number)
                                     : source == kNone ? ""
                                                       : std::string(record.cells[source].raw);
            row += hasDecimalComma_ ? withDecimalComma(cell, oldHeader_.separator) : cell;
            row += oldHeader_.separator;
        }
        row.pop_back();
        merge_.out.write(row);
        endLine();
        added_.passLines(record.end);
    }
}

std::size_t CsvMerger::run() {
    matchColumns();
    copyHeader();
    std::size_t count = traceColumn_ == kNone ? 1 : 0;
    bool isPlaced = false;
    while (old_.more()) {
        record_.read(old_, oldHeader_.separator);
        if (!record_.isEmpty() && traceColumn_ != kNone) {
            count = numberOf(record_, traceColumn_) + 1;
        }
        for (const CsvCell& cell : record_.cells) {
            hasDecimalComma_ = hasDecimalComma_ || parseDecimalComma(cell.text(scratch_));
        }
        if (merge_.replace && count > *merge_.replace + 1 && !std::exchange(isPlaced, true)) {
            writeAdded(*merge_.replace);
        }
        if (!merge_.replace || count != *merge_.replace + 1) {
            copyRow();
        }
        old_.passLines(record_.end);
    }
    if (merge_.replace && *merge_.replace >= count) {
        throw noSuchTrace(old_.source().name(), *merge_.replace, count);
    }
    if (!isPlaced) {
        writeAdded(merge_.replace.value_or(count));
    }
    return merge_.replace.value_or(count);
}

}  // namespace

std::size_t mergeCsv(const Merge& merge) {
    return CsvMerger(merge).run();
}

}  // namespace retick
