// Reads VCD, the value change dump of IEEE 1364.
//
//     file    = section* "$enddefinitions" "$end" ( "#" TIME | change | block | comment )*
//     section = "$scope" KIND NAME "$end" | "$upscope" "$end"
//             | "$var" TYPE WIDTH CODE NAME [ RANGE ] "$end" | "$" WORD ... "$end"
//     change  = DIGIT CODE | "b" DIGIT+ " " CODE | "r" REAL " " CODE | "s" TEXT " " CODE
//     block   = ( "$dumpvars" | "$dumpall" | "$dumpon" | "$dumpoff" ) change* "$end"
//
// A tick is a time stamp under which the clock goes from 0 to 1. Its inputs are the levels from
// before that stamp, and so are its outputs, unless they are sampled after the edge. With no
// clock, a tick is a stamp under which a signal changes. vcd_header.h has the limits.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "traces/vcd/vcd.h"
#include "traces/vcd/vcd_changes.h"
#include "traces/vcd/vcd_selection.h"

namespace retick {
namespace {

struct Probe {
    VcdNet* net;
    VcdMeaning meaning;
    Column* column;
    bool readsAfter;
};

/// A port whose elements or bits are variables of their own.
struct SplitProbe {
    std::vector<Probe> parts;
    /// For the bits when they are joined. Nothing for an array.
    std::optional<VcdMeaning> vector;
};

class VcdReader final : public FileReader {
public:
    VcdReader(ByteSource source, TraceTarget& target, ReadOptions options)
        : cursor_(std::move(source)), target_(target), options_(std::move(options)) {}

    bool nextTrace() override;
    bool readTick(Row row) override;
    bool listsWhatIsPresent() const override { return false; }
    bool statesExpectations() const override { return statesExpectations_; }
    Place tickPlace() const override { return changes_ ? changes_->place() : Place(); }
    std::uint64_t tickTime() const override {
        return changes_ ? changes_->time() * timeFactor_ : 0;
    }
    std::string timeUnit() const override { return timeUnit_; }
    std::uint64_t offset() const override { return cursor_.offset(); }

private:
    void open();
    void addProbe(const VcdChoice& choice, Column& column, bool readsAfter);
    bool startsTrace() const;
    bool isTick();
    const VcdLevel& levelOf(const Probe& probe) const {
        return probe.readsAfter ? probe.net->now() : probe.net->before(changes_->stamp());
    }
    void store(const Probe& probe, Column& column, Row row) const;
    void store(const SplitProbe& probe, Row row);
    void storeProbes(Row row);

    TextCursor cursor_;
    TraceTarget& target_;
    ReadOptions options_;
    std::optional<VcdChanges> changes_;
    std::vector<Probe> probes_;
    /// The numbers of those that do not rest. A signal rests while it stays absent.
    std::vector<std::uint32_t> stirring_;
    std::vector<Probe> events_;
    std::vector<SplitProbe> splitProbes_;
    Column element_{Type(), 1};
    const VcdNet* clock_ = nullptr;
    const VcdNet* traceNumber_ = nullptr;
    Place clockPlace_;
    /// What the clock goes to at a tick.
    std::uint64_t activeLevel_ = 1;
    std::uint64_t timeFactor_ = 1;
    std::string timeUnit_;
    bool statesExpectations_ = false;

    bool isOpen_ = false;
    bool isUsable_ = false;
    bool isBetweenTraces_ = false;
    /// The stamp of the last tick, or 0.
    std::uint64_t lastTick_ = 0;
};

void VcdReader::open() {
    VcdHeader header = readVcdHeader(cursor_);
    const PortTable ports(target_);
    const Timing timing = target_.timing();
    options_.clock = options_.clock.empty() ? timing.clock : options_.clock;
    const VcdSelection selection = selectSignals(header, ports, options_, cursor_.source());
    changes_.emplace(cursor_, std::move(header.codes));
    timeFactor_ = header.timeFactor;
    timeUnit_ = header.timeUnit;
    if (selection.trace != nullptr) {
        traceNumber_ = &changes_->watch(*selection.trace);
    }
    if (selection.clock != nullptr) {
        clock_ = &changes_->watch(*selection.clock);
        clockPlace_ = selection.clock->place;
        activeLevel_ = timing.onFallingEdge && traceNumber_ == nullptr ? 0 : 1;
    } else if (timing.step) {
        throw cursor_.source().error(header.end, 1, "the dump has no clock that marks the steps",
                                     R"(name one with "clock" in the replay link)");
    }
    std::vector<Column*> columns;
    for (const VcdChoice& choice : selection.choices) {
        statesExpectations_ = statesExpectations_ || ports.isExpectation(choice.name, choice.side);
        columns.push_back(&target_.column(choice.name, choice.side, choice.parts[0]->place));
    }
    // By now the target may have taken plain names for inputs.
    const PortTable taken(target_);
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const VcdChoice& choice = selection.choices[index];
        addProbe(choice, *columns[index],
                 clock_ == nullptr ||
                     (timing.samplesAfter && taken.isExpectation(choice.name, choice.side)));
    }
    stirring_.resize(probes_.size());
    std::iota(stirring_.begin(), stirring_.end(), 0);
    isUsable_ = true;
}

void VcdReader::addProbe(const VcdChoice& choice, Column& column, bool readsAfter) {
    const bool isArray = !column.type().shape.empty();
    const bool isSplitVector = choice.isSplit && !isArray;
    std::vector<Probe> parts;
    VcdVariable whole{.width = 0};
    for (const VcdVariable* part : choice.parts) {
        const VcdMeaning meaning(*part, column.type(), traceNumber_ != nullptr);
        parts.push_back({&changes_->watch(*part), meaning, &column, readsAfter});
        whole.width += part->width;
        if (isSplitVector && whole.width > kMaxValueWidth) {
            throw cursor_.source().error(part->place, 1,
                                         fmt::format("'{}' is wider than the limit of {} bits",
                                                     choice.name, kMaxValueWidth));
        }
    }
    if (isSplitVector && column.type().base == Base::Integer &&
        whole.width != column.type().width) {
        throw cursor_.source().error(choice.parts[0]->place, choice.name.size(),
                                     fmt::format("the dump has {} of the {} bits of '{}'",
                                                 whole.width, column.type().width, choice.name));
    }
    if (choice.isSplit) {
        splitProbes_.push_back(
            {std::move(parts),
             isArray ? std::nullopt : std::optional(VcdMeaning(whole, column.type(), false))});
    } else {
        (choice.parts[0]->form == VcdVariable::Form::Event ? events_ : probes_).push_back(parts[0]);
    }
}

bool VcdReader::startsTrace() const {
    return traceNumber_ != nullptr && traceNumber_->lastChange() == changes_->stamp() &&
           traceNumber_->now().form == VcdLevel::Form::Bits &&
           !traceNumber_->before(changes_->stamp()).is(traceNumber_->now().word);
}

bool VcdReader::nextTrace() {
    if (!std::exchange(isOpen_, true)) {
        open();
        if (traceNumber_ == nullptr) {
            return true;
        }
    }
    if (!isUsable_ || traceNumber_ == nullptr) {
        return false;
    }
    while (!std::exchange(isBetweenTraces_, false)) {
        if (!changes_->readStamp()) {
            return false;
        }
        isBetweenTraces_ = startsTrace();
    }
    return true;
}

bool VcdReader::isTick() {
    if (clock_ == nullptr) {
        return changes_->hasChange();
    }
    const VcdLevel& before = clock_->before(changes_->stamp());
    const VcdLevel& now = clock_->now();
    // A clock may start unknown, and may end so. In between, the edges could be anywhere.
    if (before.form != VcdLevel::Form::Bits && now.form == VcdLevel::Form::Bits && lastTick_ != 0) {
        throw cursor_.source().error(before.place, 1,
                                     "the clock is unknown here, so the dump has a gap");
    }
    return before.is(1 - activeLevel_) && now.is(activeLevel_);
}

bool VcdReader::readTick(Row row) {
    while (!isBetweenTraces_ && changes_->readStamp()) {
        isBetweenTraces_ = startsTrace();
        if (isBetweenTraces_ || !isTick()) {
            continue;
        }
        storeProbes(row);
        for (const SplitProbe& probe : splitProbes_) {
            store(probe, row);
        }
        for (const Probe& event : events_) {
            // Under the first stamp a dump lists every variable, which triggers nothing.
            event.column->setPresent(
                row, event.net->lastChange() > std::max<std::uint64_t>(lastTick_, 1));
            event.column->setPlace(row, event.net->now().place);
        }
        lastTick_ = changes_->stamp();
        return true;
    }
    if (lastTick_ == 0 && traceNumber_ == nullptr && !options_.clock.empty()) {
        throw cursor_.source().error(clockPlace_, 1,
                                     fmt::format("the clock '{}' never goes from {} to {}",
                                                 options_.clock, 1 - activeLevel_, activeLevel_));
    }
    return false;
}

inline void VcdReader::store(const Probe& probe, Column& column, Row row) const {
    const VcdLevel& level = levelOf(probe);
    column.setPlace(row, level.place);
    if (!probe.meaning.store(level, column, row)) [[unlikely]] {
        throw cursor_.source().error(level.place, 1,
                                     fmt::format("{} is no value", quoteForMessage(level.text)));
    }
}

void VcdReader::storeProbes(Row row) {
    std::vector<std::uint32_t>& alarms = changes_->alarms();
    stirring_.insert(stirring_.end(), alarms.begin(), alarms.end());
    alarms.clear();
    const Probe* const probes = probes_.data();
    for (const std::uint32_t number : stirring_) {
        store(probes[number], *probes[number].column, row);
    }
    if (stirring_.size() <= kFewNames) {
        return;
    }
    std::erase_if(stirring_, [&](std::uint32_t number) {
        VcdNet& net = *probes[number].net;
        const bool rests = probes[number].column->kind(row) == Kind::Absent && !net.alarm &&
                           net.lastChange() < changes_->stamp();
        net.alarm = rests ? number : net.alarm;
        return rests;
    });
}

void VcdReader::store(const SplitProbe& probe, Row row) {
    Column& column = *probe.parts[0].column;
    column.setPlace(row, levelOf(probe.parts[0]).place);
    if (probe.vector) {
        std::string digits;
        for (auto part = probe.parts.rbegin(); part != probe.parts.rend(); ++part) {
            digits += digitsOf(levelOf(*part), part->net->width());
        }
        VcdLevel joined;
        joined.setDigits(digits);
        probe.vector->store(joined, column, row);
        return;
    }
    std::vector<Value> elements;
    for (const Probe& part : probe.parts) {
        element_.recycle(0, 0, 1);
        store(part, element_, 0);
        elements.push_back(element_.value(0));
    }
    column.set(row, Value::array(elements));
}

std::unique_ptr<FileReader> readVcd(ByteSource source, TraceTarget& target,
                                    const ReadOptions& options) {
    return std::make_unique<VcdReader>(std::move(source), target, options);
}

std::size_t mergeVcd(const Merge& merge) {
    TextCursor old(merge.old());
    if (findTraceNumber(readVcdHeader(old)) == nullptr) {
        throw Error({.message = "a dump from another tool cannot take a new trace",
                     .file = old.source().name(),
                     .help = "record into another file"});
    }
    return rewriteTraces(merge);
}

}  // namespace

const Format kVcdFormat{.extension = ".vcd",
                        .name = "VCD",
                        .read = readVcd,
                        .write = writeVcd,
                        .merge = mergeVcd,
                        .isForeign = true,
                        .hasColumns = true};

}  // namespace retick
