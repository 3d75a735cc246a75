// Writes ESO as KART lays it out. The `;` has a line of its own, where Esterel's simulator sees it.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "traces/eso.h"
#include "traces/eso_lexer.h"
#include "traces/eso_line.h"
#include "traces/literal.h"

namespace retick {
namespace {

class EsoWriter : public TraceWriter {
public:
    EsoWriter(ByteSink& sink, const Layout& layout, bool writesOutputs)
        : sink_(sink), layout_(layout), writesOutputs_(writesOutputs) {}

    void beginTrace(std::string_view comment) override {
        sink_.write("! reset;\n");
        while (!comment.empty()) {
            std::string_view line = comment.substr(0, comment.find_first_of("\r\n"));
            comment.remove_prefix(std::min(line.size() + 1, comment.size()));
            line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
            const bool isLikeClause =
                equalsIgnoringCase(line.substr(0, 6), "output") || !misspeltEsoOutput(line).empty();
            sink_.write(isLikeClause ? "% - " : "% ");
            sink_.write(line);
            sink_.put('\n');
        }
    }

    void writeTick(Row row) override {
        while (fieldCount_ < layout_.fields.size()) {
            addItem(layout_.fields[fieldCount_++]);
        }
        std::size_t longBytes = 0;
        inputs_.write(sink_, row, longBytes);
        if (writesOutputs_ && !layout_.isStimulus) {
            outputs_.write(sink_, row, longBytes);
        }
        for (const std::uint32_t number : awakeExtras_.items()) {
            writeExtra(extras_[number], row, longBytes);
        }
        sink_.write(";\n");
    }

    void finish() override {}

private:
    struct Extra {
        /// All that stands before its value.
        std::string head;
        const Column* column;
    };

    void addItem(const Field& field) {
        requireWritable(field, "ESO");
        const std::string name = esoName(field.name);
        if (field.side != Side::Extra) {
            (field.side == Side::Input ? inputs_ : outputs_).add(name, *field.column);
            return;
        }
        const bool isLikeClause = equalsIgnoringCase(name.substr(0, 7), "output:");
        extras_.push_back(
            {"%% " + (isLikeClause ? literal(Value::string(name)) : name) + " = ", field.column});
        awakeExtras_.add(field.column);
    }

    void writeExtra(const Extra& extra, Row row, std::size_t& longBytes) {
        const Kind kind = extra.column->kind(row);
        if (kind == Kind::Absent) {
            return;
        }
        const std::string text = kind == Kind::Pure ? "true" : literal(extra.column->value(row));
        requireWritableTick(longBytes += text.size());
        sink_.write(extra.head);
        sink_.write(text);
        sink_.put('\n');
    }

    ByteSink& sink_;
    const Layout& layout_;
    bool writesOutputs_;
    EsoLine inputs_;
    EsoLine outputs_{"% Output: "};
    std::vector<Extra> extras_;
    AwakeList awakeExtras_;
    std::size_t fieldCount_ = 0;
};

template <bool kWritesOutputs>
std::unique_ptr<TraceWriter> writeEso(ByteSink& sink, const Layout& layout) {
    return std::make_unique<EsoWriter>(sink, layout, kWritesOutputs);
}

std::size_t mergeEso(const Merge& merge) {
    return spliceTraces(merge);
}

}  // namespace

std::string esoName(std::string_view name) {
    return isBareEsoName(name) ? std::string(name) : literal(Value::string(std::string(name)));
}

const Format kEsoFormat{.extension = ".eso",
                        .name = "ESO",
                        .read = readEso,
                        .write = writeEso<true>,
                        .merge = mergeEso,
                        .listsWhatIsPresent = true};

const Format kEsiFormat{.extension = ".esi",
                        .name = "ESI",
                        .read = readEso,
                        .write = writeEso<false>,
                        .merge = mergeEso,
                        .listsWhatIsPresent = true};

}  // namespace retick
