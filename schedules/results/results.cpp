#include "schedules/results/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "schedules/results/failure_text.h"

namespace retick {

std::string_view nameOf(Verdict verdict) {
    constexpr std::string_view kNames[] = {"pass", "fail", "error", "xfail", "skip"};
    return kNames[static_cast<std::size_t>(verdict)];
}

void CaseResult::setOutcome(Outcome outcome) {
    ticks = outcome.ticks;
    valuesCompared = outcome.valuesCompared;
    unknownsIgnored = outcome.unknownsIgnored;
    unchecked = std::move(outcome.unchecked);
    if (outcome.divergence || outcome.error) {
        verdict = outcome.divergence ? Verdict::Fail : Verdict::Error;
        fault = std::make_shared<Fault>(Fault{std::move(outcome.divergence),
                                              std::move(outcome.error), outcome.errorTick,
                                              std::move(outcome.waveform), std::move(outcome.log)});
        message = faultMessage(*this);
    } else if (ticks == 0) {
        setSkipped("the trace has no ticks");
    }
}

void CaseResult::setError(Diagnostic error) {
    setOutcome({.error = std::move(error)});
}

void CaseResult::setSkipped(std::string reason) {
    verdict = Verdict::Skip;
    message = std::move(reason);
    fault.reset();
}

void Summary::add(const CaseResult& result) {
    constexpr std::size_t kMostUnchecked = 1000;
    ++counts[static_cast<std::size_t>(result.verdict)];
    ticks += result.ticks;
    valuesCompared += result.valuesCompared;
    unknownsIgnored += result.unknownsIgnored;
    for (const std::string& name : result.unchecked) {
        if (unchecked.size() < kMostUnchecked &&
            std::none_of(unchecked.begin(), unchecked.end(),
                         [&](const auto& known) { return known.first == name; })) {
            unchecked.emplace_back(name, result.model);
        }
    }
}

std::size_t Summary::cases() const {
    return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

void Summary::requireVerdict() {
    if (error.empty() && cases() == count(Verdict::Skip)) {
        error = cases() > 0    ? "nothing was checked: every case was skipped"
                : untraced > 0 ? "nothing was checked: no model here has a trace; 'retick record "
                                 "MODEL --random 20' records one"
                               : "nothing was checked: there is no model with a trace here, or the "
                                 "options select none";
    }
}

int Summary::exitCode() const {
    if (!error.empty() || count(Verdict::Error) > 0) {
        return 2;
    }
    return count(Verdict::Fail) > 0 ? 1 : 0;
}

}  // namespace retick
