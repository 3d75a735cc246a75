// Writes VCD. A tick lasts 10 ns: its values come first, and the edge of `retick.clk` halfway.
// `retick.trace` numbers the traces, and the scopes `in`, `out` and `extra` give the directions.
// The type of a variable says how to read it:
//
//     wire      a pure signal, which is 1 where it is present
//     reg       a boolean, or with a range an unsigned integer
//     integer   a signed integer
//     logic     a vector whose x and z are digits
//     real      a real in every tick
//     string    anything else, as the literal of ESO, `present` or `-`
//
// In the first three, z is absence and x a don't-care.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "traces/table/table_writer.h"
#include "traces/vcd/vcd.h"
#include "traces/vcd/vcd_header.h"
#include "traces/words.h"

namespace retick {
namespace {

using Form = VcdVariable::Form;
constexpr std::uint64_t kPeriod = 10;
/// Room for the line of a time or of a word.
constexpr std::size_t kMaxChange = 80;

struct Variable {
    Form form = Form::Text;
    std::uint32_t width = 1;
    bool hasRange = false;
    /// What follows the value: a blank unless that is one digit, the code and the line break.
    std::array<char, 8> ending{};
    std::size_t endingSize = 0;
    HeldCell last{};
};

Variable numberFor(const Type& type, const Survey& survey) {
    const auto needed = static_cast<std::uint32_t>(
        std::max<std::size_t>({static_cast<std::size_t>(std::bit_width(survey.magnitudes)),
                               survey.holdsAny(Kind::Unsigned) ? 64U : 0U, survey.wideBits}));
    if (survey.holdsAny(Kind::Logic)) {
        const bool isVector = !survey.holdsAny(Kind::Absent, Kind::Any) && !survey.hasNegative &&
                              survey.shortestLogic == survey.longestLogic &&
                              needed <= survey.longestLogic;
        return isVector ? Variable{Form::Logic, static_cast<std::uint32_t>(survey.longestLogic),
                                   survey.longestLogic > 1}
                        : Variable{};
    }
    if (type.base == Base::Integer && needed + (type.isSigned ? 1 : 0) <= type.width &&
        (type.isSigned || !survey.hasNegative)) {
        return {type.isSigned ? Form::Signed : Form::Register, type.width, true};
    }
    const std::uint32_t width = (needed / 32 + 1) * 32;
    return width <= kMaxValueWidth ? Variable{Form::Signed, width, true} : Variable{};
}

Variable variableFor(const Field& field, const Survey& survey) {
    const Type& type = field.column->type();
    if (survey.holdsOnly(Kind::Absent, Kind::Any, Kind::Pure) &&
        (survey.holdsAny(Kind::Pure) || type.base <= Base::Pure)) {
        return {Form::Wire};
    }
    if (survey.holdsOnly(Kind::Absent, Kind::Any, Kind::Bool) &&
        (survey.holdsAny(Kind::Bool) || type.base == Base::Bool)) {
        return {Form::Register};
    }
    if (survey.holdsOnly(Kind::Absent, Kind::Any, Kind::Int, Kind::Unsigned, Kind::Wide,
                         Kind::Logic)) {
        return numberFor(type, survey);
    }
    return survey.holdsOnly(Kind::Real, Kind::Float) ? Variable{Form::Real, 64} : Variable{};
}

/// Writes the digits of a word from its highest 1 on, eight at a time.
char* formatBits(char* out, std::uint64_t word) {
    const int count = static_cast<int>(std::bit_width(word | 1));
    word <<= 64 - count;
    for (int done = 0; done < count; done += 8, word <<= 8) {
        const std::uint64_t digits =
            (((word >> 56) * 0x8040201008040201) >> 7 & inEachByte(1)) | inEachByte('0');
        std::memcpy(out + done, &digits, sizeof digits);
    }
    return out + count;
}

class VcdWriter final : public TableWriter {
public:
    VcdWriter(ByteSink& sink, const Layout& layout, VcdStyle style)
        : TableWriter(sink, layout), style_(std::move(style)), time_(style_.firstTick * kPeriod) {}

private:
    void writeHead(std::span<const Survey> surveys) override {
        sink().write(fmt::format("$version {} $end\n", style_.version));
        if (!style_.comment.empty()) {
            std::string comment = printable(style_.comment);
            std::replace(comment.begin(), comment.end(), '$', '?');
            sink().write(fmt::format("$comment {} $end\n", comment));
        }
        sink().write(
            fmt::format("$timescale 1ns $end\n$scope module {} $end\n"
                        "$var wire 1 ! {} $end\n$var integer 32 \" {} [31:0] $end\n",
                        style_.scope, own_dump::kClock, own_dump::kTrace));
        std::array<std::string, own_dump::kSides.size()> scopes;
        for (const Field& field : layout().fields) {
            requireWritable({field.name, Side::Input, field.column}, "VCD");
            const std::size_t index = variables_.size();
            declare(scopes[static_cast<std::size_t>(field.side)], field.name,
                    variables_.emplace_back(variableFor(field, surveys[index])));
        }
        for (std::size_t side = 0; side < scopes.size(); ++side) {
            if (!scopes[side].empty()) {
                sink().write(fmt::format("$scope module {} $end\n{}$upscope $end\n",
                                         style_.sides[side], scopes[side]));
            }
        }
        sink().write("$upscope $end\n$enddefinitions $end\n");
    }

    void declare(std::string& out, const std::string& name, Variable& variable) const {
        // Codes leave out `!`, `"`, `#` and `$`.
        std::string code;
        for (std::size_t number = variables_.size(); number > 0; number = (number - 1) / 90) {
            code += static_cast<char>('%' + (number - 1) % 90);
        }
        const bool isScalar = !variable.hasRange && variable.form < Form::Real;
        variable.endingSize = ((isScalar ? "" : " ") + code + '\n')
                                  .copy(variable.ending.data(), variable.ending.size());
        constexpr std::string_view kTypes[] = {"wire", "reg", "logic", "integer", "real", "string"};
        out += fmt::format("$var {} {} {} ", kTypes[static_cast<std::size_t>(variable.form)],
                           variable.width, code);
        std::string word;
        appendVcdWord(word, name);
        // With a colon, the end of a name could pass for a range.
        for (const char letter : word) {
            out += letter == ':' ? std::string("\\072") : std::string(1, letter);
        }
        out += variable.hasRange ? fmt::format(" [{}:0] $end\n", variable.width - 1) : " $end\n";
    }

    static char* formatClock(char* out, std::uint64_t time, bool isHigh) {
        *out = '#';
        out = formatWord(out + 1, Kind::Int, time);
        std::memcpy(out, isHigh ? "\n1!\n" : "\n0!\n", 5);
        return out + 4;
    }

    void writeLowClock() { sink().commit(formatClock(sink().reserve(kMaxChange), time_, false)); }

    void openTrace(std::string_view /*comment*/) override {
        writeLowClock();
        sink().write(fmt::format("b{:b} \"\n", style_.firstTrace + trace()));
    }

    void narrowTo(std::span<const std::uint32_t> fields) override { fields_ = fields; }

    void writeRow(Cells cells) override {
        const std::size_t room = (fields_.size() + 2) * kMaxChange;
        const bool isFirst = tick() == 0;
        char* out = sink().reserve(room);
        out = isFirst ? out : formatClock(out, time_, false);
        Variable* const variables = variables_.data();
        for (const std::uint32_t field : fields_) {
            Variable& variable = variables[field];
            const Cell cell = cells[field];
            const bool isWritten = variable.last.change(cell) | isFirst;
            char* end = out;
            if (variable.form <= Form::Register && !variable.hasRange) {
                // A bit is often as good as random, so no branch depends on it.
                const std::size_t digit =
                    static_cast<std::size_t>(cell.kind) + (cell.word != 0 ? 1 : 0);
                *end++ = (variable.form == Form::Wire ? "0x1" : "zx-01")[digit];
            } else if (!isWritten) {
                continue;
            } else if (end = formatShort(out, variable, cell); end == nullptr) {
                sink().commit(out);
                writeText(variable, cell.value());
                end = out = sink().reserve(room);
            }
            std::memcpy(end, variable.ending.data(), variable.ending.size());
            out +=
                static_cast<std::size_t>(end - out + variable.endingSize) & -std::size_t{isWritten};
        }
        sink().commit(formatClock(out, time_ + kPeriod / 2, true));
        time_ += kPeriod;
    }

    /// Null if the value is not that of one word.
    static char* formatShort(char* out, const Variable& variable, Cell cell) {
        const bool isNegative = cell.kind == Kind::Int && (cell.word >> 63) != 0;
        if (variable.form == Form::Text || hasBytes(cell.kind) ||
            (isNegative && variable.width > 64)) {
            return nullptr;
        }
        if (variable.form == Form::Real) {
            *out = 'r';
            return formatWord(out + 1, cell.kind, cell.word);
        }
        *out = 'b';
        out += variable.hasRange ? 1 : 0;
        if (!hasWord(cell.kind)) {
            *out = cell.kind == Kind::Any ? 'x' : 'z';
            return out + 1;
        }
        return formatBits(out,
                          cell.word & ~std::uint64_t{0} >> (64 - std::min(variable.width, 64U)));
    }

    void writeText(const Variable& variable, const Value& value) {
        text_.clear();
        if (variable.form == Form::Text) {
            appendVcdWord(text_, value.kind() == Kind::Absent ? own_dump::kAbsent
                                 : value.kind() == Kind::Pure ? own_dump::kPresent
                                                              : std::string_view(literal(value)));
        } else if (value.kind() == Kind::Logic) {
            text_ = value.bytes();
        } else {
            std::vector<std::uint32_t> words((variable.width + 31) / 32);
            value.toBits(words);
            text_ = Value::fromBits(words, variable.width, false).digits(2);
        }
        requireWritableTick(text_.size());
        sink().write(variable.form == Form::Text ? "s" : variable.hasRange ? "b" : "");
        sink().write(text_);
    }

    void closeTrace() override { time_ += tick() == 0 ? kPeriod : 0; }
    void writeTail() override { writeLowClock(); }

    VcdStyle style_;
    std::vector<Variable> variables_;
    std::span<const std::uint32_t> fields_;
    std::uint64_t time_;
    std::string text_;
};

}  // namespace

std::unique_ptr<TraceWriter> writeVcd(ByteSink& sink, const Layout& layout) {
    return writeStyledVcd(sink, layout, {});
}

std::unique_ptr<TraceWriter> writeStyledVcd(ByteSink& sink, const Layout& layout, VcdStyle style) {
    return std::make_unique<VcdWriter>(sink, layout, std::move(style));
}

}  // namespace retick
