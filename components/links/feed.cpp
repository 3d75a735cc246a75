#include "components/links/feed.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/fit.h"
#include "traces/format.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

bool isInput(const Signal* signal) {
    return signal != nullptr && signal->input != nullptr && !signal->isWired;
}

/// The bits of a logic vector with 0 for x and z.
Value withZeros(const Value& logic, const Type& type) {
    std::string digits = logic.bytes();
    std::replace_if(
        digits.begin(), digits.end(), [](char digit) { return digit != '1'; }, '0');
    Value number = *Value::fromDigits(digits, 2);
    if (type.base != Base::Integer || !type.isSigned || !number.fitsIn(type.width, false)) {
        return number;
    }
    std::vector<std::uint32_t> words((type.width + 31) / 32);
    number.toBits(words);
    return Value::fromBits(words, type.width, true);
}

/// The reader has moved on by now, so the line is read again, where that can be done.
std::string lineOf(const std::string& file, std::uint32_t number) {
    std::string_view line;
    try {
        if (number == 0 || file == "-" || !std::filesystem::is_regular_file(file)) {
            return {};
        }
        ByteSource source(file);
        while (number > 0 && source.readLine(line)) {
            --number;
        }
        return number == 0 ? std::string(line) : std::string();
    } catch (const std::exception&) {
        return {};
    }
}

void holdEmptyCells(Column& column, Row first, Row end) {
    for (Row row = first; row < end; ++row) {
        if (column.kind(row) == Kind::Absent) {
            column.copy(row, column, row - 1);
            column.setPlace(row, column.place(row - 1));
        }
    }
}

}  // namespace

Feed::Feed(const TraceSource& source, Frame& frame, const Rules& rules, Replay::Reads reads)
    : source_(source), frame_(frame), rules_(rules), reads_(reads) {
    const Format* format = findFormat(source.file);
    hasHeader_ = format != nullptr && format->hasColumns;
    reader_ = source.open ? source.open(*this, source.options)
                          : openTrace(source.file, *this, source.options);
}

Diagnostic Feed::diagnostic(Place place, std::string message, std::string help) const {
    return {.message = std::move(message),
            .file = source_.file,
            .place = place,
            .excerpt = lineOf(source_.file, place.line),
            .help = std::move(help)};
}

std::string Feed::ownName(const std::string& name) const {
    const auto found = std::find_if(source_.rename.begin(), source_.rename.end(),
                                    [&](const auto& pair) { return pair.second == name; });
    return found == source_.rename.end() ? name : found->first;
}

std::vector<Port> Feed::inputs() const {
    std::vector<Port> ports;
    for (const Signal& signal : frame_.signals()) {
        if (isInput(&signal)) {
            ports.push_back(signal.inputPort);
            ports.back().name = ownName(signal.name);
        }
    }
    return ports;
}

std::vector<Port> Feed::outputs() const {
    std::vector<Port> ports;
    for (const Signal& signal : frame_.signals()) {
        if (signal.observed != nullptr) {
            ports.push_back({.name = ownName(signal.name),
                             .type = signal.observed->type(),
                             .isExtra = signal.isExtra});
        }
    }
    return ports;
}

Timing Feed::timing() const {
    return frame_.timing;
}

Column& Feed::column(std::string_view name, Side side, Place place) {
    std::string framed(name);
    if (const auto renamed = source_.rename.find(framed); renamed != source_.rename.end()) {
        framed = renamed->second;
    }
    const bool isPlain = side == Side::Unknown || source_.options.side != Side::Unknown;
    switch (sideOf(framed, side, place)) {
        case Side::Input:
            return bindInput(framed, place, isPlain);
        case Side::Output:
            return reads_ == Replay::Reads::Everything ? bindOutput(framed, side, place, isPlain)
                                                       : frame_.addColumn({});
        default:
            rules_.notice(framed);
            return frame_.addColumn({});
    }
}

/// Unknown for a name that the schedule lets go.
Side Feed::sideOf(const std::string& name, Side stated, Place place) const {
    const Signal* signal = frame_.find(name);
    const bool isOutput = signal != nullptr && signal->observed != nullptr;
    if (stated == Side::Output || stated == Side::Extra) {
        return stated == Side::Extra && isInput(signal) && !isOutput ? Side::Input : Side::Output;
    }
    if (stated == Side::Input) {
        if (isInput(signal) || (frame_.hasOpenInputs && (signal == nullptr || !signal->isWired))) {
            return Side::Input;
        }
    } else if (isInput(signal) && isOutput) {
        throw Error(diagnostic(
            place,
            fmt::format("'{}' is both an input and an output, so its column is ambiguous", name),
            fmt::format("name it in:{0} or out:{0}", name)));
    } else if (isInput(signal) || isOutput) {
        return isOutput ? Side::Output : Side::Input;
    }
    if (rules_.ignores(name) && (stated == Side::Unknown || hasHeader_)) {
        return Side::Unknown;
    }
    if (stated == Side::Unknown && frame_.hasOpenOutputs && !frame_.hasOpenInputs) {
        return Side::Output;
    }
    throw Error(unknownName(name, stated, place));
}

Diagnostic Feed::unknownName(const std::string& name, Side stated, Place place) const {
    std::vector<std::string> names;
    for (const Signal& signal : frame_.signals()) {
        if (isInput(&signal) || (stated == Side::Unknown && signal.observed != nullptr)) {
            names.push_back(ownName(signal.name));
        }
    }
    Diagnostic error = diagnostic(place, {}, suggest(ownName(name), names));
    error.length = ownName(name).size();
    const Signal* signal = frame_.find(name);
    if (signal != nullptr && signal->observed != nullptr) {
        error.message = fmt::format(
            "the trace gives '{}' as an input, but a link of the chain writes it", name);
    } else if (stated == Side::Input) {
        error.message = fmt::format("the simulator has no input '{}'", name);
    } else if (frame_.hasOpenInputs) {
        error.message =
            fmt::format("nothing says whether the column '{}' is an input or an output", name);
        error.help =
            fmt::format(R"(name it in:{0} or out:{0}, or declare it under "signals")", name);
    } else {
        error.message = fmt::format("the simulator has no input or output '{}'", name);
        error.help +=
            fmt::format(R"({}to leave the column out, list it under "ignore" in the validate link)",
                        error.help.empty() ? "" : " Or, ");
    }
    return error;
}

Column& Feed::bindInput(const std::string& name, Place place, bool isPlain) {
    Signal& signal = frame_.signal(name);
    if (signal.input == nullptr) {
        signal.input = &frame_.addColumn({});
        signal.inputPort = {.name = name, .takesBareName = true};
    }
    if (bound_.insert(signal.input).second) {
        if (std::exchange(signal.isDriven, true)) {
            throw Error(diagnostic(
                place, fmt::format("another trace file gives the input '{}' too", name)));
        }
        bindings_.push_back({&signal, signal.input, true, isPlain});
        awake_.add(signal.input);
    }
    return *signal.input;
}

Column& Feed::bindOutput(const std::string& name, Side stated, Place place, bool isPlain) {
    Signal& signal = frame_.signal(name);
    if (signal.expected == nullptr) {
        signal.expected =
            &frame_.addColumn(signal.observed != nullptr ? signal.observed->type() : Type());
    }
    if (stated == Side::Extra && signal.expected->type().base == Base::Untyped) {
        signal.isExtra = true;
    }
    if (bound_.insert(signal.expected).second) {
        if (std::exchange(signal.isStated, true)) {
            throw Error(diagnostic(
                place, fmt::format("another trace file expects the output '{}' too", name)));
        }
        bindings_.push_back({&signal, signal.expected, false, isPlain});
        awake_.add(signal.expected);
    }
    return *signal.expected;
}

Value Feed::defaultOf(const Signal& signal) const {
    const Type& type = signal.inputPort.type;
    if (reader_->listsWhatIsPresent()) {
        return type.rest();
    }
    if (const Settings setting = rules_.defaultFor(signal.name)) {
        const std::optional<Value> value = type.fit(setting.value());
        if (!value) {
            setting.fail(fmt::format("the input '{}' is {}", signal.name, type.describe()));
        }
        return *value;
    }
    return signal.inputPort.start.present() || hasHeader_ ? signal.inputPort.start : type.rest();
}

std::optional<Diagnostic> Feed::fit(Row first, Row& end) {
    std::optional<Diagnostic> error;
    const bool isClosed = reader_->listsWhatIsPresent();
    for (const std::uint32_t number : awake_.items()) {
        const Binding& binding = bindings_[number];
        Column& column = *binding.column;
        // Listed expectations stay as written: an unlisted one is not the same as a 0 to every
        // rule.
        if (isClosed && !binding.isInput) {
            continue;
        }
        if (source_.options.emptyHolds && !isClosed &&
            (column.type().isVariable || column.type().base == Base::Untyped)) {
            holdEmptyCells(column, first, end);
        }
        for (Row row = first; (row = fitRows(column, row, end, isClosed)) < end; ++row) {
            if (std::optional<Diagnostic> fault = settle(binding, row)) {
                error = std::move(fault);
                end = row;
            }
        }
    }
    return error;
}

/// Decides on a cell at which `fitRows` stopped. An expectation that does not fit stays, and fails.
std::optional<Diagnostic> Feed::settle(const Binding& binding, Row row) {
    Column& column = *binding.column;
    if (column.kind(row) == Kind::Absent) {
        return settleEmpty(binding, row);
    }
    if (!binding.isInput) {
        return std::nullopt;
    }
    const Port& port = binding.signal->inputPort;
    Value value = column.value(row);
    if (value.kind() == Kind::Logic && rules_.ignoresUnknowns()) {
        value = withZeros(value, port.type);
        ++frame_.outcome.unknownsIgnored;
    }
    const std::optional<Value> fitted = port.type.fit(value);
    const bool lacksValue = fitted && fitted->kind() == Kind::Pure && port.type.base > Base::Pure &&
                            !port.takesBareName;
    if (fitted && !lacksValue && value.kind() != Kind::Any) {
        column.set(row, *fitted);
        return std::nullopt;
    }
    const std::string& name = binding.signal->name;
    if (value.kind() == Kind::Any) {
        return diagnostic(
            column.place(row),
            fmt::format("the input '{}' needs a value; only an output can be left open", name));
    }
    return diagnostic(
        column.place(row),
        lacksValue
            ? fmt::format("the input '{}' needs a value: it is {}", name, port.type.describe())
            : fmt::format("{} does not fit: the input is {}", describe(name, value),
                          port.type.describe()),
        value.kind() == Kind::Logic ? R"(with "x": "ignore" in the schedule, x and z drive 0)"
                                    : "");
}

std::optional<Diagnostic> Feed::settleEmpty(const Binding& binding, Row row) {
    if (reader_->listsWhatIsPresent() || binding.signal->isExtra) {
        return std::nullopt;
    }
    const bool holds = source_.options.emptyHolds;
    Value value;
    if (hasHeader_ && !binding.isPlain && !holds) {
        value = binding.column->type().rest();
    } else if (!hasHeader_ || holds) {
        value = binding.isInput ? defaultOf(*binding.signal)
                : hasHeader_    ? Value()
                                : binding.column->type().rest();
    }
    if (!value.present()) {
        return diagnostic(
            frame_.marks->place(row),
            fmt::format("the variable '{}' has an empty cell", binding.signal->name),
            holds ? "there is no earlier value to hold"
                  : R"(with "empty": "hold" in the replay link, it keeps its last value)");
    }
    binding.column->set(row, value);
    binding.column->setPlace(row, frame_.marks->place(row));
    return std::nullopt;
}

}  // namespace retick
