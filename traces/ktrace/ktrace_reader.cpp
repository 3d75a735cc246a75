// Reads KTrace, the trace format of KIELER's simulation.
//
//     file   = [ "reset" ";" ] trace ( "reset" ";" trace )* [ "reset" ";" ]
//     trace  = pragma* tick*
//     tick   = [ NAME ":" ] assign* [ "=>" assign* ] [ "pause" ] [ "goto" NAME ] ";"
//     assign = NAME ( "[" INDEX "]" )* "=" value
//     pragma = "#" NAME [ value ( "," value )* ]
//     value  = number | true | false | null | string | "{" [ value ( "," value )* ] "}"
//
// A variable keeps its value to the end of the trace, and an output is unchecked until it is first
// named. A signal S is a boolean, and S_val holds its value. The pragma `#signals` says which names
// are signals; without it, the simulator does. As in KIELER's tests, a `goto` is not followed.
#include "traces/ktrace/ktrace_reader.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <utility>

#include "traces/limits.h"

namespace retick {

bool KtraceReader::readPragmas() {
    bool hasAny = false;
    for (; lexer_.accept('#'); hasAny = true) {
        const std::string_view name = lexer_.peekName();
        const bool listsSignals = name == kSignalsPragma;
        const std::uint32_t line = lexer_.cursor().place().line;
        lexer_.skip(name.size());
        end_ = lexer_.cursor().offset();
        if (listsSignals && !signals_) {
            signals_.emplace();
        }
        bool hasValue = !lexer_.atEnd() && lexer_.cursor().place().line == line;
        for (; hasValue; hasValue = lexer_.accept(',')) {
            const std::size_t word = lexer_.peekName().size();
            lexer_.skip(word);
            const Place place = lexer_.cursor().place();
            const Value value = word > 0 ? Value() : lexer_.readValue();
            end_ = lexer_.cursor().offset();
            if (listsSignals) {
                lexer_.cursor().source().checkName({}, signals_->size(), place);
                signals_->insert(value.bytes());
            }
        }
    }
    return hasAny;
}

bool KtraceReader::nextTrace() {
    const bool isFirst = !ports_;
    if (isFirst) {
        ports_.emplace(target_);
    }
    while (!isFirst &&
           (std::exchange(isInTick_, false) || (!lexer_.atEnd() && lexer_.peekName() != "reset"))) {
        lexer_.skipTick();
    }
    signals_.reset();
    isInTick_ = true;
    bool hasPragmas = readPragmas();
    const bool hasReset = lexer_.peekName() == "reset";
    traceStart_ = lexer_.cursor().mark();
    if (hasReset) {
        lexer_.skip(5);
        lexer_.expect(';');
        end_ = lexer_.cursor().offset();
        hasPragmas = readPragmas();
    }
    isInTick_ = false;
    isAtFirstTick_ = true;
    const bool isTrace = !lexer_.atEnd() || (hasReset && hasPragmas);
    // A last `reset` stays the last, or it would open a trace without ticks.
    appendOffset_ = hasReset && !isTrace ? traceStart_.offset : appendOffset_;
    return isTrace;
}

void KtraceReader::forgetValues() {
    for (Names* names : {&inputs_, &outputs_}) {
        for (KtraceVariable& variable : names->variables) {
            variable.clear();
            variable.isStated = false;
            variable.isResting = false;
            variable.amended.reset();
        }
        for (Binding& binding : names->bindings) {
            const std::string& name = binding.variable->name;
            binding.signalValue = isSignal(*names, name)
                                      ? &variableOf(*names, name + std::string(kValueSuffix))
                                      : nullptr;
        }
        names->stirring = names->bindings;
    }
}

KtraceVariable& KtraceReader::variableOf(Names& names, std::string_view name) {
    if (Column* known = names.byName.find(name)) {
        return static_cast<KtraceVariable&>(*known);
    }
    lexer_.cursor().source().checkName(name, names.byName.size(), lexer_.cursor().place());
    KtraceVariable& variable = names.variables.emplace_back(name);
    names.byName.add(name, variable);
    return variable;
}

bool KtraceReader::isSignal(const Names& names, std::string_view name) const {
    if (ports_->find(std::string(name).append(kValueSuffix), names.side) != nullptr) {
        return false;
    }
    if (signals_) {
        return signals_->contains((names.side == Side::Input ? "in:" : "out:") + std::string(name));
    }
    const Port* port = ports_->find(name, names.side);
    return port != nullptr && !port->type.isVariable && port->type.base > Base::Pure;
}

void KtraceReader::bind(Names& names, KtraceVariable& variable, Place place, Row row) {
    const std::string_view name = variable.name;
    const bool isValue = name.ends_with(kValueSuffix) &&
                         isSignal(names, name.substr(0, name.size() - kValueSuffix.size()));
    if (isValue ||
        (wanted_ != Side::Unknown && (wanted_ == Side::Input) != (names.side == Side::Input))) {
        return;
    }
    Column& column = target_.column(name, names.side, place);
    variable.binding = names.bindings.size();
    names.bindings.push_back({&variable, &column,
                              isSignal(names, name)
                                  ? &variableOf(names, variable.name + std::string(kValueSuffix))
                                  : nullptr});
    names.stirring.push_back(names.bindings.back());
    // The target may hold earlier ticks, in which this output is unchecked.
    for (Row earlier = 0; earlier < row && names.side == Side::Output; ++earlier) {
        column.set(earlier, Kind::Any);
    }
}

bool KtraceReader::readTick(Row row) {
    if (lexer_.atEnd() || (lexer_.peek() == 'r' && lexer_.peekName() == "reset")) {
        return false;
    }
    if (std::exchange(isAtFirstTick_, false)) {
        forgetValues();
    }
    isInTick_ = true;
    tickPlace_ = lexer_.cursor().place();
    tickStart_ = assignmentsEnd_ = lexer_.cursor().offset();
    elementBudget_ = kMaxElements;
    readAssignments(inputs_, row);
    hasArrow_ = lexer_.peek() == '=' && lexer_.cursor().at()[1] == '>';
    if (hasArrow_) {
        hasOutputs_ = true;
        tickPlace_ = lexer_.cursor().place();
        lexer_.skip(2);
        assignmentsEnd_ = lexer_.cursor().offset();
        readAssignments(outputs_, row);
    }
    if (!lexer_.accept(';')) {
        lexer_.skip(lexer_.peekName() == "pause" ? 5 : 0);
        if (lexer_.peekName() == "goto") {
            lexer_.skip(4);
            lexer_.skip(lexer_.peekName().size());
        }
        lexer_.expect(';');
    }
    isInTick_ = false;
    end_ = lexer_.cursor().offset();
    for (KtraceVariable* variable : unsettled_) {
        variable->settle();
    }
    unsettled_.clear();
    store(inputs_, row);
    store(outputs_, row);
    return true;
}

/// The quick way through `NAME=VALUE` with a known name and a boolean or a small integer.
void KtraceReader::readPlainAssignments(Names& names) {
    TextCursor& cursor = lexer_.cursor();
    const ByteSource& source = cursor.source();
    const char* next = cursor.at();
    while (next < cursor.limit() && source.offsetOf(next) - tickStart_ <= kMaxTickSize) {
        const char* const name = next + (*next == ' ' ? 1 : 0);
        const char* equals = name;
        for (int size = 8; size == 8; equals += size) {
            size = std::countr_zero(bytesBelow(loadWord(equals), '.') |
                                    bytesEqual(loadWord(equals), '=')) /
                   8;
        }
        auto* variable = *equals == '=' && isKtraceLetter(*name)
                             ? static_cast<KtraceVariable*>(names.byName.findPadded({name, equals}))
                             : nullptr;
        if (variable == nullptr || !variable->isStated || !variable->isPlain()) {
            break;
        }
        const char* const value = equals + 1;
        const bool isTrue = firstBytes(loadWord(value), 4) == loadWord("true\0\0\0");
        const bool isTruth = isTrue | (firstBytes(loadWord(value), 5) == loadWord("false\0\0"));
        std::int64_t word = isTrue ? 1 : 0;
        const char* const end = isTruth ? value + 5 - word : scanSmallInteger(value, word);
        if (end == nullptr || !((*end == ' ') | (*end == ';'))) {
            break;
        }
        variable->set(0, isTruth ? Kind::Bool : Kind::Int, static_cast<std::uint64_t>(word));
        variable->setPlace(0, source.place(name));
        names.stir(*variable);
        variable->isWhole = true;
        variable->valueStart = source.offsetOf(value);
        variable->valueEnd = assignmentsEnd_ = source.offsetOf(end);
        next = end;
    }
    cursor.moveTo(next);
}

void KtraceReader::readAssignments(Names& names, Row row) {
    TextCursor& cursor = lexer_.cursor();
    for (std::string_view name; readPlainAssignments(names), !(name = lexer_.peekName()).empty();) {
        const Place place = cursor.place();
        const bool isFirst = cursor.offset() == tickStart_;
        if (name == "pause" || name == "goto" || name == "reset") {
            return;
        }
        if (cursor.offset() - tickStart_ > kMaxTickSize) {
            throw cursor.source().tickTooLarge(place);
        }
        const std::size_t size = name.size();
        name.remove_prefix(name[0] == '^' ? 1 : 0);
        auto* variable = static_cast<KtraceVariable*>(names.byName.findPadded(name));
        variable = variable != nullptr ? variable : &variableOf(names, name);
        lexer_.skip(size);
        if (isFirst && lexer_.accept(':')) {
            assignmentsEnd_ = cursor.offset();
            continue;
        }
        if (lexer_.peek() == '[') {
            readElement(names, *variable);
            variable->setPlace(0, place);
        } else {
            readAssignment(names, *variable, place);
        }
        variable->valueEnd = assignmentsEnd_ = cursor.offset();
        names.stir(*variable);
        if (!variable->binding && !variable->isStated) {
            bind(names, *variable, place, row);
        }
        variable->isStated = true;
    }
}

void KtraceReader::readAssignment(Names& names, KtraceVariable& variable, Place place) {
    TextCursor& cursor = lexer_.cursor();
    if (lexer_.peek() != '=' || cursor.at()[1] == '>') {
        throw lexer_.unexpected(fmt::format("'=' and a value for the {} '{}'",
                                            names.side == Side::Input ? "input" : "output",
                                            variable.name));
    }
    lexer_.skip(1);
    lexer_.peek();
    variable.clear();
    variable.isWhole = true;
    variable.valueStart = cursor.offset();
    const char* const end = scanWord(cursor.at(), cursor.limit(), variable, 0);
    if (end != nullptr && (*end == ';' || isBlank(*end))) {
        cursor.moveTo(end);
    } else {
        variable.set(0, lexer_.readValue());
    }
    variable.setPlace(0, place);
}

void KtraceReader::readElement(Names& names, KtraceVariable& variable) {
    std::vector<std::size_t> indexes;
    const Place place = lexer_.cursor().place();
    while (lexer_.accept('[')) {
        const Value index = lexer_.readValue();
        if (index.kind() != Kind::Int || index.word() >= kMaxElements ||
            indexes.size() == kMaxNesting) {
            throw error(place, fmt::format("an element has up to {} indexes, each from 0 to {}",
                                           kMaxNesting, kMaxElements - 1));
        }
        indexes.push_back(index.word());
        lexer_.expect(']');
    }
    lexer_.expect('=');
    const Value value = lexer_.readValue(1);
    const bool isInput = names.side == Side::Input;
    const Value padding = isInput ? Value::integer(0) : Value::any();
    const Port* port = ports_->find(variable.name, names.side);
    // Elements that were never named keep an input's start value, and are unchecked in an output.
    if (!variable.isStated && port != nullptr && !port->type.shape.empty()) {
        Value whole = padding;
        for (auto length = port->type.shape.rbegin(); length != port->type.shape.rend(); ++length) {
            whole = Value::array(std::vector(*length, whole));
        }
        variable.set(0, !isInput ? whole : port->start.present() ? port->start : port->type.rest());
    }
    if (!variable.setElement(indexes, value, padding, elementBudget_)) {
        throw error(place, fmt::format("the tick's arrays have more elements than the limit of {}",
                                       kMaxElements));
    }
    variable.isWhole = false;
    unsettled_.push_back(&variable);
}

void KtraceReader::store(Names& names, Row row) const {
    std::size_t carried = 0;
    for (const auto& [variable, column, signalValue] : names.stirring) {
        const KtraceVariable* source = variable;
        Kind kind = variable->kind(0);
        if (signalValue != nullptr && kind == Kind::Bool) {
            // Presence is often as good as random, so no branch depends on it.
            const bool hasValue = signalValue->present(0);
            const std::array<const KtraceVariable*, 2> sources{variable, signalValue};
            source = sources[std::uint64_t{hasValue} & variable->word(0)];
            kind = static_cast<Kind>(
                static_cast<unsigned>(hasValue ? signalValue->kind(0) : Kind::Pure) *
                variable->word(0));
        }
        if (hasBytes(kind)) {
            carried += source->bytes(0).size();
            if (carried > kMaxTickSize) {
                throw lexer_.cursor().source().tickTooLarge(tickPlace_);
            }
            column->copy(row, *source, 0);
        } else {
            column->set(row, variable->isStated || names.side == Side::Input ? kind : Kind::Any,
                        source->word(0));
        }
        column->setPlace(row, source->place(0));
    }
    if (names.stirring.size() > kFewNames) {
        std::erase_if(names.stirring, [row](const Binding& binding) {
            return binding.variable->isResting = binding.column->kind(row) == Kind::Absent;
        });
    }
}

namespace {

std::unique_ptr<FileReader> readKtrace(ByteSource source, TraceTarget& target,
                                       const ReadOptions& options) {
    return std::make_unique<KtraceReader>(std::move(source), target, options);
}

}  // namespace

const Format kKtraceFormat{.extension = ".ktrace",
                           .name = "KTrace",
                           .read = readKtrace,
                           .write = writeKtrace,
                           .merge = [](const Merge& merge) { return spliceTraces(merge); }};

}  // namespace retick
