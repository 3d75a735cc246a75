// Writes KTrace: a line per tick, with the values that change. A signal is a boolean, with a second
// variable for its value. A pragma, which KIELER passes over, tells signals from variables.
#include <fmt/format.h>

#include <array>
#include <set>

#include "traces/ktrace/ktrace.h"
#include "traces/table/table_writer.h"

namespace retick {
namespace {

constexpr std::size_t kShortText = 32;

struct Variable {
    std::size_t field;
    bool isSignal;
    /// Whether absence says nothing, as for an extra variable.
    bool mayBeUnstated;
    /// " NAME=", and for a signal " NAME_val=".
    std::string head;
    std::string valueHead;
    /// For a pure signal with a short name: the two assignments, padded to kShortText each.
    std::string flags{};
    /// What the file says so far in this trace.
    bool isStated = false;
    bool isPresent = false;
    HeldCell value{};
};

class KtraceWriter final : public TableWriter {
public:
    using TableWriter::TableWriter;

private:
    void writeHead(std::span<const Survey> surveys) override {
        std::set<std::pair<bool, std::string>> names;
        std::string signals;
        for (std::size_t index = 0; index < surveys.size(); ++index) {
            const Field& field = layout().fields[index];
            requireWritable(field, "KTrace");
            const bool isInput = field.side == Side::Input;
            const bool isExtra = field.side == Side::Extra;
            const Type& type = field.column->type();
            const bool isSignal =
                !isExtra && !type.isVariable &&
                (type.base != Base::Untyped || surveys[index].holdsAny(Kind::Absent, Kind::Pure));
            const std::string valueName = field.name + std::string(kValueSuffix);
            if (!names.emplace(isInput, field.name).second ||
                (isSignal && !names.emplace(isInput, valueName).second)) {
                throw Error(fmt::format("KTrace cannot tell '{}' from another name", field.name),
                            "the value of a signal S stands in the variable S_val");
            }
            variables_.push_back(
                {index, isSignal, isExtra, fmt::format(" {}=", ktraceName(field.name)),
                 fmt::format(" {}=", ktraceName(isSignal ? valueName : field.name))});
            Variable& variable = variables_.back();
            if (isSignal && surveys[index].holdsOnly(Kind::Absent, Kind::Pure) &&
                variable.head.size() + 5 <= kShortText) {
                variable.flags = fmt::format("{0:{2}}{1:{2}}", variable.head + "false",
                                             variable.head + "true", kShortText);
            }
            if (isSignal) {
                signals += fmt::format("{}\"{}:{}\"", signals.empty() ? "" : ", ",
                                       isInput ? "in" : "out", field.name);
            }
        }
        pragma_ = fmt::format("#{} {}\n", kSignalsPragma, signals.empty() ? "\"\"" : signals);
    }

    void openTrace(std::string_view comment) override {
        sink().write("reset;\n");
        writeComment(sink(), "// ", comment);
        sink().write(pragma_);
        for (Variable& variable : variables_) {
            variable.isStated = false;
            variable.value = {};
        }
    }

    void narrowTo(std::span<const std::uint32_t> fields) override {
        sides_[0].clear();
        sides_[1].clear();
        for (const std::uint32_t field : fields) {
            sides_[layout().fields[field].side == Side::Input ? 0 : 1].push_back(
                &variables_[field]);
        }
    }

    void writeRow(Cells cells) override {
        for (const bool isOutput : {false, true}) {
            needsArrow_ = isOutput;
            for (Variable* variable : sides_[isOutput ? 1 : 0]) {
                const Cell cell = cells[variable->field];
                variable->flags.empty() ? writeCell(*variable, cell, isOutput)
                                        : writeFlag(*variable, cell.kind == Kind::Pure);
            }
        }
        sink().write(";\n");
    }

    /// Presence is often as good as random, so no branch depends on it.
    void writeFlag(Variable& variable, bool isPresent) {
        const bool isWritten = !variable.isStated | (isPresent != variable.isPresent);
        const std::size_t mask = -std::size_t{isWritten};
        char* out = sink().reserve(4 + kShortText);
        std::memcpy(out, " =>", 4);
        out += std::size_t{needsArrow_} * 3 & mask;
        std::memcpy(out, variable.flags.data() + std::size_t{isPresent} * kShortText, kShortText);
        sink().commit(out + ((variable.head.size() + 5 - std::size_t{isPresent}) & mask));
        needsArrow_ &= !isWritten;
        variable.isStated = true;
        variable.isPresent = isPresent;
    }

    void writeCell(Variable& variable, Cell cell, bool isOutput) {
        if (cell.kind == Kind::Any || (cell.kind == Kind::Absent && variable.mayBeUnstated)) {
            // An output is unchecked only until it is first named.
            if (variable.isStated || !isOutput) {
                throw refusal("KTrace", layout().fields[variable.field], cell);
            }
            return;
        }
        const bool isFirst = !variable.isStated;
        variable.isStated = true;
        if (!variable.isSignal) {
            if (variable.value.change(cell) || isFirst) {
                writeValue(variable, cell);
            }
            return;
        }
        const bool isPresent = cell.kind != Kind::Absent;
        if (isFirst || isPresent != variable.isPresent) {
            char* const out = writeName(variable.head);
            std::copy_n(isPresent ? "true;" : "false", 5, out);
            sink().commit(out + (isPresent ? 4 : 5));
        }
        variable.isPresent = isPresent;
        const Cell& value = cell.kind == Kind::Pure ? kNoValue : cell;
        if (isPresent && variable.value.change(value)) {
            writeValue(variable, value);
        }
    }

    /// Leaves room for a word.
    char* writeName(const std::string& head) {
        char* out = sink().reserve(3 + head.size() + kMaxWordText);
        std::memcpy(out, " =>", 4);
        out += needsArrow_ ? 3 : 0;
        needsArrow_ = false;
        return std::copy(head.begin(), head.end(), out);
    }

    void writeValue(const Variable& variable, Cell cell) {
        char* const out = writeName(variable.valueHead);
        if (cell.kind == Kind::Int) {
            sink().commit(formatWord(out, cell.kind, cell.word));
            return;
        }
        sink().commit(out);
        text_.clear();
        if (!appendKtraceValue(text_, cell.value())) {
            throw refusal("KTrace", layout().fields[variable.field], cell);
        }
        requireWritableTick(text_.size());
        sink().write(text_);
    }

    static constexpr Cell kNoValue{};

    std::vector<Variable> variables_;
    /// The inputs and the outputs that may change.
    std::array<std::vector<Variable*>, 2> sides_;
    std::string pragma_;
    std::string text_;
    bool needsArrow_ = false;
};

}  // namespace

std::unique_ptr<TraceWriter> writeKtrace(ByteSink& sink, const Layout& layout) {
    return std::make_unique<KtraceWriter>(sink, layout);
}

}  // namespace retick
