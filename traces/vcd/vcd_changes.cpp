#include "traces/vcd/vcd_changes.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>

#include "traces/literal.h"
#include "traces/vcd/vcd.h"
#include "traces/words.h"

namespace retick {
namespace {

/// The digits 0 and 1 at the start of eight bytes, as a count from 0 to 8.
unsigned leadingBits(std::uint64_t letters) {
    return static_cast<unsigned>(std::countr_zero((letters & ~inEachByte(1)) ^ inEachByte('0'))) /
           8;
}

/// Reads a run of the digits 0 and 1, and tells where it ends. `bits` takes the last 64.
const char* scanBits(const char* next, std::uint64_t& bits) {
    for (unsigned count = 8; count == 8; next += count) {
        const std::uint64_t letters = loadWord(next);
        count = leadingBits(letters);
        // The product gathers the lowest bit of each byte in its top byte, the first one highest.
        const std::uint64_t eight = ((letters & inEachByte(1)) * 0x8040201008040201) >> 56;
        bits = bits << count | eight >> (8 - count);
    }
    return next;
}

}  // namespace

VcdNet& VcdChanges::watch(const VcdVariable& variable) {
    std::uint32_t& number = codes_[variable.code];
    if (number <= VcdCodes::kUnwanted) {
        number = static_cast<std::uint32_t>(netByNumber_.size());
        netByNumber_.push_back(&nets_.emplace_back(variable));
    }
    if (netByNumber_[number]->width() != variable.width) {
        throw cursor_.source().error(
            variable.place, variable.name.size(),
            fmt::format("the code {} is declared with two widths", quoteForMessage(variable.code)));
    }
    return *netByNumber_[number];
}

VcdLevel& VcdChanges::change(std::uint32_t net, Place place) {
    lastChange_ = stamp_;
    VcdNet& changed = *netByNumber_[net];
    if (changed.alarm) [[unlikely]] {
        alarms_.push_back(*changed.alarm);
        changed.alarm.reset();
    }
    VcdLevel& level = changed.change(stamp_);
    level.place = place;
    return level;
}

bool VcdChanges::readStamp() {
    if (isOver_) {
        return false;
    }
    time_ = nextTime_;
    place_ = ++stamp_ == 1 ? cursor_.place() : nextPlace_;
    for (;;) {
        if (!dumpOff_) {
            readPlainLines();
        }
        const std::string_view word = cursor_.takeWord();
        if (word.empty()) {
            isOver_ = true;
            if (block_) {
                throw cursor_.source().error(*block_, 1,
                                             "the file ends before the '$end' of this section");
            }
            return true;
        }
        if (word[0] == '#') {
            if (readTime(word)) {
                return true;
            }
        } else if (word[0] == '$') {
            readCommand(word);
        } else {
            readChange(word);
        }
    }
}

/// The quick way through lines with one change of known bits. It stops at all else.
void VcdChanges::readPlainLines() {
    const char* const limit = cursor_.limit();
    const char* line = cursor_.at();
    line += line != limit && *line == '\r' ? 1 : 0;
    if (line != limit && *line == '\n') {
        cursor_.startLine(++line);
    }
    while (line != limit) {
        std::uint64_t bits = static_cast<unsigned char>(*line - '0');
        const char* code = line + 1;
        std::size_t digits = 1;
        if (bits > 1) {
            bits = 0;
            code = scanBits(code, bits);
            if (*line != 'b' || *code != ' ') {
                return;
            }
            digits = static_cast<std::size_t>(code++ - line - 1);
        }
        const auto size =
            static_cast<std::size_t>(std::countr_zero(bytesBelow(loadWord(code), '!'))) / 8;
        const char* const feed = code + size + (code[size] == '\r' ? 1 : 0);
        const std::uint32_t net = size == 1 ? codes_.find({code, 1}) : codes_.find({code, size});
        if (*feed != '\n' || net == VcdCodes::kUndeclared || digits == 0) {
            return;
        }
        if (net != VcdCodes::kUnwanted) {
            if (digits > std::min(netByNumber_[net]->width(), 64U)) {
                return;
            }
            VcdLevel& level = change(net, cursor_.place());
            level.form = VcdLevel::Form::Bits;
            level.word = bits;
        }
        cursor_.startLine(line = feed + 1);
    }
}

/// True if the time moves on.
bool VcdChanges::readTime(std::string_view word) {
    const char* const end = word.data() + word.size();
    const auto [last, fault] = std::from_chars(word.data() + 1, end, nextTime_);
    const std::string_view fraction(last, end);
    // Some tools print a whole time as a real.
    if (fault != std::errc() ||
        !(fraction.empty() ||
          (fraction[0] == '.' && fraction.find_first_not_of('0', 1) == std::string_view::npos))) {
        nextTime_ = time_;
        throw cursor_.error(
            word, fmt::format("expected a time of up to 64 bits, found {}", quoteForMessage(word)));
    }
    if (nextTime_ < time_) {
        throw cursor_.error(word,
                            fmt::format("the time goes back from {} to {}", time_, nextTime_));
    }
    nextPlace_ = cursor_.source().place(word.data());
    if (nextTime_ > time_ && dumpOff_) {
        isOver_ = true;
        throw cursor_.source().error(
            *dumpOff_, 8, fmt::format("the dump has a gap: it is switched off at #{}", time_),
            "the ticks in a gap are lost, so dump the whole run");
    }
    // Where no `$end` closes the first values, the next time does.
    block_.reset();
    return nextTime_ > time_;
}

void VcdChanges::readCommand(std::string_view word) {
    const Place place = cursor_.source().place(word.data());
    if (word == "$end") {
        block_.reset();
    } else if (word == "$dumpvars" || word == "$dumpall" || word == "$dumpon" ||
               word == "$dumpoff") {
        block_ = place;
        dumpOff_ = word == "$dumpoff" ? block_ : word == "$dumpon" ? std::nullopt : dumpOff_;
    } else if (word == "$comment" && cursor_.restOfLine().starts_with(" Dump file limit")) {
        // That is how Icarus ends a dump at its $dumplimit.
        isOver_ = true;
        throw cursor_.error(word, "the dump is cut off at its size limit");
    } else if (word == "$comment" || word == "$attrbegin" || word == "$attrend" ||
               word == "$vcdclose") {
        skipVcdSection(cursor_, place);
    } else {
        throw cursor_.error(
            word, fmt::format("{} cannot stand among the value changes", quoteForMessage(word)));
    }
}

void VcdChanges::readChange(std::string_view word) {
    const Place place = cursor_.source().place(word.data());
    const char form = static_cast<char>(word[0] | 0x20);
    const bool isScalar = form != 'b' && form != 'r' && form != 's';
    // The word may move when the next one is taken.
    value_ = isScalar ? word.substr(0, 1) : word.substr(1);
    const std::size_t length = word.size();
    const auto error = [&](std::string message) {
        return cursor_.source().error(place, length, std::move(message));
    };
    if (isScalar && !VcdLevel().setDigits(value_)) {
        throw error(
            fmt::format("expected a time or a value change, found {}", quoteForMessage(word)));
    }
    const std::string_view code = isScalar && length > 1 ? word.substr(1) : cursor_.takeWord();
    const std::uint32_t net = codes_.find(code);
    if (net == VcdCodes::kUndeclared) {
        throw code.empty()
            ? error("the file ends before the identifier code of this value")
            : cursor_.error(code, fmt::format("no variable has the identifier code {}",
                                              quoteForMessage(code)));
    }
    if (net == VcdCodes::kUnwanted || dumpOff_) {
        return;
    }
    VcdLevel& level = change(net, place);
    if (form == 's') {
        level.form = VcdLevel::Form::Text;
        level.text = unescapeVcdWord(value_);
    } else if (form == 'r') {
        const std::optional<Value> real = parseNumber(value_);
        if (!real || real->kind() == Kind::Logic) {
            throw error(fmt::format("{} is no real", quoteForMessage(value_)));
        }
        level.form = VcdLevel::Form::Real;
        level.word = std::bit_cast<std::uint64_t>(value_ == "-0" ? -0.0 : real->asReal());
    } else if (!level.setDigits(value_)) {
        throw error(
            fmt::format("{} has a digit other than 0, 1, x and z", quoteForMessage(value_)));
    } else if (const std::uint32_t width = netByNumber_[net]->width();
               value_.size() > width && value_.find_first_not_of('0') < value_.size() - width) {
        throw error(fmt::format("the value has {} digits, but its variable has a width of {}",
                                value_.size(), width));
    }
}

}  // namespace retick
