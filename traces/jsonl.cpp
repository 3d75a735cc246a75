// Reads and writes JSON Lines.
//
//     line = {"in": {..}, "out": {..}, "extra": {..}}  |  {"reset": true}  |  blank
//
// A tick may leave out any of the three, and may carry "tick" and "time", which mean nothing. A
// reset starts the next trace; the first trace needs none. json_tick.h has the objects, and
// limits.h the limits.
#include "traces/jsonl.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "traces/json_tick.h"
#include "traces/tick_columns.h"

namespace retick {
namespace {

constexpr std::string_view kReset = "{\"reset\":true}\n";

JsonTickReader readerInto(TraceTarget& target, std::string file) {
    return JsonTickReader([&target](std::string_view name, Side side,
                                    Place place) { return &target.column(name, side, place); },
                          std::move(file));
}

/// Puts a member behind the others of an object's inside, which may end in a spare comma.
void appendMembers(std::string& inside, const std::string& members) {
    const std::size_t end = inside.find_last_not_of(" \t") + 1;
    if (end > 0 && inside[end - 1] == ',') {
        inside.erase(end - 1);
    }
    if (!members.empty()) {
        inside += end > 0 ? members : members.substr(1);
    }
}

class Amender {
public:
    Amender(std::string_view line, std::span<const Correction> corrections) : line_(line) {
        TickColumns columns;
        readerInto(columns, {}).readLine(line, TickColumns::kRow, 1, &outline_);
        for (const Correction& correction : corrections) {
            values_[correction.name] = &correction.value;
        }
        std::erase_if(outline_.members, [&](const JsonOutline::Member& member) {
            return member.side == Side::Input || !values_.contains(member.name);
        });
        auto unwritten = values_;
        for (const JsonOutline::Member& member : outline_.members) {
            unwritten.erase(member.name);
        }
        for (const Correction& correction : corrections) {
            if (unwritten.contains(correction.name) && correction.value.kind() != Kind::Absent) {
                added_ += "," + jsonString(correction.name) + ":";
                appendJson(added_, correction.value);
            }
        }
    }

    std::string amend() {
        std::string amended;
        std::size_t copied = 0;
        for (const JsonOutline::Section& section : outline_.sections) {
            std::string inside = amendSection(section);
            appendMembers(inside, section.side == Side::Output ? std::exchange(added_, {}) : "");
            amended.append(line_.substr(copied, section.first - copied)).append(inside);
            copied = section.end;
        }
        const std::size_t brace = line_.rfind('}');
        amended.append(line_.substr(copied, brace - copied));
        if (!added_.empty()) {
            const bool isEmpty = amended[amended.find_last_not_of(" \t")] == '{';
            amended += fmt::format(R"({}"out":{{{}}})", isEmpty ? "" : ",", added_.substr(1));
        }
        return amended.append(line_.substr(brace));
    }

private:
    std::string amendSection(const JsonOutline::Section& section) const {
        std::string inside;
        std::size_t copied = section.first;
        for (const JsonOutline::Member& member : outline_.members) {
            if (member.side != section.side) {
                continue;
            }
            const Value& value = *values_.at(member.name);
            const bool isRemoved = value.kind() == Kind::Absent && !member.isNested;
            inside.append(line_.substr(copied, (isRemoved ? member.key : member.value) - copied));
            copied = isRemoved ? line_.find_first_not_of(" \t,", member.end) : member.end;
            if (value.kind() != Kind::Absent) {
                appendJson(inside, value);
            } else if (!isRemoved) {
                inside += "null";
            }
        }
        return inside.append(line_.substr(copied, section.end - copied));
    }

    std::string_view line_;
    JsonOutline outline_;
    std::unordered_map<std::string_view, const Value*> values_;
    /// Each with a comma before it.
    std::string added_;
};

class JsonlReader : public FileReader {
public:
    JsonlReader(ByteSource source, TraceTarget& target)
        : source_(std::move(source)),
          ticks_(readerInto(target, source_.name())),
          skimmer_([](std::string_view, Side, Place) { return nullptr; }) {}

    bool nextTrace() override {
        if (!std::exchange(hasBegun_, true)) {
            if (!nextLine()) {
                return false;
            }
            isLineUnused_ = !skimLine();
        } else if (!std::exchange(isAtReset_, false)) {
            do {
                if (!nextLine()) {
                    return false;
                }
            } while (!skimLine());
        }
        traceStart_ = lineStart_;
        traceEnd_ = offset();
        return true;
    }

    bool readTick(Row row) override {
        if (isAtReset_ || !nextLine()) {
            return false;
        }
        const JsonLine line = ticks_.readLine(line_, row, lineStart_.place.line);
        isAtReset_ = line.isReset;
        if (isAtReset_) {
            return false;
        }
        statesExpectations_ |= line.outputsColumn != 0;
        tickPlace_ = {lineStart_.place.line, std::max(line.outputsColumn, 1U)};
        traceEnd_ = source_.offset();
        return true;
    }

    bool listsWhatIsPresent() const override { return true; }
    bool statesExpectations() const override { return statesExpectations_; }
    Place tickPlace() const override { return tickPlace_; }
    std::uint64_t offset() const override {
        return isLineUnused_ ? lineStart_.offset : source_.offset();
    }
    Mark traceStart() const override { return traceStart_; }
    std::uint64_t traceEnd() const override { return traceEnd_; }

    std::optional<std::string> amendTick(std::string_view text,
                                         std::span<const Correction> corrections) override {
        return Amender(text, corrections).amend();
    }

private:
    /// Goes to the next line that is not blank.
    bool nextLine() {
        if (std::exchange(isLineUnused_, false)) {
            return true;
        }
        while (source_.readLine(line_)) {
            if (line_.starts_with('{') ||
                line_.find_first_not_of(" \t\r") != std::string_view::npos) {
                lineStart_ = source_.mark(line_.data());
                return true;
            }
        }
        return false;
    }

    /// Whether the line is a reset. Its faults are left to whoever reads its trace.
    bool skimLine() {
        const auto mentions = [&](std::string_view text) {
            return memmem(line_.data(), line_.size(), text.data(), text.size()) != nullptr;
        };
        if (statesExpectations_ && !mentions("reset") && !mentions("\\u")) {
            return false;
        }
        try {
            const JsonLine line = skimmer_.readLine(line_, 0, 1);
            statesExpectations_ |= line.outputsColumn != 0;
            return line.isReset;
        } catch (const Error&) {
            return false;
        }
    }

    ByteSource source_;
    JsonTickReader ticks_;
    JsonTickReader skimmer_;
    std::string_view line_;
    Mark lineStart_;
    Mark traceStart_;
    std::uint64_t traceEnd_ = 0;
    Place tickPlace_;
    bool hasBegun_ = false;
    /// Whether `line_` is a tick that `nextTrace` has only looked at.
    bool isLineUnused_ = false;
    bool isAtReset_ = false;
    bool statesExpectations_ = false;
};

class JsonlWriter : public TraceWriter {
public:
    JsonlWriter(ByteSink& sink, const Layout& layout)
        : sink_(sink),
          layout_(layout),
          inputs_(layout.falseIsPresent),
          outputs_(layout.falseIsPresent),
          extras_(layout.falseIsPresent) {}

    void beginTrace(std::string_view) override {
        if (std::exchange(hasBegun_, true)) {
            finish();
            sink_.write(kReset);
        } else {
            isFirstTraceEmpty_ = true;
        }
    }

    void writeTick(Row row) override {
        while (fieldCount_ < layout_.fields.size()) {
            const Field& field = layout_.fields[fieldCount_++];
            requireWritable(field, "JSON Lines");
            (field.side == Side::Input    ? inputs_
             : field.side == Side::Output ? outputs_
                                          : extras_)
                .add(field.name, *field.column);
        }
        isFirstTraceEmpty_ = false;
        sink_.write(R"({"in":)");
        inputs_.write(sink_, row);
        if (!layout_.isStimulus) {
            sink_.write(R"(,"out":)");
            outputs_.write(sink_, row);
        }
        if (extras_.size() > 0) {
            sink_.write(R"(,"extra":)");
            extras_.write(sink_, row);
        }
        sink_.write("}\n");
    }

    /// Only a reset can show that there is a first trace with no ticks.
    void finish() override { sink_.write(std::exchange(isFirstTraceEmpty_, false) ? kReset : ""); }

private:
    ByteSink& sink_;
    const Layout& layout_;
    JsonTickWriter inputs_;
    JsonTickWriter outputs_;
    JsonTickWriter extras_;
    std::size_t fieldCount_ = 0;
    bool hasBegun_ = false;
    bool isFirstTraceEmpty_ = false;
};

std::unique_ptr<FileReader> readJsonl(ByteSource source, TraceTarget& target, const ReadOptions&) {
    return std::make_unique<JsonlReader>(std::move(source), target);
}

std::unique_ptr<TraceWriter> writeJsonl(ByteSink& sink, const Layout& layout) {
    return std::make_unique<JsonlWriter>(sink, layout);
}

std::size_t mergeJsonl(const Merge& merge) {
    return spliceTraces(merge, kReset);
}

}  // namespace

const Format kJsonlFormat{.extension = ".jsonl",
                          .name = "JSON Lines",
                          .read = readJsonl,
                          .write = writeJsonl,
                          .merge = mergeJsonl,
                          .listsWhatIsPresent = true};

}  // namespace retick
