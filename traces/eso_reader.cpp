// Reads ESO and ESI, as KIELER of any year and Esterel's simulator spell them.
//
//     file   = [ tick+ ] ( "!" "reset" ";" tick* )* [ "." ]
//     tick   = item* [ "%" "Output" ":" item* ] [ "%%" "Output" ":" item* ] ";"
//     item   = name [ "(" value ")" | "=" value ] | "%%" name ( "=" | ":" ) ( value | text )
//     name   = ( letter | digit | one of _./@#$&*:+-[] )+ | string        but not a number
//
// Blanks, line breaks and commas separate items. Any other `%` starts a comment, which runs to the
// end of the line and over any `;`, but a tick may not hold a near miss such as `% Outputs:`.
// Keywords have any letter case. literal.h has the values, and limits.h the limits.
//
// `readUsualItems` takes what recorders write, a word of eight bytes at a time. At anything else it
// stops, and the lexer takes one token.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "traces/eso.h"
#include "traces/eso_lexer.h"
#include "traces/eso_skip.h"
#include "traces/literal.h"
#include "traces/name_table.h"

namespace retick {
namespace {

using Form = EsoToken::Form;

/// The text up to a `;` or a byte below '-', as blanks and '(' are.
std::string_view likelyName(const char* first) {
    for (const char* next = first;; next += 8) {
        const std::uint64_t word = loadWord(next);
        if (const auto stops = bytesBelow(word, '-') | bytesEqual(word, ';')) {
            return {first, next + std::countr_zero(stops) / 8};
        }
    }
}

/// Out of line, so that the loop over short names keeps its registers.
[[gnu::noinline]] std::pair<Column*, const char*> findAnyName(const char* first,
                                                              const NameTable& table) {
    const std::string_view name = likelyName(first);
    return {table.findPadded(name), first + name.size()};
}

/// Reads a sign and digits of up to seven bytes in all, and the `)` behind them, with no branch on
/// either. Where they end is found first and alone, since the next item waits for that.
const char* scanShortValue(const char* first, std::uint64_t& value) {
    const std::uint64_t word = loadWord(first);
    const int size = std::countr_zero(bytesBelow(word, '-')) / 8;
    const std::uint64_t isNegative = *first == '-' ? 1 : 0;
    if (size == 8 || static_cast<std::uint64_t>(size) <= isNegative || first[size] != ')') {
        return nullptr;
    }
    const std::uint64_t digits = (word ^ inEachByte('0') ^ isNegative * ('-' ^ '0'))
                                 << (64 - 8 * size);
    if ((((digits + inEachByte(0x76)) | digits) & inEachByte(0x80)) != 0) {
        return nullptr;
    }
    value = (joinDigits(digits) ^ -isNegative) + isNegative;
    return first + size + 1;
}

/// A byte and its place, from which the places in the rest of its line follow.
struct LineStart {
    Place place;
    const char* at;

    Place placeOf(const char* later) const {
        return {place.line, place.column + static_cast<std::uint32_t>(later - at)};
    }
};

class EsoReader : public FileReader {
public:
    EsoReader(ByteSource source, TraceTarget& target)
        : source_(std::move(source)), target_(target) {}

    bool nextTrace() override {
        if (std::exchange(hasBegun_, true)) {
            skipToEsoReset(source_, statesExpectations_);
        }
        skipEsoBlanks(source_);
        skipHeading();
        traceStart_ = source_.mark(source_.begin());
        traceEnd_ = source_.offset();
        if (source_.window().empty() && !headingFault_) {
            return false;
        }
        lacksSemicolon_ = false;
        if (atEsoReset(source_)) {
            nextEsoToken(source_);
            skipEsoBlanks(source_);
            lacksSemicolon_ = *source_.begin() != ';';
            source_.consume(source_.begin() + (lacksSemicolon_ ? 0 : 1));
            traceEnd_ = source_.offset();
        }
        return true;
    }

    bool readTick(Row row) override {
        if (headingFault_) {
            throw Error(*headingFault_);
        }
        if (lacksSemicolon_) {
            throw source_.error(traceStart_.place, 1, "expected ';' behind '! reset'");
        }
        skipBlanks();
        if (source_.window().empty() || (*source_.begin() == '!' && atEsoReset(source_))) {
            return false;
        }
        tickStart_ = source_.mark(source_.begin());
        tickPlace_ = tickStart_.place;
        part_ = Part::Inputs;
        bare_ = nullptr;
        while (!readUsualItems(row)) {
            skipEsoBlanks(source_);
            if (source_.offset() - tickStart_.offset > kMaxTickSize) {
                throw source_.tickTooLarge(tickStart_.place);
            }
            if (atEsoReset(source_)) {
                throw unfinishedTick();
            }
            const EsoToken token = nextEsoToken(source_);
            if (token.form == Form::EndOfFile && token.start.offset == tickStart_.offset) {
                finalDot_ = token.start.offset;
                return false;
            }
            if (take(token, row)) {
                break;
            }
        }
        traceEnd_ = source_.offset();
        return true;
    }

    bool listsWhatIsPresent() const override { return true; }
    bool statesExpectations() const override { return statesExpectations_; }
    Place tickPlace() const override { return tickPlace_; }
    std::uint64_t offset() const override { return source_.offset(); }
    Mark traceStart() const override { return traceStart_; }
    std::uint64_t traceEnd() const override { return traceEnd_; }
    std::uint64_t appendOffset() const override { return finalDot_; }

    std::optional<std::string> amendTick(std::string_view text,
                                         std::span<const Correction> corrections) override {
        return amendEsoTick(text, corrections);
    }

private:
    enum class Part : std::uint8_t { Inputs, Outputs, ExtraOutputs };

    NameTable& names(Side side) { return names_[static_cast<std::size_t>(side)]; }
    Side side() const { return part_ == Part::Inputs ? Side::Input : Side::Output; }

    /// Above the first `! reset` there is no tick, so `% Outputs: A, B` is only a comment there.
    void skipHeading() {
        headingFault_.reset();
        while (const std::optional<Error> error = misspeltEsoClause(source_)) {
            headingFault_ = headingFault_.value_or(*error);
            skipEsoLine(source_);
            skipEsoBlanks(source_);
        }
        if (atEsoReset(source_)) {
            headingFault_.reset();
        }
    }

    /// Between two ticks there is mostly just one line break.
    void skipBlanks() {
        const char* const next = source_.begin();
        if (source_.window().size() > kEsoLookahead && *next == '\n' && next[1] > ',') {
            source_.startLine(next + 1);
            source_.consume(next + 1);
        } else {
            skipEsoBlanks(source_);
        }
    }

    /// True if it reached the end of the tick.
    bool readUsualItems(Row row) {
        const char* next = source_.begin();
        const char* const limit = source_.end() - (source_.exhausted() ? 0 : kEsoLookahead / 2);
        const NameTable* table = &names(side());
        LineStart line{source_.place(next), next};
        const auto startLine = [&](const char* first) {
            source_.startLine(next = first);
            line = {{line.place.line + 1, 1}, first};
        };
        while (next < limit) {
            if (const char byte = *next; static_cast<unsigned char>(byte) > ';') {
                const char* const end = readKnownSignal(next, *table, line.placeOf(next), row);
                if (end == nullptr) {
                    break;
                }
                // These are branches, so that the next item need not wait for this byte.
                if (*end == ' ') {
                    next = end + 1;
                } else if (*end == '\n') {
                    startLine(end + 1);
                } else {
                    next = end;
                }
            } else if (byte == '\n') {
                startLine(next + 1);
            } else if (byte == ';') {
                source_.consume(next + 1);
                return true;
            } else if (byte == ' ' || byte == '\r') {
                ++next;
            } else if (part_ == Part::Inputs && atEsoOutputs(next)) {
                beginOutputs(Part::Outputs, source_.place(next));
                table = &names(Side::Output);
                next += kEsoOutputs.size();
                next += *next == ' ' ? 1 : 0;
            } else {
                break;
            }
        }
        source_.consume(next);
        return false;
    }

    /// Tells where it ends, or null if it has changed nothing.
    const char* readKnownSignal(const char* first, const NameTable& table, Place place, Row row) {
        const std::uint64_t word = loadWord(first);
        const std::uint64_t stops = bytesBelow(word, '-');
        const char* end = first + std::countr_zero(stops) / 8;
        Column* column = stops != 0 ? table.findAtHome(word & (stops ^ (stops - 1)) >> 8) : nullptr;
        if (column == nullptr) [[unlikely]] {
            std::tie(column, end) = findAnyName(first, table);
        }
        if (column == nullptr || column->kind(row) != Kind::Absent) {
            return nullptr;
        }
        if (*end == '(') {
            end = readUsualValue(end + 1, *column, row);
            if (end == nullptr) {
                return nullptr;
            }
            bare_ = nullptr;
        } else if (isSeparator(*end) && end < source_.end()) {
            column->setPresent(row);
            bare_ = column;
        } else {
            return nullptr;
        }
        column->setPlace(row, place);
        return end;
    }

    static bool isSeparator(char byte) {
        return static_cast<unsigned char>(byte) <= ' ' || byte == ';';
    }

    const char* readUsualValue(const char* first, Column& column, Row row) const {
        std::uint64_t value = 0;
        if (const char* const end = scanShortValue(first, value)) {
            column.set(row, Kind::Int, value);
            return end;
        }
        const char* const end = scanWord(first, source_.end(), column, row);
        if (end != nullptr && *end == ')') {
            return end + 1;
        }
        column.setPresent(row, false);
        return nullptr;
    }

    /// True at the end of the tick.
    bool take(const EsoToken& token, Row row) {
        Column* const bare = std::exchange(bare_, nullptr);
        switch (token.form) {
            case Form::Name:
                bare_ = &freeCell(token, side(), row);
                bare_->setPresent(row);
                return false;
            case Form::Value:
                if (bare == nullptr) {
                    throw fault(token, "this value has no name before it");
                }
                bare->set(row, token.value);
                return false;
            case Form::Extra:
                takeExtra(token, row);
                return false;
            case Form::Outputs:
            case Form::ExtraOutputs: {
                const Part part = token.form == Form::Outputs ? Part::Outputs : Part::ExtraOutputs;
                if (part <= part_) {
                    throw fault(token, "the tick states its outputs twice",
                                "is the ';' between two ticks missing, or inside a comment?");
                }
                beginOutputs(part, part_ == Part::Inputs ? token.start.place : tickPlace_);
                return false;
            }
            case Form::EndOfTick:
                return true;
            default:
                throw unfinishedTick();
        }
    }

    void takeExtra(const EsoToken& token, Row row) {
        Column& column =
            freeCell(token, part_ == Part::ExtraOutputs ? Side::Output : Side::Extra, row);
        const bool isText = column.type().base == Base::String && column.type().shape.empty() &&
                            !token.bareText.empty() && token.value.kind() != Kind::Any;
        column.set(row, isText ? Value::string(token.bareText) : token.value);
        statesExpectations_ = true;
    }

    void beginOutputs(Part part, Place place) {
        part_ = part;
        tickPlace_ = place;
        bare_ = nullptr;
        statesExpectations_ = true;
    }

    /// The column of the token's name, which the tick has not set yet.
    Column& freeCell(const EsoToken& token, Side side, Row row) {
        // The quick path must not find a name that needs its quotes.
        const std::string spelling = esoName(token.name);
        Column* column = names(side).find(spelling);
        if (column == nullptr) {
            source_.checkName(token.name, nameCount_, token.start.place);
            column = &target_.column(token.name, side, token.start.place);
            names(side).add(spelling, *column);
            ++nameCount_;
        }
        if (column->kind(row) != Kind::Absent) {
            throw fault(token, fmt::format("'{}' is given twice in one tick", token.name),
                        "is the ';' between two ticks missing?");
        }
        column->setPlace(row, token.start.place);
        return *column;
    }

    Error fault(const EsoToken& token, std::string message, std::string help = {}) const {
        return source_.error(token.start.place, source_.offset() - token.start.offset,
                             std::move(message), std::move(help));
    }

    Error unfinishedTick() const {
        const bool hasOnlyOutputs = part_ != Part::Inputs && tickPlace_ == tickStart_.place;
        return source_.error(tickStart_.place, 1, "this tick is cut off before its ';'",
                             hasOnlyOutputs
                                 ? "'% Output:' belongs to the tick that the next ';' ends"
                                 : "each tick ends with ';'");
    }

    ByteSource source_;
    TraceTarget& target_;
    std::array<NameTable, 3> names_;
    std::size_t nameCount_ = 0;
    std::optional<Error> headingFault_;
    Mark traceStart_;
    std::uint64_t traceEnd_ = 0;
    std::uint64_t finalDot_ = UINT64_MAX;
    Mark tickStart_;
    Place tickPlace_;
    Part part_ = Part::Inputs;
    /// The signal just named, while a value may still follow.
    Column* bare_ = nullptr;
    bool hasBegun_ = false;
    bool lacksSemicolon_ = false;
    bool statesExpectations_ = false;
};

}  // namespace

std::unique_ptr<FileReader> readEso(ByteSource source, TraceTarget& target, const ReadOptions&) {
    return std::make_unique<EsoReader>(std::move(source), target);
}

}  // namespace retick
