#include "schedules/results/hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "schedules/results/json_text.h"

namespace retick {
namespace {

constexpr std::size_t kTicksBefore = 8;
constexpr std::size_t kMostHints = 4;
/// Single precision rounds at 6e-8, and some steps of it add up to this.
constexpr double kTinyRelative = 1e-5;
/// What is left where terms should cancel, as a part of the signal's size.
constexpr double kTinyResidue = 1e-12;

using Values = std::vector<Value>;

/// The ticks that hints are drawn from, as positions in the waveform. They do not depend on how
/// long a waveform the reports want.
struct Evidence {
    const Waveform& waveform;
    const Frame& frame;
    std::size_t first;
    std::size_t at;
    std::size_t end;

    template <typename Holds>
    bool always(std::size_t from, Holds holds) const {
        for (std::size_t index = from; index < end; ++index) {
            if (!holds(index)) {
                return false;
            }
        }
        return true;
    }

    /// Whether an observed value of `wave` would have met that expectation.
    bool meets(const Wave& wave, const Value& expected, const Value& observed) const {
        const Signal& signal = *frame.find(wave.name);
        return matches(expected, observed,
                       signal.observed != nullptr ? signal.observed->type() : Type(),
                       signal.comparison.value_or(Comparison()));
    }
};

/// Whether something happens, rather than that a signal is absent or a variable 0.
bool isEvent(const Wave& wave, const Value& value) {
    return wave.isVariable ? value.truthy() : value.present();
}

/// Whether one side repeats the other a tick later, from the divergence on.
bool isShifted(const Evidence& evidence, const Wave& wave, bool isLate) {
    const Values& leading = isLate ? wave.expected : wave.values;
    const Values& trailing = isLate ? wave.values : wave.expected;
    const auto follows = [&](std::size_t index) {
        return index == 0 ? !isEvent(wave, trailing[0])
                          : evidence.meets(wave, wave.expected[index - (isLate ? 1 : 0)],
                                           wave.values[index - (isLate ? 0 : 1)]);
    };
    const std::size_t at = evidence.at;
    if (at + 1 >= evidence.end || trailing[at + 1].kind() == Kind::Any) {
        return false;
    }
    // A signal that only ends a tick off is an emission too many or too few.
    if (!isEvent(wave, leading[at])) {
        return false;
    }
    const bool isLonePulse =
        !isEvent(wave, trailing[at]) && !isEvent(wave, leading[at + 1]) && follows(at + 1) &&
        evidence.always(at + 2, [&](std::size_t index) { return !wave.differs[index]; });
    return isLonePulse || evidence.always(at, follows);
}

std::string shiftHint(const Evidence& evidence, const Wave& wave) {
    const bool isLate = isShifted(evidence, wave, true);
    if (isLate == isShifted(evidence, wave, false)) {
        return {};
    }
    const Tick tick = evidence.waveform.first + evidence.at;
    return fmt::format(
        "{} comes one tick {}: what the trace expects in tick {} is observed in tick {}", wave.name,
        isLate ? "late" : "early", tick + (isLate ? 0 : 1), tick + (isLate ? 1 : 0));
}

/// The simulator has never shown the name, and one that the trace never uses does just its job.
std::string renameHint(const Evidence& evidence, const Wave& wave) {
    if (evidence.frame.find(wave.name)->observed != nullptr) {
        return {};
    }
    std::vector<std::string> names;
    for (const Wave& other : evidence.waveform.waves) {
        const auto takesOver = [&](std::size_t index) {
            return evidence.meets(other, wave.expected[index], other.values[index]);
        };
        if (!other.isInput && &other != &wave && !evidence.frame.find(other.name)->isStated &&
            evidence.always(evidence.first, takesOver)) {
            names.push_back(other.name);
        }
    }
    if (names.size() != 1) {
        return {};
    }
    return fmt::format(
        R"({0} may have been renamed to {1}, which has just its values; accept that, or give the simulator's link "rename": {{{2}: {3}}})",
        wave.name, names[0], jsonText(names[0]), jsonText(wave.name));
}

bool isNumber(const Value& value) {
    return (isReal(value.kind()) || isInteger(value.kind())) && std::isfinite(value.asReal());
}

std::string roundingHint(const Evidence& evidence, const Wave& wave) {
    double size = 0;
    for (std::size_t index = evidence.first; index < evidence.end; ++index) {
        size = std::max(
            size, isNumber(wave.expected[index]) ? std::abs(wave.expected[index].asReal()) : 0);
    }
    double relative = 0;
    double absolute = 0;
    const bool isTiny = evidence.always(evidence.at, [&](std::size_t index) {
        const Value& expected = wave.expected[index];
        const Value& observed = wave.values[index];
        if (!wave.differs[index]) {
            return true;
        }
        if (!isNumber(expected) || !isNumber(observed) ||
            !(isReal(expected.kind()) || isReal(observed.kind()))) {
            return false;
        }
        const double gap = std::abs(expected.asReal() - observed.asReal());
        if (gap <= kTinyRelative * std::abs(expected.asReal())) {
            relative = std::max(relative, gap / std::abs(expected.asReal()));
            return gap > 0;
        }
        absolute = std::max(absolute, gap);
        return gap <= kTinyResidue * (size > 0 ? size : 1);
    });
    if (!isTiny) {
        return {};
    }
    const auto bound = [](std::string_view key, double error) {
        return error > 0 ? fmt::format(R"("{}": 1e{})", key,
                                       static_cast<int>(std::floor(std::log10(error))) + 1)
                         : "";
    };
    return fmt::format(
        R"({} has only a tiny numeric error, as from rounding; the validate link allows it with "tolerance": {{{}: {{{}{}{}}}}})",
        wave.name, jsonText(wave.name), bound("abs", absolute),
        absolute > 0 && relative > 0 ? ", " : "", bound("rel", relative));
}

}  // namespace

std::vector<std::string> findHints(const Divergence& divergence, const Waveform& waveform,
                                   const Frame& frame) {
    std::vector<std::string> hints;
    const std::size_t at = divergence.tick - waveform.first;
    const Evidence evidence{waveform, frame, at - std::min(at, kTicksBefore), at,
                            std::min(waveform.ticks, at + 1 + kTicksForHints)};
    for (const Wave& wave : waveform.waves) {
        if (wave.expected.empty() || at >= waveform.ticks || !wave.differs[at] ||
            hints.size() == kMostHints) {
            continue;
        }
        for (const auto find : {renameHint, roundingHint, shiftHint}) {
            if (std::string hint = find(evidence, wave); !hint.empty()) {
                hints.push_back(std::move(hint));
                break;
            }
        }
    }
    return hints;
}

}  // namespace retick
