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

    void writeRow(Cells cells) override {
        room_ = (cells.size() + 2) * (kMaxWordText + 1);
        char* out =
            formatWord(std::copy_n("#step ", 6, sink().reserve(room_)), Kind::Int, tick() + 1);
        *out++ = '\n';
        out = writeValues(out, groups_[0], cells);
        if (!layout().isStimulus || !groups_[1].empty()) {
            out = writeValues(std::copy_n("#outs ", 6, out), groups_[1], cells);
        }
        if (!groups_[2].empty()) {
            out = writeValues(std::copy_n("#locs ", 6, out), groups_[2], cells);
        }
        // The line break takes the place of the last blank.
        out -= out[-1] == ' ' ? 1 : 0;
        *out++ = '\n';
        sink().commit(out);
    }

    char* writeValues(char* out, std::span<const Variable> variables, Cells cells) {
        for (const Variable& variable : variables) {
            const Cell cell = cells[variable.field];
            if (variable.isPure && cell.kind <= Kind::Bool) {
                *out++ = "f?tft"[static_cast<std::size_t>(cell.kind) + (cell.word != 0 ? 1 : 0)];
            } else if (cell.kind == Kind::Bool) {
                *out++ = "ft"[cell.word != 0 ? 1 : 0];
            } else if (hasWord(cell.kind)) {
                out = formatWord(out, cell.kind, cell.word);
            } else if (cell.kind == Kind::Absent) {
                out = std::copy_n("nil", 3, out);
            } else {
                sink().commit(out);
                writeOther(variable, cell);
                out = sink().reserve(room_);
            }
            *out++ = ' ';
        }
        return out;
    }

    void writeOther(const Variable& variable, Cell cell) {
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
    /// Enough for a step whose values are words.
    std::size_t room_ = 0;
    std::string text_;
    bool endsWithEmptyTrace_ = false;
};

}  // namespace

std::unique_ptr<TraceWriter> writeRif(ByteSink& sink, const Layout& layout) {
    return std::make_unique<RifWriter>(sink, layout);
}

}  // namespace retick
