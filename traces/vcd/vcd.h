// The parts of the VCD format. vcd_reader.cpp has its grammar, and vcd_writer.cpp the way in which
// a dump holds traces, directions and absence.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "traces/format.h"

namespace retick {

extern const Format kVcdFormat;

std::unique_ptr<TraceWriter> writeVcd(ByteSink& sink, const Layout& layout);

/// The names in a dump that retick wrote.
namespace own_dump {
inline constexpr std::string_view kScope = "retick";
inline constexpr std::string_view kClock = "clk";
inline constexpr std::string_view kTrace = "trace";
/// By Side.
inline constexpr std::array<std::string_view, 4> kSides = {"in", "out", "extra", "signals"};
/// What a string variable holds in the place of a literal.
inline constexpr std::string_view kAbsent = "-";
inline constexpr std::string_view kPresent = "present";
}  // namespace own_dump

/// What a dump calls its parts. Only with the defaults does it read back as a trace file.
struct VcdStyle {
    std::string_view version = "retick";
    std::string comment{};
    std::string_view scope = own_dump::kScope;
    std::array<std::string_view, 4> sides = own_dump::kSides;
    std::size_t firstTrace = 0;
    Tick firstTick = 0;
};

std::unique_ptr<TraceWriter> writeStyledVcd(ByteSink& sink, const Layout& layout, VcdStyle style);

/// Appends a text as one word, with GTKWave's octal escapes.
void appendVcdWord(std::string& out, std::string_view text);
std::string unescapeVcdWord(std::string_view word);

}  // namespace retick
