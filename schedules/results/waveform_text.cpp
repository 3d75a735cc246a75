// Draws a waveform as a table of text.
#include <fmt/format.h>

#include <algorithm>

#include "schedules/results/failure_text.h"

namespace retick {
namespace {

constexpr std::size_t kPageWidth = 100;
constexpr std::size_t kWidestCell = 24;
constexpr std::size_t kWidestName = 32;

struct Line {
    std::string name;
    std::vector<std::string> cells{};
    std::vector<bool> marked{};
    std::string_view remark{};
};

std::string shortened(std::string text, std::size_t width) {
    if (text.size() > width) {
        std::size_t end = width - 2;
        while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) {
            --end;
        }
        text = text.substr(0, end) + "..";
    }
    return text;
}

std::vector<std::string> cellsOf(const std::vector<Value>& values) {
    std::vector<std::string> cells;
    for (const Value& value : values) {
        const Kind kind = value.kind();
        cells.push_back(kind == Kind::Absent ? "."
                        : kind == Kind::Pure ? "*"
                        : kind == Kind::Any  ? "?"
                                             : shortened(printable(literal(value)), kWidestCell));
    }
    return cells;
}

/// A signal has two lines if it differs in the columns [first, end).
std::vector<Line> linesOf(const Waveform& waveform, Tick cursor, std::size_t first,
                          std::size_t end) {
    std::vector<Line> lines{{"tick"}};
    for (Tick tick = waveform.first; tick < waveform.first + waveform.ticks; ++tick) {
        lines[0].cells.push_back(fmt::format("{}{}", tick == cursor ? ">" : "", tick));
    }
    for (const bool inputs : {true, false}) {
        for (const Wave& wave : waveform.waves) {
            if (wave.isInput != inputs) {
                continue;
            }
            const std::string name = shortened(printable(wave.name), kWidestName);
            if (wave.expected.empty() ||
                std::count(wave.differs.begin() + first, wave.differs.begin() + end, true) == 0) {
                lines.push_back({name, cellsOf(wave.values), wave.differs});
            } else {
                lines.push_back({name, cellsOf(wave.expected), {}, "expected"});
                lines.push_back({"", cellsOf(wave.values), wave.differs, "observed"});
            }
        }
    }
    return lines;
}

}  // namespace

std::string waveformText(const Waveform& waveform, Tick cursor, const Palette& palette) {
    if (waveform.ticks == 0 || waveform.waves.empty()) {
        return {};
    }
    const std::vector<Line> lines = linesOf(waveform, cursor, 0, waveform.ticks);
    std::size_t nameWidth = 6;
    std::vector<std::size_t> widths(waveform.ticks, 5);
    for (const Line& line : lines) {
        nameWidth = std::max(nameWidth, line.name.size());
        for (std::size_t column = 0; column < widths.size(); ++column) {
            widths[column] = std::max(widths[column], line.cells[column].size() + 2);
        }
    }

    // From the cursor outwards, two ticks back for each one ahead, while they fit the page.
    const std::size_t at =
        std::min<std::size_t>(cursor - std::min(cursor, waveform.first), widths.size() - 1);
    std::size_t first = at;
    std::size_t end = at + 1;
    for (std::size_t used = nameWidth + widths[at] + 15; end - first < widths.size();) {
        const bool goesBack = first > 0 && (end == widths.size() || at - first < 2 * (end - at));
        used += widths[goesBack ? first - 1 : end];
        if (used > kPageWidth || (!goesBack && end > at + 2 && end - first >= 10)) {
            break;
        }
        goesBack ? --first : ++end;
    }

    std::string text;
    // A difference that is off the page needs no second line.
    for (const Line& line : linesOf(waveform, cursor, first, end)) {
        text += fmt::format("    {:<{}}", line.name, nameWidth);
        for (std::size_t column = first; column < end; ++column) {
            const std::string cell = fmt::format("{:>{}}", line.cells[column], widths[column]);
            text += column < line.marked.size() && line.marked[column] ? palette.bad(cell) : cell;
        }
        text += line.remark.empty() ? "\n" : fmt::format("   {}\n", line.remark);
    }
    return text;
}

}  // namespace retick
