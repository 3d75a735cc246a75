// Reads CSV.
//
//     file    = title* header row*           cells are separated by `,`, `;` or a tab
//     heading = "trace" | "tick" | "time" | [ "in:" | "out:" | "extra:" ] NAME
//     cell    = nothing | "*" | number | true | false | array | ["'"] text
//
// A row is a tick, and an empty cell is an absent signal. A new number under `trace` starts a
// trace; a row with nothing but that number is a trace without ticks. `tick` counts from 0 in each
// trace. `time` is in seconds, and means something only if the simulator has a step. A row is at
// most kMaxTickSize, and one skips at most kMaxSkippedTraces numbers.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "traces/csv/csv.h"
#include "traces/csv/csv_header.h"
#include "traces/csv/csv_value.h"
#include "traces/csv/plain_row.h"
#include "traces/csv/resampler.h"
#include "traces/limits.h"
#include "traces/literal.h"

namespace retick {
namespace {

using Role = CsvHeading::Role;
constexpr std::size_t kNone = std::string::npos;
constexpr std::int64_t kMaxSkippedTraces = 10'000;

class CsvReader final : public FileReader {
public:
    CsvReader(ByteSource source, TraceTarget& target, ReadOptions options)
        : cursor_(std::move(source)), target_(target), options_(std::move(options)) {}

    bool nextTrace() override;
    bool readTick(Row row) override {
        return resampler_ ? resampler_->readTick(row) : readRow(row);
    }
    bool listsWhatIsPresent() const override { return false; }
    bool statesExpectations() const override { return statesExpectations_; }
    bool isEndless() const override { return resampler_ && options_.endless; }
    Place tickPlace() const override { return rowStart_.place; }
    std::uint64_t offset() const override { return cursor_.offset(); }
    std::uint32_t firstEmptyRow() const override { return firstEmptyRow_; }
    std::optional<std::string> amendTick(std::string_view text,
                                         std::span<const Correction> corrections) override;

private:
    void readHeader();
    void bindColumns(const PortTable& ports);
    bool readRow(Row row);
    bool tryPlainRow(Row row);
    bool findRecord();
    std::optional<std::int64_t> traceOfRecord();
    void checkRecord();
    void storeRecord(Row row);
    void storeCell(const CsvCell& cell, Column& column, Row row);
    bool mayBeGrouped(const Column& column) const {
        return header_.separator == ';' && column.type().base == Base::Integer;
    }
    bool hasGroupedCell(Row row) const;
    bool isInTime(double time) const;
    std::optional<double> ownNumber(std::size_t column) const;
    Error error(const CsvCell& cell, std::string message, std::string help = {}) const {
        return cursor_.source().error(cell.place, cell.raw.size(), std::move(message),
                                      std::move(help));
    }

    TextCursor cursor_;
    TraceTarget& target_;
    ReadOptions options_;
    CsvHeader header_;
    std::vector<CsvSlot> slots_;
    std::deque<Column> ownColumns_;
    std::optional<Resampler> resampler_;
    CsvRecord record_;
    std::string scratch_;

    std::size_t traceColumn_ = kNone;
    std::size_t tickColumn_ = kNone;
    std::size_t timeColumn_ = kNone;
    double step_ = 0;
    bool isOpen_ = false;
    bool hasHeader_ = false;
    bool statesExpectations_ = false;
    bool mayHavePlainRows_ = true;
    bool skipsEmptyRows_ = false;
    bool hasDecimalComma_ = false;

    std::int64_t trace_ = -1;
    /// The rows of this trace so far, and the time of the last one.
    Tick rows_ = 0;
    double time_ = 0;
    Mark rowStart_;
    std::uint32_t firstEmptyRow_ = 0;
};

void CsvReader::readHeader() {
    const PortTable ports(target_);
    step_ = target_.timing().step.value_or(0);
    header_ = findCsvHeader(cursor_, ports, step_ > 0);
    traceColumn_ = header_.find(Role::TraceNumber);
    tickColumn_ = header_.find(Role::TickNumber);
    timeColumn_ = header_.find(Role::Time);
    bindColumns(ports);
    record_.read(cursor_, header_.separator);
    cursor_.passLines(record_.end);
    hasHeader_ = true;
}

void CsvReader::bindColumns(const PortTable& ports) {
    const auto sideOf = [&](const CsvHeading& heading) {
        return heading.side == Side::Unknown ? options_.side : heading.side;
    };
    statesExpectations_ = std::any_of(header_.headings.begin(), header_.headings.end(),
                                      [&](const CsvHeading& heading) {
                                          return heading.role == Role::Signal &&
                                                 ports.isExpectation(heading.name, sideOf(heading));
                                      });
    if (timeColumn_ != kNone && !statesExpectations_) {
        resampler_.emplace(step_, options_.endless, [this](Row row) {
            return readRow(row) ? std::optional(time_) : std::nullopt;
        });
    }
    for (const CsvHeading& heading : header_.headings) {
        CsvSlot& slot = slots_.emplace_back(CsvSlot{.stop = header_.separator});
        if (heading.role != Role::Signal) {
            slot.column = &ownColumns_.emplace_back(Type::variable(Base::Real), 1);
            skipsEmptyRows_ |= heading.role != Role::Unnamed;
            mayHavePlainRows_ &= heading.role != Role::Unnamed;
            continue;
        }
        slot.column = &target_.column(heading.name, sideOf(heading), heading.place);
        slot.rowMask = ~Row{0};
        if (resampler_) {
            const Port* port = ports.find(heading.name, Side::Input);
            slot.column = &resampler_->stage(*slot.column, port != nullptr && port->isContinuous);
        }
        const Type& type = slot.column->type();
        mayHavePlainRows_ &= type.base != Base::String;
        // A row without a value for a variable cannot be a tick.
        skipsEmptyRows_ |= type.isVariable && heading.side == Side::Unknown && !options_.emptyHolds;
    }
    slots_.back().stop = cursor_.source().lineEnd() == "\r\n" ? '\r' : '\n';
}

bool CsvReader::nextTrace() {
    if (!std::exchange(isOpen_, true)) {
        readHeader();
    }
    bool found = hasHeader_ && trace_ < 0 && (traceColumn_ == kNone || findRecord());
    while (!found && hasHeader_ && traceColumn_ != kNone && findRecord()) {
        found = traceOfRecord() > trace_;
        if (!found) {
            cursor_.passLines(record_.end);
        }
    }
    ++trace_;
    rows_ = 0;
    firstEmptyRow_ = 0;
    if (resampler_) {
        resampler_->restart();
    }
    return found;
}

/// Splits the next row that is not blank, and leaves the cursor at its start.
bool CsvReader::findRecord() {
    while (cursor_.more()) {
        record_.read(cursor_, header_.separator);
        if (!record_.isEmpty() || (!skipsEmptyRows_ && record_.cells.size() >= slots_.size())) {
            return true;
        }
        cursor_.passLines(record_.end);
    }
    return false;
}

/// Nothing if its number is not one that may follow the present trace's.
std::optional<std::int64_t> CsvReader::traceOfRecord() {
    if (traceColumn_ == kNone) {
        return trace_;
    }
    const std::optional<Value> number =
        traceColumn_ < record_.cells.size()
            ? parseNumber(record_.cells[traceColumn_].text(scratch_))
            : std::nullopt;
    const double trace = number && number->kind() != Kind::Logic ? number->asReal() : -1;
    const auto present = static_cast<double>(trace_);
    const bool mayFollow =
        trace == std::trunc(trace) && trace >= present && trace <= present + kMaxSkippedTraces;
    return mayFollow ? std::optional(static_cast<std::int64_t>(trace)) : std::nullopt;
}

bool CsvReader::readRow(Row row) {
    if (mayHavePlainRows_ && cursor_.more() && tryPlainRow(row)) {
        return true;
    }
    while (findRecord() && !(traceOfRecord() > trace_)) {
        rowStart_ = cursor_.mark();
        cursor_.passLines(record_.end);
        checkRecord();
        const auto filled = std::count_if(record_.cells.begin(), record_.cells.end(),
                                          [](const CsvCell& cell) { return !cell.isEmpty(); });
        if (filled > 1 || traceColumn_ == kNone || tickColumn_ == kNone) {
            firstEmptyRow_ =
                filled == 0 && firstEmptyRow_ == 0 ? rowStart_.place.line : firstEmptyRow_;
            storeRecord(row);
            return true;
        }
    }
    return false;
}

std::optional<double> CsvReader::ownNumber(std::size_t column) const {
    const Column& own = *slots_[column].column;
    return own.kind(0) == Kind::Int    ? std::optional(static_cast<double>(own.integer(0)))
           : own.kind(0) == Kind::Real ? std::optional(own.real(0))
                                       : std::nullopt;
}

bool CsvReader::isInTime(double time) const {
    return resampler_ ? std::isfinite(time) && (rows_ == 0 || time >= time_)
                      : isAtTick(time, rows_, step_);
}

/// Whether a plain row has a point where it may group thousands.
bool CsvReader::hasGroupedCell(Row row) const {
    return header_.separator == ';' &&
           std::any_of(slots_.begin(), slots_.end(), [&](const CsvSlot& slot) {
               return mayBeGrouped(*slot.column) &&
                      slot.column->kind(row & slot.rowMask) == Kind::Real;
           });
}

/// Leaves all that is unusual, and every fault, to the general way.
bool CsvReader::tryPlainRow(Row row) {
    const char* const first = cursor_.at();
    const Mark start = cursor_.mark();
    const char* end = readPlainRow(first, cursor_.limit(), slots_, row, start.place.line);
    const auto holds = [&](std::size_t column, std::uint64_t number) {
        return column == kNone || (slots_[column].column->kind(0) == Kind::Int &&
                                   slots_[column].column->word(0) == number);
    };
    const bool isPlain = end != nullptr && static_cast<std::size_t>(end - first) >= slots_.size() &&
                         *(end += *end == '\r' ? 1 : 0) == '\n' && holds(traceColumn_, trace_) &&
                         holds(tickColumn_, rows_) && !hasGroupedCell(row) &&
                         (timeColumn_ == kNone || isInTime(ownNumber(timeColumn_).value_or(NAN)));
    if (!isPlain) {
        for (const CsvSlot& slot : slots_) {
            slot.column->setPresent(row & slot.rowMask, false);
        }
        return false;
    }
    time_ = timeColumn_ == kNone ? 0 : *ownNumber(timeColumn_);
    rowStart_ = start;
    ++rows_;
    cursor_.startLine(end + 1);
    return true;
}

/// Checks the shape of the row, and its trace.
void CsvReader::checkRecord() {
    const std::vector<CsvCell>& cells = record_.cells;
    for (std::size_t index = 0; index < std::max(cells.size(), slots_.size()); ++index) {
        const bool isNamed = index < slots_.size() && header_.headings[index].role != Role::Unnamed;
        if (index >= cells.size() && isNamed) {
            throw error(cells.back(), fmt::format("the row ends before its cell for '{}'",
                                                  header_.headings[index].name));
        }
        if (!isNamed && index < cells.size() && !cells[index].isEmpty()) {
            throw error(cells[index], fmt::format("column {} has no name in the header", index + 1),
                        header_.separator == ','
                            ? "with decimal commas, separate cells by semicolons"
                            : "");
        }
    }
    if (!traceOfRecord()) {
        const CsvCell& cell = cells[traceColumn_];
        throw error(
            cell, fmt::format("trace {} cannot follow trace {}", quoteForMessage(cell.raw), trace_),
            "traces count from 0, and the rows of each stand together");
    }
}

void CsvReader::storeRecord(Row row) {
    for (std::size_t index = 0; index < std::min(slots_.size(), record_.cells.size()); ++index) {
        const CsvSlot& slot = slots_[index];
        slot.column->setPlace(row & slot.rowMask, record_.cells[index].place);
        storeCell(record_.cells[index], *slot.column, row & slot.rowMask);
    }
    if (tickColumn_ != kNone && ownNumber(tickColumn_) != static_cast<double>(rows_)) {
        const CsvCell& cell = record_.cells[tickColumn_];
        throw error(cell,
                    fmt::format("expected tick {}, found {}", rows_, quoteForMessage(cell.raw)),
                    "ticks count from 0 with no gap, and a column 'trace' tells traces apart");
    }
    if (timeColumn_ != kNone) {
        const CsvCell& cell = record_.cells[timeColumn_];
        const std::optional<double> time = ownNumber(timeColumn_);
        if (!time || !std::isfinite(*time)) {
            throw error(cell, fmt::format("expected a time in seconds, found {}",
                                          quoteForMessage(cell.raw)));
        }
        if (!isInTime(*time)) {
            throw resampler_
                ? error(cell, fmt::format("the time goes back from {} to {}", time_, *time))
                : error(cell,
                        fmt::format("tick {} is at time {:.12g}, but its row has time {}", rows_,
                                    static_cast<double>(rows_) * step_, *time),
                        fmt::format("a file with expectations needs one row for each step of {} s",
                                    step_));
        }
        time_ = *time;
    }
    ++rows_;
}

void CsvReader::storeCell(const CsvCell& cell, Column& column, Row row) {
    const std::string_view text = cell.text(scratch_);
    const bool isString = column.type().base == Base::String && column.type().shape.empty();
    const bool isTyped = column.type().base != Base::Untyped;
    if (text.empty() && !(isString && cell.isQuoted())) {
        column.setPresent(row, false);
    } else if (const std::optional<std::string_view> guarded = unguardCsvString(text)) {
        column.setString(row, *guarded);
    } else if (isString && text != "*") {
        column.setString(row, text);
    } else if ((hasDecimalComma_ || mayBeGrouped(column)) && mayGroupThousands(text, '.')) {
        throw error(
            cell,
            fmt::format("{} is ambiguous in a file with decimal commas", quoteForMessage(text)),
            "save the numbers without a thousands separator");
    } else if (parseCsvScalar(text, column, row)) {
        return;
    } else if (const std::optional<Value> real = parseDecimalComma(text)) {
        if (header_.separator != ';' && !hasDecimalComma_ && mayGroupThousands(text, ',')) {
            throw error(cell,
                        fmt::format("the comma in {} may be a decimal mark or group thousands",
                                    quoteForMessage(text)),
                        "save the numbers with a decimal point and no thousands separator");
        }
        hasDecimalComma_ = true;
        mayHavePlainRows_ = false;
        column.set(row, *real);
    } else if (const std::optional<Value> value = parseCsvValue(text)) {
        column.set(row, *value);
    } else if (const std::optional<Value> logic = isTyped ? Value::fromLogic(text) : std::nullopt) {
        column.set(row, *logic);
    } else if (isTyped && text.starts_with('[')) {
        const std::string fault = scanLiteral(text).fault;
        throw error(cell, fault.empty() ? "text follows the array" : fault);
    } else if (isTyped && text.size() > kMaxValueWidth / 4) {
        throw error(cell,
                    fmt::format("this is no value within the limits of {} bits and {} elements",
                                kMaxValueWidth, kMaxElements));
    } else {
        column.setString(row, text);
    }
}

std::optional<std::string> CsvReader::amendTick(std::string_view text,
                                                std::span<const Correction> corrections) {
    CsvRecord record;
    record.split(text.substr(text.size() - (offset() - rowStart_.offset)), 1, header_.separator);
    std::string amended;
    const char* copied = text.data();
    for (std::size_t index = 0; index < std::min(slots_.size(), record.cells.size()); ++index) {
        const CsvHeading& heading = header_.headings[index];
        const auto correction =
            std::find_if(corrections.begin(), corrections.end(),
                         [&](const Correction& one) { return one.name == heading.name; });
        if (heading.role != Role::Signal || heading.side == Side::Input ||
            correction == corrections.end()) {
            continue;
        }
        const std::string_view old = record.cells[index].raw;
        amended.append(copied, old.data());
        copied = old.data() + old.size();
        std::string cell =
            slots_.size() == 1 && correction->value.kind() == Kind::Absent ? "\"\"" : "";
        appendCsvValue(cell, correction->value);
        amended += hasDecimalComma_ ? withDecimalComma(cell, header_.separator) : cell;
    }
    return amended.append(copied, text.data() + text.size());
}

}  // namespace

std::unique_ptr<FileReader> readCsv(ByteSource source, TraceTarget& target,
                                    const ReadOptions& options) {
    return std::make_unique<CsvReader>(std::move(source), target, options);
}

const Format kCsvFormat{.extension = ".csv",
                        .name = "CSV",
                        .read = readCsv,
                        .write = writeCsv,
                        .merge = mergeCsv,
                        .isForeign = true,
                        .hasColumns = true};

}  // namespace retick
