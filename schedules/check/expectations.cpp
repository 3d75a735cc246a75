#include "schedules/check/expectations.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "schedules/results/failure_text.h"

namespace retick {
namespace {

bool meets(const CaseResult& result, const Expectation& expected) {
    if (!result.fault ||
        (expected.verdict == Verdict::Fail) != result.fault->divergence.has_value()) {
        return false;
    }
    const Fault& fault = *result.fault;
    const std::optional<Tick> tick = fault.divergence ? fault.divergence->tick : fault.errorTick;
    const auto isIn = [](const std::string& text, const std::string& part) {
        return text.find(part) != std::string::npos;
    };
    const bool hasSignal =
        expected.signal.empty() ||
        (fault.divergence
             ? std::any_of(fault.divergence->signals.begin(), fault.divergence->signals.end(),
                           [&](const Difference& signal) { return signal.name == expected.signal; })
             : isIn(fault.error->message, expected.signal));
    // Not the file's name: "syntax" would be met by any error of bad_syntax.s.
    const bool hasMessage = fault.divergence ? isIn(result.message, expected.message) ||
                                                   isIn(fault.log, expected.message)
                                             : isIn(fault.error->message, expected.message) ||
                                                   isIn(fault.error->log, expected.message);
    return (!expected.trace || expected.trace == result.trace) &&
           (!expected.tick || expected.tick == tick) && hasSignal && hasMessage;
}

std::string describe(const Expectation& expected) {
    std::string text = expected.verdict == Verdict::Fail ? "a failure" : "an error";
    text += expected.signal.empty() ? "" : fmt::format(" of {}", expected.signal);
    text += expected.trace ? fmt::format(" in trace {}", *expected.trace) : "";
    text += expected.tick ? fmt::format(" at tick {}", *expected.tick) : "";
    return text +
           (expected.message.empty() ? "" : fmt::format(" that says '{}'", expected.message));
}

void reportUnmet(const Expectation& expected, std::span<CaseResult> results) {
    auto blamed = std::find_if(results.begin(), results.end(), [&](const CaseResult& result) {
        return expected.trace && result.trace == expected.trace;
    });
    if (blamed == results.end()) {
        blamed = std::find_if(results.begin(), results.end(), [](const CaseResult& result) {
            return result.verdict == Verdict::Pass;
        });
    }
    CaseResult& result = blamed == results.end() ? results.front() : *blamed;
    result.fault = std::make_shared<Fault>(
        Fault{.error = expected.setting.diagnostic(
                  fmt::format("the schedule expects {}, but no case of the model ended that way",
                              describe(expected)),
                  "if the fault is mended, remove this entry")});
    result.message = faultMessage(result);
    result.verdict = Verdict::Fail;
}

}  // namespace

std::vector<const Expectation*> expectationsOf(const ModelEntry& entry,
                                               std::size_t implementation) {
    std::vector<const Expectation*> expectations = entry.expectations();
    std::erase_if(expectations, [&](const Expectation* expected) {
        return !expected->implementation.empty() &&
               expected->implementation != entry.schedule->implementations[implementation].name;
    });
    return expectations;
}

void applyExpectations(const std::vector<const Expectation*>& expectations,
                       std::span<CaseResult> results, bool isPartial) {
    const bool isSkipped =
        std::any_of(expectations.begin(), expectations.end(),
                    [](const Expectation* expected) { return expected->verdict == Verdict::Skip; });
    if (expectations.empty() || results.empty() || isSkipped) {
        return;
    }
    std::vector<const Expectation*> unmet = expectations;
    for (CaseResult& result : results) {
        const auto isMet = [&](const Expectation* expected) { return meets(result, *expected); };
        if (std::any_of(expectations.begin(), expectations.end(), isMet)) {
            std::erase_if(unmet, isMet);
            result.verdict = Verdict::Xfail;
        } else if (result.fault) {
            result.verdict = Verdict::Fail;
            for (const Expectation* expected : expectations) {
                result.fault->hints.push_back(
                    fmt::format("the schedule expects {}, which this is not", describe(*expected)));
            }
        }
    }
    // The case that fails may be one that did not run, and one red case is enough.
    if (!unmet.empty() && !isPartial &&
        std::none_of(results.begin(), results.end(), std::mem_fn(&CaseResult::isBad))) {
        reportUnmet(*unmet[0], results);
    }
}

}  // namespace retick
