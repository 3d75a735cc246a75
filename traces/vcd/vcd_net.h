// The values behind one identifier code, and their way into a column.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/column.h"
#include "traces/vcd/vcd_header.h"

namespace retick {

struct VcdLevel {
    /// Bits holds up to 64 digits that are all 0 or 1, and Digits any others.
    enum class Form : std::uint8_t { Bits, Digits, Real, Text };

    Form form = Form::Digits;
    std::uint64_t word = 0;
    std::string text = "x";
    Place place{};

    /// Takes the nine digits of VHDL too. False if there is another letter.
    bool setDigits(std::string_view digits);
    bool is(std::uint64_t bits) const { return form == Form::Bits && word == bits; }
};

/// Changes under one time stamp have no order, so a net keeps its level from before the stamp.
/// Stamps are counted from 1.
class VcdNet {
public:
    explicit VcdNet(const VcdVariable& variable) : width_(variable.width) {
        levels_[0].place = variable.place;
    }

    std::uint32_t width() const { return width_; }
    /// The level to overwrite.
    VcdLevel& change(std::uint64_t stamp) {
        present_ ^= stamp_ != stamp ? 1 : 0;
        stamp_ = stamp;
        return levels_[present_];
    }
    std::uint64_t lastChange() const { return stamp_; }
    const VcdLevel& now() const { return levels_[present_]; }
    const VcdLevel& before(std::uint64_t stamp) const {
        return levels_[present_ ^ (stamp_ == stamp ? 1 : 0)];
    }

    /// Set by whoever reads it: the number under which its next change is to be reported.
    std::optional<std::uint32_t> alarm;

private:
    std::array<VcdLevel, 2> levels_;
    std::uint64_t stamp_ = 0;
    std::uint32_t width_;
    std::uint8_t present_ = 0;
};

/// How the levels of a variable become values.
class VcdMeaning {
public:
    /// `type` is the port's. In a dump that retick wrote, the variable's own type says more.
    VcdMeaning(const VcdVariable& variable, const Type& type, bool isOwn);

    /// False if a dump that retick wrote holds a text that is no literal.
    bool store(const VcdLevel& level, Column& column, Row row) const {
        if (level.form != VcdLevel::Form::Bits || (!isSigned_ && (level.word >> 63) != 0)) {
            return storeOther(level, column, row);
        }
        const std::uint64_t word = (level.word ^ signBit_) - signBit_;
        column.set(row, kinds_[word != 0 ? 1 : 0], word);
        return true;
    }

private:
    bool storeOther(const VcdLevel& level, Column& column, Row row) const;

    std::uint32_t width_;
    /// Whether it is signed and fits a word, and whether it is signed at all.
    bool isSigned_ = false;
    bool hasSign_ = false;
    bool isOwn_;
    bool marksAbsence_ = false;
    std::uint64_t signBit_ = 0;
    /// For 0, and for other words.
    std::array<Kind, 2> kinds_{Kind::Int, Kind::Int};
};

/// All `width` digits of Bits or Digits.
std::string digitsOf(const VcdLevel& level, std::uint32_t width);

}  // namespace retick
