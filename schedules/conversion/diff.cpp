// The first file fills the frame's expected columns and the second its observed ones, inputs
// included. A first pass over both settles which names belong together.
#include "schedules/conversion/diff.h"

#include <fmt/format.h>

#include <map>

#include "core/compare.h"
#include "core/scheduler.h"
#include "schedules/results/failure_text.h"
#include "traces/tick_columns.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

/// What one file does with one name.
struct Usage {
    /// The ticks before it was first named, and those that list it.
    Tick ticksNotAbsent = 0;
    bool isEverZero = false;
};

struct Survey {
    std::map<std::pair<std::string, Side>, Usage> names;
    bool listsWhatIsPresent = true;
    bool statesExpectations = false;
    std::size_t traces = 0;
    Tick ticks = 0;
};

bool isZero(const Column& column, Row row) {
    const Kind kind = column.kind(row);
    return kind == Kind::Int || kind == Kind::Bool
               ? column.word(row) == 0
               : kind > Kind::Pure && kind != Kind::Logic && !column.value(row).truthy();
}

Survey survey(const std::string& file, const LooseReading& reading) {
    if (file == "-") {
        throw Error("diff reads each file twice, so it cannot take standard input");
    }
    TickColumns columns({}, {}, reading.timing);
    const auto reader = openTrace(file, columns, reading.options);
    const std::vector<Field>& fields = columns.layout().fields;
    std::vector<Usage> usages;
    Survey result;
    for (; reader->nextTrace(); ++result.traces) {
        for (; columns.read(*reader); ++result.ticks) {
            reading.abort->check();
            usages.resize(fields.size(), {result.ticks});
            for (const std::uint32_t index : columns.awakeFields()) {
                const Column& column = *fields[index].column;
                Usage& usage = usages[index];
                usage.ticksNotAbsent += column.kind(TickColumns::kRow) != Kind::Absent ? 1 : 0;
                usage.isEverZero = usage.isEverZero || isZero(column, TickColumns::kRow);
            }
        }
    }
    usages.resize(fields.size(), {result.ticks});
    for (std::size_t index = 0; index < fields.size(); ++index) {
        result.names[{fields[index].name, fields[index].side}] = usages[index];
    }
    result.listsWhatIsPresent = reader->listsWhatIsPresent();
    result.statesExpectations = reader->statesExpectations();
    return result;
}

using Surveys = std::array<Survey, 2>;

/// The frame's name. A name with no direction takes the one that it has elsewhere.
std::string label(const Surveys& surveys, const std::string& name, Side side) {
    const auto isUsedAs = [&](Side stated) {
        return surveys[0].names.contains({name, stated}) ||
               surveys[1].names.contains({name, stated});
    };
    return side == Side::Input && isUsedAs(Side::Output) ? "input " + name : name;
}

/// One of the two files, bound to its columns of the frame.
class ComparedFile {
public:
    ComparedFile(const std::string& file, const Surveys& surveys, std::size_t position,
                 const LooseReading& reading, Frame& frame)
        : columns_({}, {}, reading.timing), marks_(frame.addColumn({})) {
        std::map<std::string, Usage> others;
        const Survey& other = surveys[1 - position];
        for (const auto& [key, usage] : other.names) {
            others[label(surveys, key.first, key.second)] = usage;
        }
        for (const auto& [key, usage] : surveys[position].names) {
            Signal& signal = frame.signal(label(surveys, key.first, key.second));
            if (signal.expected == nullptr) {
                signal.expected = &frame.addColumn({});
                signal.observed = &frame.addColumn({});
            }
            columns_.foresee(key.first, key.second);
            // ESO leaves out a variable that is 0, where a column has a value in every tick.
            const bool zeroIsAbsent =
                !surveys[position].listsWhatIsPresent && other.listsWhatIsPresent &&
                usage.ticksNotAbsent == surveys[position].ticks && !others[signal.name].isEverZero;
            copies_.push_back({columns_.layout().fields.back().column,
                               position == 0 ? signal.expected : signal.observed, zeroIsAbsent});
        }
        reader_ = openTrace(file, columns_, reading.options);
    }

    bool nextTrace() { return reader_->nextTrace(); }
    bool readTick(Row row) {
        constexpr Row kRow = TickColumns::kRow;
        if (!columns_.read(*reader_)) {
            return false;
        }
        if (columns_.layout().fields.size() != copies_.size()) {
            throw Error("a file changed while it was being read");
        }
        marks_.setPresent(row);
        marks_.setPlace(row, reader_->tickPlace());
        for (const std::uint32_t field : columns_.awakeFields()) {
            const auto& [from, to, zeroIsAbsent] = copies_[field];
            if (from->kind(kRow) != Kind::Absent && !(zeroIsAbsent && isZero(*from, kRow))) {
                to->copy(row, *from, kRow);
                to->setPlace(row, from->place(kRow));
            }
        }
        return true;
    }
    Place tickPlace(Row row) const { return marks_.place(row); }

private:
    struct Copy {
        const Column* from;
        Column* to;
        bool zeroIsAbsent;
    };

    TickColumns columns_;
    Column& marks_;
    std::vector<Copy> copies_;
    std::unique_ptr<TraceReader> reader_;
};

/// The source: it brings the ticks that both files have.
class BothFiles : public Component {
public:
    BothFiles(const std::array<std::string, 2>& names, const Surveys& surveys,
              const LooseReading& reading)
        : names_(names), surveys_(surveys), reading_(reading) {}

    Role role() const override { return Role::Source; }
    void connect(Wiring& wiring) override {
        frame_ = &wiring.frame();
        for (const std::size_t position : {0, 1}) {
            files_[position].emplace(names_[position], surveys_, position, reading_, *frame_);
        }
    }
    void reset() override { hasMore_ = {files_[0]->nextTrace(), files_[1]->nextTrace()}; }
    void advance(Rows& rows) override {
        while (rows.next < rows.end && hasMore_[0] && hasMore_[1]) {
            hasMore_ = {files_[0]->readTick(rows.next), files_[1]->readTick(rows.next)};
            rows.next += hasMore_[0] && hasMore_[1] ? 1 : 0;
        }
    }

    std::optional<FileDifference> difference(std::size_t trace, const Outcome& outcome) const {
        if (outcome.divergence) {
            FileDifference found{trace, outcome.divergence->tick};
            const Row row = frame_->rowOf(outcome.divergence->tick);
            for (const Difference& each : outcome.divergence->signals) {
                const Signal& signal = *frame_->find(each.name);
                found.statements.push_back({statement(0, each.name, *signal.expected, row),
                                            statement(1, each.name, *signal.observed, row)});
            }
            return found;
        }
        if (hasMore_[0] != hasMore_[1]) {
            return FileDifference{
                trace, outcome.ticks, {{length(0, outcome.ticks), length(1, outcome.ticks)}}};
        }
        return std::nullopt;
    }

private:
    Diagnostic statement(std::size_t position, const std::string& name, const Column& column,
                         Row row) const {
        return {.message = describe(name, column.value(row)),
                .file = names_[position],
                .place = column.kind(row) == Kind::Absent ? files_[position]->tickPlace(row)
                                                          : column.place(row)};
    }
    Diagnostic length(std::size_t position, Tick ticks) const {
        if (!hasMore_[position]) {
            return {"the trace ends after " + counted(ticks, "tick"), names_[position]};
        }
        return {"the trace goes on", names_[position],
                files_[position]->tickPlace(frame_->rowOf(ticks))};
    }

    const std::array<std::string, 2>& names_;
    const Surveys& surveys_;
    const LooseReading& reading_;
    Frame* frame_ = nullptr;
    std::array<std::optional<ComparedFile>, 2> files_;
    std::array<bool, 2> hasMore_{};
};

/// Each value must meet the other as an expectation, or a bare name would equal any value.
class BothWays : public Component {
public:
    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override {
        frame_ = &wiring.frame();
        for (const Signal& signal : frame_->signals()) {
            awake_.add(signal.expected, signal.observed);
        }
    }
    void advance(Rows& rows) override {
        for (const std::uint32_t number : awake_.items()) {
            const Signal& signal = frame_->signals()[number];
            const Column& left = *signal.expected;
            const Column& right = *signal.observed;
            for (Row row = rows.next; (row = skipSameCells(left, right, row, rows.end)) < rows.end;
                 ++row) {
                if (!matches(left.value(row), right.value(row)) ||
                    !matches(right.value(row), left.value(row))) {
                    frame_->report({.tick = frame_->tickAt(row), .signals = {{signal.name}}});
                    break;
                }
            }
        }
        rows.next = rows.end;
    }

private:
    Frame* frame_ = nullptr;
    AwakeList awake_;
};

}  // namespace

FileComparison diffTraces(const std::array<std::string, 2>& files, const LooseReading& reading) {
    const Surveys surveys{survey(files[0], reading), survey(files[1], reading)};
    if (surveys[0].traces == 0 && surveys[1].traces == 0) {
        throw Error("neither file has a trace, so there is nothing to compare");
    }
    const auto both = std::make_shared<BothFiles>(files, surveys, reading);
    Scheduler scheduler({{"replay", both}, {"diff", std::make_shared<BothWays>()}},
                        {.waves = 0, .abort = reading.abort});
    FileComparison result;
    for (; result.traces < std::min(surveys[0].traces, surveys[1].traces); ++result.traces) {
        const Outcome outcome = scheduler.run();
        if (outcome.error) {
            throw Error(*outcome.error);
        }
        result.difference = both->difference(result.traces, outcome);
        if (result.difference) {
            return result;
        }
        result.ticks += outcome.ticks;
    }
    if (surveys[0].traces != surveys[1].traces) {
        const auto count = [&](std::size_t position) {
            return Diagnostic{"the file has " + counted(surveys[position].traces, "trace"),
                              files[position]};
        };
        result.difference = {result.traces, std::nullopt, {{count(0), count(1)}}};
    } else if (surveys[0].listsWhatIsPresent && surveys[1].listsWhatIsPresent &&
               surveys[0].statesExpectations != surveys[1].statesExpectations) {
        const auto claim = [&](std::size_t position) {
            return Diagnostic{surveys[position].statesExpectations
                                  ? "the file expects that no output is present"
                                  : "the file expects nothing",
                              files[position]};
        };
        result.difference = {0, std::nullopt, {{claim(0), claim(1)}}};
    }
    return result;
}

}  // namespace retick
