#include "schedules/results/ending.h"

#include <exception>

namespace retick {

void tellEnd(const std::vector<Reporter*>& reporters, const Summary& summary) {
    std::exception_ptr first;
    for (Reporter* reporter : reporters) {
        try {
            reporter->onEnd(summary);
        } catch (...) {
            first = first ? first : std::current_exception();
        }
    }
    if (first) {
        std::rethrow_exception(first);
    }
}

std::vector<CaseResult> unusedSettingErrors(const std::vector<UnusedSettings>& unused) {
    std::vector<CaseResult> results;
    for (const auto& [schedule, errors] : unused) {
        for (const Diagnostic& error : errors) {
            results.emplace_back(CaseResult{.schedule = schedule}).setError(error);
        }
    }
    return results;
}

}  // namespace retick
