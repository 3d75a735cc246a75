// Writes ESO as KART lays it out. The `;` has a line of its own, where Esterel's simulator sees it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/column_pool.h"
#include "traces/eso.h"
#include "traces/eso_lexer.h"
#include "traces/literal.h"

namespace retick {
namespace {

/// Names up to this size are copied in one move of fixed size.
constexpr std::size_t kShortName = 16;

struct Item {
    /// A blank and the name, padded to kShortName.
    std::string text;
    std::size_t size;
    const Column* column;
};

/// Those of one side.
struct Items {
    std::vector<Item> all;
    AwakeList awake;
};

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
        longBytes_ = 0;
        if (writeSignals(items(Side::Input), row, 1)) {
            sink_.put('\n');
        }
        if (writesOutputs_ && !layout_.isStimulus) {
            sink_.write("% Output:");
            writeSignals(items(Side::Output), row, 0);
            sink_.put('\n');
        }
        for (const std::uint32_t number : items(Side::Extra).awake.items()) {
            writeExtra(items(Side::Extra).all[number], row);
        }
        sink_.write(";\n");
    }

    void finish() override {}

private:
    Items& items(Side side) { return items_[static_cast<std::size_t>(side)]; }

    void addItem(const Field& field) {
        requireWritable(field, "ESO");
        std::string text = " " + esoName(field.name);
        const std::size_t size = text.size();
        text.resize(size + kShortName);
        items(field.side).all.push_back({std::move(text), size, field.column});
        items(field.side).awake.add(field.column);
        room_ += size + kMaxWordText + 2;
    }

    /// Each name has a blank before it, but the first drops `skipped` bytes. False if none is
    /// there.
    bool writeSignals(Items& signals, Row row, std::size_t skipped) {
        char* out = sink_.reserve(room_);
        const Item* const all = signals.all.data();
        const std::span<const std::uint32_t> awake = signals.awake.items();
        const Kind passedOver = awake.size() < signals.all.size() / 2 ? Kind::Absent : Kind{0xff};
        for (const std::uint32_t number : awake) {
            const Item& item = all[number];
            const Kind kind = item.column->kind(row);
            if (kind == passedOver) {
                continue;
            }
            if (item.size <= kShortName) {
                std::memcpy(out, item.text.data() + skipped, kShortName);
            } else if (kind != Kind::Absent) {
                std::memcpy(out, item.text.data() + skipped, item.size - skipped);
            }
            // Presence is hard to predict, so it moves the pointer and takes no branch.
            const std::size_t isListed = kind != Kind::Absent ? 1 : 0;
            out += (item.size - skipped) & (0 - isListed);
            skipped &= isListed - 1;
            if (hasWord(kind)) {
                *out = '(';
                out = formatWord(out + 1, kind, item.column->word(row));
                *out++ = ')';
            } else if (kind == Kind::Any || hasBytes(kind)) {
                sink_.commit(out);
                sink_.put('(');
                writeLong(item, row);
                sink_.put(')');
                out = sink_.reserve(room_);
            }
        }
        sink_.commit(out);
        return skipped == 0;
    }

    void writeExtra(const Item& extra, Row row) {
        const Kind kind = extra.column->kind(row);
        if (kind == Kind::Absent) {
            return;
        }
        const std::string_view name(extra.text.data(), extra.size);
        sink_.write("%%");
        if (equalsIgnoringCase(name.substr(0, 8), " output:")) {
            sink_.write(" " + literal(Value::string(std::string(name.substr(1)))));
        } else {
            sink_.write(name);
        }
        sink_.write(" = ");
        kind == Kind::Pure ? sink_.write("true") : writeLong(extra, row);
        sink_.put('\n');
    }

    void writeLong(const Item& item, Row row) {
        literal_.clear();
        appendLiteral(literal_, item.column->value(row));
        longBytes_ += literal_.size();
        requireWritableTick(longBytes_);
        sink_.write(literal_);
    }

    ByteSink& sink_;
    const Layout& layout_;
    bool writesOutputs_;
    std::array<Items, 3> items_;
    std::size_t fieldCount_ = 0;
    /// Enough for all names, each with a value of one word.
    std::size_t room_ = kShortName;
    /// What other values have taken in this tick.
    std::size_t longBytes_ = 0;
    std::string literal_;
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
                        .merge = mergeEso};

const Format kEsiFormat{.extension = ".esi",
                        .name = "ESI",
                        .read = readEso,
                        .write = writeEso<false>,
                        .merge = mergeEso};

}  // namespace retick
