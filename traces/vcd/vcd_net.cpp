#include "traces/vcd/vcd_net.h"

#include <algorithm>

#include "traces/literal.h"
#include "traces/vcd/vcd.h"

namespace retick {
namespace {

bool storeLiteral(std::string_view text, Column& column, Row row) {
    if (text == own_dump::kAbsent || text == own_dump::kPresent) {
        column.setPresent(row, text == own_dump::kPresent);
        return true;
    }
    const Scanned scanned = scanLiteral(text);
    column.set(row, scanned.value);
    return scanned.fault.empty() && scanned.size == text.size();
}

}  // namespace

bool VcdLevel::setDigits(std::string_view digits) {
    constexpr std::string_view kWritten = "01xzXZlLhHuUwW-";
    constexpr std::string_view kMeant = "01xzxz0011xxxxx";
    form = Form::Digits;
    text = digits;
    word = 0;
    bool isKnown = true;
    for (char& digit : text) {
        if (digit != '0' && digit != '1') {
            const std::size_t known = kWritten.find(digit);
            if (known == std::string_view::npos) {
                text = "x";
                return false;
            }
            digit = kMeant[known];
            isKnown = isKnown && digit <= '1';
        }
        word = word << 1 | (digit & 1U);
    }
    form = isKnown && text.size() <= 64 ? Form::Bits : Form::Digits;
    return !text.empty();
}

std::string digitsOf(const VcdLevel& level, std::uint32_t width) {
    if (level.form == VcdLevel::Form::Bits) {
        std::string digits(width, '0');
        for (std::uint32_t bit = 0; bit < std::min(width, 64U); ++bit) {
            digits[width - 1 - bit] = static_cast<char>('0' + (level.word >> bit & 1));
        }
        return digits;
    }
    const std::string_view given =
        level.form == VcdLevel::Form::Digits ? std::string_view(level.text) : "x";
    const std::size_t kept = std::min<std::size_t>(given.size(), width);
    return std::string(width - kept, given.starts_with('1') ? '0' : given[0])
        .append(given.substr(given.size() - kept));
}

VcdMeaning::VcdMeaning(const VcdVariable& variable, const Type& type, bool isOwn)
    : width_(variable.width), isOwn_(isOwn) {
    using Form = VcdVariable::Form;
    // A `reg` or `wire` carries no sign. One that is narrower than its port cannot hold the sign
    // bit.
    const bool portDecides = type.base == Base::Integer && type.width == width_;
    const bool isOwnNumber = isOwn && variable.form != Form::Logic;
    hasSign_ = portDecides && !isOwnNumber ? type.isSigned : variable.form == Form::Signed;
    isSigned_ = hasSign_ && width_ <= 64;
    signBit_ = isSigned_ ? std::uint64_t{1} << (width_ - 1) : 0;
    marksAbsence_ = isOwnNumber;
    if (isOwn && variable.form == Form::Wire) {
        kinds_ = {Kind::Absent, Kind::Pure};
    } else if (isOwn && variable.form == Form::Register && !variable.hasRange && width_ == 1) {
        kinds_ = {Kind::Bool, Kind::Bool};
    }
}

bool VcdMeaning::storeOther(const VcdLevel& level, Column& column, Row row) const {
    if (level.form == VcdLevel::Form::Bits) {
        column.setUnsigned(row, level.word);
    } else if (level.form == VcdLevel::Form::Real) {
        column.set(row, Kind::Real, level.word);
    } else if (level.form == VcdLevel::Form::Text) {
        if (isOwn_) {
            return storeLiteral(level.text, column, row);
        }
        column.setString(row, level.text);
    } else if (marksAbsence_ && level.text.find_first_not_of('z') == std::string::npos) {
        column.setPresent(row, false);
    } else if (marksAbsence_ && level.text.find_first_not_of('x') == std::string::npos) {
        column.set(row, Kind::Any);
    } else if (level.text.find_first_of("xz") != std::string::npos) {
        column.setBytes(row, Kind::Logic, digitsOf(level, width_));
    } else {
        std::vector<std::uint32_t> words((width_ + 31) / 32);
        for (std::size_t bit = 0; bit < std::min<std::size_t>(level.text.size(), width_); ++bit) {
            words[bit / 32] |= (level.text[level.text.size() - 1 - bit] & 1U) << bit % 32;
        }
        column.set(row, Value::fromBits(words, width_, hasSign_));
    }
    return true;
}

}  // namespace retick
