// The words for a result, which the console, the report files and the library share. All of it is
// safe to print on a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schedules/results/results.h"

namespace retick {

/// Marks text up for a terminal, or leaves it alone.
struct Palette {
    bool isOn = false;

    std::string bad(std::string_view text) const { return paint("1;31", text); }
    std::string good(std::string_view text) const { return paint("1;32", text); }
    std::string notable(std::string_view text) const { return paint("1;33", text); }
    std::string faint(std::string_view text) const { return paint("2", text); }
    std::string paint(std::string_view code, std::string_view text) const;
};

/// The whole report of a case that did not pass: headline, places, waveform, hints and command.
std::string failureText(const CaseResult& result, const Palette& palette = {});
/// Its place, tick and values on one line.
std::string faultMessage(const CaseResult& result);
/// "expected GLOW(3), observed GLOW(2)", and why that differs if it is not plain.
std::string differenceText(const Difference& difference);
/// The differing signal's place in the trace file, with `differenceText`.
Diagnostic differenceDiagnostic(const CaseResult& result, const Difference& difference);

/// A table with a column for each tick, and `>` at `cursor`. Inputs come first.
std::string waveformText(const Waveform& waveform, Tick cursor, const Palette& palette = {});

/// "1 failed, 11 passed".
std::string verdictsText(const Summary& summary, const Palette& palette = {});
/// "1 failed, 11 passed; 4,812 ticks and 19,248 values compared in 0.01 s", after any remarks.
std::string summaryText(const Summary& summary, const Palette& palette = {});

/// "1 tick", "4,812 ticks".
std::string counted(std::uint64_t count, std::string_view noun);
/// The words as a shell would need them typed.
std::string shellCommand(const std::vector<std::string>& words);

}  // namespace retick
