// Writes RIF. Extra variables become locals, and a pure signal a boolean.
#include <array>

#include "traces/rif/rif.h"
#include "traces/rif/rif_syntax.h"
#include "traces/table/table_writer.h"

namespace retick {
namespace {

std::string_view typeName(const Type& type, const Survey& survey) {
    if (survey.holdsAny(Kind::String) || type.base == Base::String) {
        return survey.holdsOnly(Kind::Absent, Kind::Any, Kind::String) ? "string" : "any";
    }
    if (survey.holdsAny(Kind::Real, Kind::Float) || type.base == Base::Real ||
        type.base == Base::Float) {
        return "real";
    }
    const bool isNumber = survey.holdsAny(Kind::Int, Kind::Unsigned, Kind::Wide);
    return isNumber || type.base == Base::Integer ? "int" : "bool";
}

class RifWriter final : public TableWriter {
public:
    using TableWriter::TableWriter;

private:
    struct Variable {
        std::size_t field;
        bool isPure;
        bool isBoolean;
    };

    void writeHead(std::span<const Survey> surveys) override {
        std::array<std::string, 3> lines{"#inputs", "#outputs", "#locals"};
        for (std::size_t index = 0; index < surveys.size(); ++index) {
            const Field& field = layout().fields[index];
            requireWritable(field, "RIF");
            const auto group = static_cast<std::size_t>(field.side);
            const std::string_view type = typeName(field.column->type(), surveys[index]);
            appendRifDeclaration(lines[group] += ' ', field.name, type);
            groups_[group].push_back({index, isPure(field, surveys[index]), type == "bool"});
        }
        for (const std::string& line : std::span(lines).first(groups_[2].empty() ? 2 : 3)) {
            sink().write(line);
            sink().put('\n');
        }
    }

    void openTrace(std::string_view comment) override {
        if (trace() > 0) {
            sink().write("#reset\n");
        }
        writeComment(sink(), "# ", comment);
    }

    void writeRow(std::span<const Cell> cells) override {
        sink().write("#step ");
        sink().commit(formatWord(sink().reserve(kMaxWordText), Kind::Int, tick() + 1));
        sink().put('\n');
        writeValues(groups_[0], cells);
        sink().write(layout().isStimulus && groups_[1].empty() ? "" : "#outs ");
        writeValues(groups_[1], cells);
        if (!groups_[2].empty()) {
            sink().write("#locs ");
            writeValues(groups_[2], cells);
        }
        sink().put('\n');
    }

    void writeValues(const std::vector<Variable>& variables, std::span<const Cell> cells) {
        for (const Variable& variable : variables) {
            const Cell& cell = cells[variable.field];
            char* out = sink().reserve(kMaxWordText + 1);
            if (variable.isPure && cell.kind <= Kind::Bool) {
                *out++ = "f?tft"[static_cast<std::size_t>(cell.kind) + (cell.word != 0 ? 1 : 0)];
            } else if (cell.kind == Kind::Bool) {
                *out++ = cell.word != 0 ? 't' : 'f';
            } else if (hasWord(cell.kind)) {
                out = formatCell(out, cell);
            } else if (cell.kind == Kind::Absent) {
                out = std::copy_n("nil", 3, out);
            } else {
                writeOther(variable, cell);
                out = sink().reserve(1);
            }
            *out++ = ' ';
            sink().commit(out);
        }
    }

    void writeOther(const Variable& variable, const Cell& cell) {
        text_.clear();
        if ((cell.kind == Kind::Pure && !variable.isBoolean) ||
            !appendRifValue(text_, cell.value(), variable.isPure)) {
            throw refusal("RIF", layout().fields[variable.field], cell);
        }
        requireWritableTick(text_.size());
        sink().write(text_);
    }

    void closeTrace() override { endsWithEmptyTrace_ = trace() > 0 && tick() == 0; }

    /// A `#reset` at the end of the file opens no trace, so one without ticks takes a second.
    void writeTail() override { sink().write(endsWithEmptyTrace_ ? "#reset\n" : ""); }

    /// Inputs, outputs and locals.
    std::array<std::vector<Variable>, 3> groups_;
    std::string text_;
    bool endsWithEmptyTrace_ = false;
};

}  // namespace

std::unique_ptr<TraceWriter> writeRif(ByteSink& sink, const Layout& layout) {
    return std::make_unique<RifWriter>(sink, layout);
}

}  // namespace retick
