// Writes CSV: the columns `trace` and `tick`, `time` if ticks have a length, and one for each
// field.
#include <fmt/format.h>

#include <algorithm>

#include "traces/csv/csv.h"
#include "traces/csv/csv_header.h"
#include "traces/csv/csv_value.h"
#include "traces/table/table_writer.h"

namespace retick {
namespace {

class CsvWriter final : public TableWriter {
public:
    using TableWriter::TableWriter;

private:
    void writeHead(std::span<const Survey> surveys) override {
        text_ = layout().timing.step ? "trace,tick,time" : "trace,tick";
        const Survey* survey = surveys.data();
        for (const Field& field : layout().fields) {
            if (survey->holdsAny(Kind::Pure) &&
                (field.column->type().base > Base::Bool ||
                 !survey->holdsOnly(Kind::Absent, Kind::Any, Kind::Pure, Kind::Bool))) {
                throw Error(fmt::format("CSV cannot hold {} both with a value and without one",
                                        quoteForMessage(field.name)),
                            "ESO and VCD hold every value");
            }
            ++survey;
            if (field.name.empty() || isBlank(field.name.front()) || isBlank(field.name.back()) ||
                field.name.find_first_of("\r\n") != std::string::npos) {
                throw Error(
                    fmt::format("CSV cannot hold the name {}", quoteForMessage(field.name)));
            }
            text_ += ',';
            if (field.side == Side::Unknown) {
                appendCsvString(text_, field.name);
            } else {
                appendCsvCell(text_, std::string(csvPrefix(field.side)) + field.name);
            }
        }
        sink().write(text_);
        sink().put('\n');
    }

    void openTrace(std::string_view /*comment*/) override { prefix_ = fmt::format("{},", trace()); }

    void writeRow(Cells cells) override {
        const std::size_t room = (cells.size() + 4) * (kMaxWordText + 1);
        char* out = std::copy(prefix_.begin(), prefix_.end(), sink().reserve(room));
        out = formatWord(out, Kind::Int, tick());
        if (const std::optional<double>& step = layout().timing.step) {
            // Fewer digits than a double has, so that 3 x 0.1 reads 0.3.
            out = fmt::format_to(out, ",{:.15g}", static_cast<double>(tick()) * *step);
        }
        for (std::size_t field = 0; field < cells.size(); ++field) {
            const Cell cell = cells[field];
            *out++ = ',';
            if (hasBytes(cell.kind)) {
                sink().commit(out);
                writeText(cell);
                out = sink().reserve(room);
            } else if (cell.kind > Kind::Bool) {
                out = formatWord(out, cell.kind, cell.word);
            } else {
                out = formatKeyword(out, cell);
            }
        }
        *out++ = '\n';
        sink().commit(out);
    }

    /// Presence is often as good as random, so a table stands in for branches.
    static char* formatKeyword(char* out, Cell cell) {
        static constexpr char kTexts[][8] = {"", "*", "true", "false", "true"};
        static constexpr std::uint8_t kSizes[] = {0, 1, 4, 5, 4};
        const std::size_t index = static_cast<std::size_t>(cell.kind) + (cell.word != 0 ? 1 : 0);
        std::memcpy(out, kTexts[index], sizeof kTexts[index]);
        return out + kSizes[index];
    }

    void writeText(Cell cell) {
        text_.clear();
        if (cell.kind == Kind::String) {
            appendCsvString(text_, cell.bytes());
        } else {
            appendCsvValue(text_, cell.value());
        }
        requireWritableTick(text_.size());
        sink().write(text_);
    }

    void closeTrace() override {
        if (tick() == 0) {
            sink().write(prefix_);
            sink().write(std::string(layout().fields.size() + (layout().timing.step ? 1 : 0), ','));
            sink().put('\n');
        }
    }

    std::string prefix_;
    std::string text_;
};

}  // namespace

std::unique_ptr<TraceWriter> writeCsv(ByteSink& sink, const Layout& layout) {
    return std::make_unique<CsvWriter>(sink, layout);
}

}  // namespace retick
