// Reads RIF, the Reactive Input Format of the Lustre tools and Heptagon.
//
//     file  = list* step* ( "#reset" step* )* [ "q" | "#q" | "#quit" | "#end" ]
//     list  = ( "#inputs" | "#outputs" | "#locals" ) ( NAME ":" TYPE )*
//     step  = [ "#step" N ] value* [ "#outs" value* ] [ "#locs" value* ]
//     value = t | f | number | string | nil | "?"
//
// Values stand in the order of their declarations, and a step ends when it has them all. A list
// over several lines stands in `#@inputs ... @#` or `@#inputs ... #@`. Any other `#` starts a
// comment. A `#reset` at the very end opens no trace. A line is at most kMaxTickSize.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "traces/literal.h"
#include "traces/rif/rif.h"
#include "traces/rif/rif_syntax.h"
#include "traces/table/port_table.h"
#include "traces/table/text_cursor.h"
#include "traces/tick_columns.h"

namespace retick {
namespace {

enum class Word : std::uint8_t { Value, Step, Outputs, Locals, Reset, List, End };

struct Variable {
    std::string name;
    Base base;
    /// Null if it is passed over.
    Column* column;
    /// Where its value stands in the last tick.
    std::uint64_t offset = 0;
    std::size_t size = 0;
};

/// 0, 1 or 2 for a word that opens the list of inputs, outputs or locals.
std::optional<std::size_t> listOf(std::string_view word) {
    const std::string_view name =
        word.substr(word.starts_with("#@") || word.starts_with("@#") ? 2 : 1);
    constexpr std::string_view kLists[] = {"inputs", "outputs", "locals"};
    for (std::size_t list = 0; list < std::size(kLists); ++list) {
        if (equalsIgnoringCase(name, kLists[list])) {
            return list;
        }
    }
    return std::nullopt;
}

class RifReader final : public FileReader {
public:
    RifReader(ByteSource source, TraceTarget& target, const ReadOptions& options)
        : cursor_(std::move(source)), target_(target), side_(options.side) {}

    bool nextTrace() override;
    bool readTick(Row row) override;
    bool listsWhatIsPresent() const override { return false; }
    bool statesExpectations() const override {
        return hasOutputs_.value_or(false) && side_ != Side::Input;
    }
    Place tickPlace() const override { return tickPlace_; }
    std::uint64_t offset() const override { return end_; }
    Mark traceStart() const override { return traceStart_; }
    std::optional<std::string> amendTick(std::string_view text,
                                         std::span<const Correction> corrections) override;

    /// Whether the steps of `other` fit the declarations.
    bool canTake(const RifReader& other) const;
    /// Whether the last trace reaches to the end of the file, once it has been passed.
    bool endsPlainly() const { return !endsWithReset_ && word_.empty(); }

private:
    Word peek();
    void take() {
        cursor_.moveTo(word_.data() + word_.size());
        end_ = cursor_.offset();
    }
    void skipBlockComment();
    void readHeader();
    void readList(std::size_t list, const PortTable& ports);
    void readStepNumber();
    void readValues(std::vector<Variable>& variables, Row row);
    void readValue(Variable& variable, Row row);
    bool readPlainValue(Variable& variable, Row row);
    /// Moves over a value that has been stored.
    void pass(Variable& variable, Column& column, Row row, std::string_view value) {
        column.setPlace(row, cursor_.source().place(value.data()));
        variable.offset = cursor_.source().offsetOf(value.data());
        variable.size = value.size();
        cursor_.moveTo(value.data() + value.size());
    }
    void readOutputs(Row row, bool isNumbered);

    TextCursor cursor_;
    TraceTarget& target_;
    Side side_;
    /// Inputs, outputs and locals.
    std::array<std::vector<Variable>, 3> lists_;
    std::array<std::set<std::string>, 3> declared_;
    Column passedOver_{Type(), 1};
    std::string_view word_;
    bool isOpen_ = false;
    bool isOver_ = false;
    bool endsWithReset_ = false;
    /// Whether steps give their outputs. The first one tells.
    std::optional<bool> hasOutputs_;
    std::optional<std::int64_t> step_;
    Mark traceStart_;
    Place tickPlace_;
    std::uint64_t end_ = 0;
};

/// Passes over comments, and leaves the next word in `word_`.
Word RifReader::peek() {
    while (!isOver_ && !(word_ = cursor_.peekWord()).empty()) {
        if (word_[0] != '#' && !word_.starts_with("@#")) {
            return word_ == "q" ? Word::End : Word::Value;
        }
        const auto is = [&](std::string_view pragma) {
            return word_.size() == pragma.size() &&
                   (word_ == pragma || equalsIgnoringCase(word_, pragma));
        };
        if (is("#step") || is("#outs") || is("#locs")) {
            return is("#step") ? Word::Step : is("#outs") ? Word::Outputs : Word::Locals;
        }
        if (is("#reset")) {
            return Word::Reset;
        }
        if (is("#q") || is("#quit") || is("#end")) {
            break;
        }
        if (listOf(word_)) {
            return Word::List;
        }
        if (word_.starts_with("#@") || word_.starts_with("@#")) {
            skipBlockComment();
        } else {
            cursor_.skipRestOfLine();
        }
    }
    return Word::End;
}

void RifReader::skipBlockComment() {
    const Place opening = cursor_.place();
    const std::string_view closing = word_[0] == '#' ? "@#" : "#@";
    cursor_.moveTo(word_.data() + 2);
    for (std::string_view word; !(word = cursor_.takeWord()).ends_with(closing);) {
        if (word.empty()) {
            throw cursor_.source().error(opening, 2,
                                         fmt::format("this comment has no closing '{}'", closing));
        }
    }
}

void RifReader::readHeader() {
    const PortTable ports(target_);
    bool hasList = false;
    for (; peek() == Word::List; hasList = true) {
        readList(*listOf(word_), ports);
    }
    if (!hasList) {
        throw cursor_.error(
            word_, "the file declares no variables",
            R"(RIF starts with lines such as #inputs "go":bool and #outputs "y":real)");
    }
}

void RifReader::readList(std::size_t list, const PortTable& ports) {
    const std::string_view closing = word_[0] == '@' ? "#@" : word_[1] == '@' ? "@#" : "";
    take();
    std::set<std::string>& names = declared_[list];
    std::string_view rest = cursor_.restOfLine();
    std::uint32_t line = cursor_.place().line;
    while (closing.empty() ? !std::all_of(rest.begin(), rest.end(), isBlank)
                           : cursor_.peekWord() != closing) {
        const std::string_view word = cursor_.peekWord();
        const Place place = cursor_.place();
        // The end of a line is looked for once, however many names it holds.
        rest = place.line == line ? std::string_view(word.data(), rest.data() + rest.size())
                                  : cursor_.restOfLine();
        line = place.line;
        const std::optional<Port> port = takeRifDeclaration(rest);
        if (!port || !names.insert(port->name).second) {
            throw cursor_.error(word, port ? fmt::format("'{}' is declared twice", port->name)
                                           : R"(expected a declaration such as "go":bool)");
        }
        cursor_.source().checkName(port->name, names.size(), place);
        cursor_.moveTo(rest.data());
        const auto side = static_cast<Side>(list);
        // A model's interface does not reach its locals, so they count only if it shows them.
        const bool isWanted =
            (side_ == Side::Unknown || (side_ == Side::Input) == (side == Side::Input)) &&
            (side != Side::Extra || ports.empty() || ports.find(port->name) != nullptr);
        lists_[list].push_back({port->name, port->type.base,
                                isWanted ? &target_.column(port->name, side, place) : nullptr});
    }
    cursor_.moveTo(cursor_.at() + closing.size());
    cursor_.skipRestOfLine();
    end_ = cursor_.offset();
}

bool RifReader::nextTrace() {
    step_.reset();
    if (!std::exchange(isOpen_, true)) {
        try {
            readHeader();
        } catch (const Error&) {
            isOver_ = true;
            throw;
        }
        traceStart_ = cursor_.mark();
        return true;
    }
    for (Word word = peek(); word != Word::End; word = peek()) {
        traceStart_ = cursor_.mark();
        if (word_[0] == '"') {
            std::string_view rest = cursor_.restOfLine();
            word_ = takeRifWord(rest);
        }
        take();
        if (word == Word::Reset) {
            endsWithReset_ = peek() == Word::End;
            return !endsWithReset_;
        }
    }
    return false;
}

void RifReader::readStepNumber() {
    take();
    const char* first = cursor_.at();
    while (*first == ' ' || *first == '\t') {
        ++first;
    }
    std::int64_t number = 0;
    const char* const last = scanSmallInteger(first, number);
    if (last == nullptr) {
        throw cursor_.error(word_, "expected the number of the step behind '#step'");
    }
    cursor_.moveTo(last);
    end_ = cursor_.offset();
    if (step_ && number != *step_ + 1) {
        throw cursor_.error({first, last}, fmt::format("step {} follows step {}", number, *step_),
                            "a new trace starts with '#reset'");
    }
    step_ = number;
}

bool RifReader::readTick(Row row) {
    const Word first = peek();
    if (first == Word::End || first == Word::Reset) {
        return false;
    }
    tickPlace_ = cursor_.place();
    const std::uint64_t start = cursor_.offset();
    if (first == Word::Step) {
        readStepNumber();
        cursor_.skipBlanks();
    } else if (step_ || first == Word::List) {
        throw cursor_.error(word_, first == Word::List
                                       ? "declarations must stand before the first step"
                                       : "the step already has all its values");
    }
    // The output of a Lustre program holds no inputs, and no marks either.
    if (side_ != Side::Output || first == Word::Step) {
        readValues(lists_[0], row);
    }
    readOutputs(row, first == Word::Step);
    if (cursor_.offset() == start) {
        throw cursor_.error(word_, "no variable is declared for this value");
    }
    return true;
}

void RifReader::readOutputs(Row row, bool isNumbered) {
    const std::uint32_t line = cursor_.place().line;
    const Word next = peek();
    const bool isUnmarked =
        next == Word::Value && !lists_[1].empty() && side_ != Side::Input &&
        (isNumbered || side_ == Side::Output || lists_[0].empty() || cursor_.place().line == line);
    const bool hasOutputs = next == Word::Outputs || isUnmarked;
    if (hasOutputs != hasOutputs_.value_or(hasOutputs) && !lists_[1].empty()) {
        throw cursor_.source().error(tickPlace_, 1,
                                     hasOutputs ? "this step has outputs, but the first has none"
                                                : "this step has no outputs");
    }
    hasOutputs_ = hasOutputs;
    if (hasOutputs) {
        tickPlace_ = cursor_.place();
        if (!isUnmarked) {
            take();
        }
        readValues(lists_[1], row);
    }
    if (peek() == Word::Locals) {
        take();
        readValues(lists_[2], row);
    } else {
        for (const Variable& local : lists_[2]) {
            if (local.column != nullptr) {
                local.column->set(row, Kind::Any);
            }
        }
    }
}

void RifReader::readValues(std::vector<Variable>& variables, Row row) {
    for (Variable& variable : variables) {
        if (!readPlainValue(variable, row)) {
            readValue(variable, row);
        }
    }
    if (!variables.empty()) {
        end_ = cursor_.offset();
    }
}

/// The quick way to a `t`, an `f` or a small integer right behind the last word.
inline bool RifReader::readPlainValue(Variable& variable, Row row) {
    const char* const first = cursor_.at() + (*cursor_.at() == ' ' ? 1 : 0);
    if (first >= cursor_.limit() || variable.column == nullptr) {
        return false;
    }
    const bool isFlag = variable.base == Base::Bool;
    std::int64_t word = *first == 't' ? 1 : 0;
    // Which of the two it is, is often as good as random.
    const bool isLetter = *first == 'f' + ('t' - 'f') * word;
    const char* const last = isFlag                           ? (isLetter ? first + 1 : nullptr)
                             : variable.base == Base::Integer ? scanSmallInteger(first, word)
                                                              : nullptr;
    if (last == nullptr || !isBlank(*last)) {
        return false;
    }
    variable.column->set(row, isFlag ? Kind::Bool : Kind::Int, static_cast<std::uint64_t>(word));
    pass(variable, *variable.column, row, {first, last});
    return true;
}

void RifReader::readValue(Variable& variable, Row row) {
    Column& column = variable.column != nullptr ? *variable.column : passedOver_;
    row = variable.column != nullptr ? row : 0;
    if (peek() != Word::Value) {
        throw cursor_.source().error(tickPlace_, 1,
                                     fmt::format("the step has no value for '{}'", variable.name));
    }
    if (word_[0] == '"') {
        std::string_view rest(word_.data(), cursor_.limit());
        word_ = takeRifWord(rest);
    }
    if (variable.column == nullptr) {
        passedOver_.recycle(0, 0, 1);
    }
    if (!parseRifValue(word_, variable.base, column, row)) {
        throw cursor_.error(
            word_, fmt::format("{} is no value for '{}'", quoteForMessage(word_), variable.name));
    }
    pass(variable, column, row, word_);
}

std::optional<std::string> RifReader::amendTick(std::string_view text,
                                                std::span<const Correction> corrections) {
    const std::uint64_t start = end_ - text.size();
    std::string amended;
    std::size_t copied = 0;
    for (const std::vector<Variable>& list : std::span(lists_).subspan(1)) {
        for (const Variable& variable : list) {
            const auto correction =
                std::find_if(corrections.begin(), corrections.end(),
                             [&](const Correction& one) { return one.name == variable.name; });
            if (correction == corrections.end() || variable.column == nullptr) {
                continue;
            }
            amended += text.substr(copied, variable.offset - start - copied);
            copied = variable.offset - start + variable.size;
            const Kind kind = correction->value.kind();
            const bool isPure =
                variable.base == Base::Bool && variable.column->type().base != Base::Bool;
            if ((variable.base == Base::Bool && kind > Kind::Bool) ||
                !appendRifValue(amended, correction->value, isPure)) {
                throw Error(fmt::format("the declaration of '{}' in '{}' cannot hold {}",
                                        variable.name, cursor_.source().name(),
                                        literal(correction->value)));
            }
        }
    }
    return amended += text.substr(copied);
}

std::unique_ptr<FileReader> readRif(ByteSource source, TraceTarget& target,
                                    const ReadOptions& options) {
    return std::make_unique<RifReader>(std::move(source), target, options);
}

bool RifReader::canTake(const RifReader& other) const {
    const auto isSame = [](const Variable& left, const Variable& right) {
        return left.name == right.name && left.base == right.base;
    };
    return std::equal(lists_.begin(), lists_.end(), other.lists_.begin(),
                      [&](const auto& left, const auto& right) {
                          return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                                            isSame);
                      });
}

/// The old bytes stay if the declarations are the same, and nothing ends the file early.
std::size_t mergeRif(const Merge& merge) {
    TickColumns columns;
    RifReader old(merge.old(), columns, {});
    RifReader added(merge.added(), columns, {});
    old.nextTrace();
    added.nextTrace();
    while (old.nextTrace()) {
    }
    if (!old.canTake(added) || (!merge.replace && !old.endsPlainly())) {
        return rewriteTraces(merge);
    }
    Merge joined = merge;
    joined.added = [&] {
        ByteSource steps = merge.added();
        steps.seek({added.offset() + 1});
        return steps;
    };
    return spliceTraces(joined, "#reset");
}

}  // namespace

const Format kRifFormat{.extension = ".rif",
                        .name = "RIF",
                        .read = readRif,
                        .write = writeRif,
                        .merge = mergeRif,
                        .isForeign = true,
                        .hasColumns = true};

}  // namespace retick
