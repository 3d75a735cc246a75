#include "schedules/results/failure_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/scheduler.h"

namespace retick {
namespace {

constexpr std::size_t kMostDifferences = 20;

std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t at = digits.size(); at > 3; at -= 3) {
        digits.insert(at - 3, ",");
    }
    return digits;
}

std::optional<Tick> tickOf(const Fault& fault) {
    return fault.divergence ? fault.divergence->tick : fault.errorTick;
}

/// "trace 1, tick 4", or as much of it as is known.
std::string momentOf(const CaseResult& result) {
    std::vector<std::string> parts;
    if (result.trace) {
        parts.push_back(fmt::format("trace {}", *result.trace));
    }
    if (result.fault && tickOf(*result.fault)) {
        parts.push_back(fmt::format("tick {}", *tickOf(*result.fault)));
    }
    if (result.fault && result.fault->divergence && !result.fault->divergence->time.empty()) {
        parts.push_back("time " + result.fault->divergence->time);
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string headline(const CaseResult& result, const Palette& palette) {
    std::string text = result.name();
    if (!result.implementation.empty()) {
        text += fmt::format(" [{}]", result.implementation);
    }
    // A divergence names the trace file on its next line; an error may name another file there.
    const bool namesTraceFile =
        result.fault && (result.fault->divergence || result.fault->error->file == result.traceFile);
    if (!namesTraceFile && !result.model.empty() && !result.traceFile.empty()) {
        text += "  " + result.traceFile;
    }
    if (const std::string moment = momentOf(result); !moment.empty()) {
        text += "  " + moment;
    }
    if (!result.schedule.empty() && text != result.schedule) {
        text += fmt::format("  (schedule: {})", result.schedule);
    }
    const std::string label = result.verdict == Verdict::Xfail   ? palette.notable("XFAIL")
                              : result.verdict == Verdict::Error ? palette.bad("ERROR")
                                                                 : palette.bad("FAIL");
    return fmt::format("{}  {}\n", label, printable(text));
}

std::string divergenceText(const CaseResult& result, const Palette& palette) {
    const Divergence& divergence = *result.fault->divergence;
    const std::size_t shown = std::min(divergence.signals.size(), kMostDifferences);
    std::string text;
    for (std::size_t index = 0; index < shown; ++index) {
        text += differenceDiagnostic(result, divergence.signals[index]).headline() + "\n";
    }
    if (shown < divergence.signals.size()) {
        text += fmt::format("  and {}; --json lists them\n",
                            counted(divergence.signals.size() - shown, "more signal"));
    }
    // A report file may have asked for more signals than suit a page.
    Waveform waveform = result.fault->waveform;
    waveform.waves.resize(std::min(waveform.waves.size(), SchedulerOptions().waves));
    return text + waveformText(waveform, divergence.tick, palette) + quoteLog(result.fault->log);
}

std::string remarks(const Summary& summary) {
    constexpr std::size_t kMostNames = 20;
    std::string text;
    if (!summary.unchecked.empty()) {
        std::vector<std::string> names;
        for (std::size_t index = 0; index < std::min(summary.unchecked.size(), kMostNames);
             ++index) {
            const auto& [name, model] = summary.unchecked[index];
            const bool isLastOfModel =
                index + 1 == std::min(summary.unchecked.size(), kMostNames) ||
                summary.unchecked[index + 1].second != model;
            names.push_back(printable(isLastOfModel ? fmt::format("{} ({})", name, model) : name));
        }
        text += fmt::format(
            "outputs left unchecked, as the traces state no values for them: {}{}\n",
            fmt::join(names, ", "),
            summary.unchecked.size() > kMostNames ? " and more; --json lists them" : "");
    }
    if (summary.unknownsIgnored > 0) {
        text += fmt::format("{} with x or z ignored\n", counted(summary.unknownsIgnored, "value"));
    }
    if (summary.untraced > 0) {
        text += fmt::format("{} with no trace not checked; 'retick list' names them\n",
                            counted(summary.untraced, "file"));
    }
    if (summary.unowned > 0) {
        text += fmt::format("{} with no model not checked; 'retick list' names them\n",
                            counted(summary.unowned, "trace file"));
    }
    return text;
}

}  // namespace

std::string Palette::paint(std::string_view code, std::string_view text) const {
    return isOn ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string differenceText(const Difference& difference) {
    return fmt::format("expected {}, observed {}{}{}",
                       describe(difference.name, difference.expected),
                       describe(difference.name, difference.observed),
                       difference.detail.empty() ? "" : ": ", difference.detail);
}

Diagnostic differenceDiagnostic(const CaseResult& result, const Difference& difference) {
    return {
        .message = differenceText(difference),
        .file = result.traceFile,
        .place = difference.place.line != 0 ? difference.place : result.fault->divergence->place};
}

std::string faultMessage(const CaseResult& result) {
    Diagnostic line;
    if (const std::optional<Divergence>& divergence = result.fault->divergence) {
        line = differenceDiagnostic(result, divergence->signals.at(0));
        for (std::size_t index = 1; index < std::min(divergence->signals.size(), kMostDifferences);
             ++index) {
            line.message += "; " + differenceText(divergence->signals[index]);
        }
    } else {
        line = *result.fault->error;
    }
    const std::string moment = momentOf(result);
    return line.headline(moment.empty() ? "error" : moment);
}

std::string failureText(const CaseResult& result, const Palette& palette) {
    std::string text = headline(result, palette);
    if (!result.fault) {
        return text + printable(result.message) + "\n";
    }
    const Fault& fault = *result.fault;
    text += fault.divergence ? divergenceText(result, palette) : fault.error->render();
    for (const std::string& hint : fault.hints) {
        text += fmt::format("  hint: {}\n", printable(hint));
    }
    if (!fault.debugCommand.empty()) {
        text += fmt::format("  debug: {}\n", printable(fault.debugCommand));
    }
    return text;
}

std::string verdictsText(const Summary& summary, const Palette& palette) {
    std::vector<std::string> parts;
    const auto mention = [&](Verdict verdict, const std::string& text) {
        if (summary.count(verdict) > 0) {
            parts.push_back(text);
        }
    };
    const auto number = [&](Verdict verdict) { return grouped(summary.count(verdict)); };
    mention(Verdict::Error, palette.bad(counted(summary.count(Verdict::Error), "error")));
    mention(Verdict::Fail, palette.bad(number(Verdict::Fail) + " failed"));
    mention(Verdict::Xfail, number(Verdict::Xfail) + " failed as expected");
    mention(Verdict::Skip, number(Verdict::Skip) + " skipped");
    const std::string passed = number(Verdict::Pass) + " passed";
    parts.push_back(summary.exitCode() == 0 ? palette.good(passed) : passed);
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string summaryText(const Summary& summary, const Palette& palette) {
    return fmt::format("{}{}; {} and {} compared in {:.2f} s\n", remarks(summary),
                       verdictsText(summary, palette), counted(summary.ticks, "tick"),
                       counted(summary.valuesCompared, "value"), summary.seconds);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string shellCommand(const std::vector<std::string>& words) {
    constexpr std::string_view kPlain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=@%{}";
    std::string command;
    for (const std::string& word : words) {
        command += command.empty() ? "" : " ";
        // A shell expands braces only around a list or a range.
        const bool hasList =
            word.find('{') != std::string::npos &&
            (word.find(',') != std::string::npos || word.find("..") != std::string::npos);
        if (!word.empty() && !hasList && word.find_first_not_of(kPlain) == std::string::npos) {
            command += word;
            continue;
        }
        command += '\'';
        for (const char c : word) {
            command += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
        }
        command += '\'';
    }
    return command;
}

}  // namespace retick
