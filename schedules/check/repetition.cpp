#include "schedules/check/repetition.h"

#include <algorithm>
#include <map>

namespace retick {
namespace {

constexpr std::string_view kHint =
    "the simulator is not deterministic: another run of this trace ended differently";

int badness(const CaseResult& result) {
    return result.verdict == Verdict::Error ? 2 : result.verdict == Verdict::Fail ? 1 : 0;
}

}  // namespace

void keepWorse(std::vector<CaseResult>& kept, std::vector<CaseResult> again) {
    if (kept.empty()) {
        kept = std::move(again);
        return;
    }
    std::map<std::optional<std::size_t>, std::size_t> byTrace;
    for (std::size_t index = 0; index < kept.size(); ++index) {
        byTrace[kept[index].trace] = index;
    }
    for (CaseResult& result : again) {
        const auto found = byTrace.find(result.trace);
        if (found == byTrace.end()) {
            kept.push_back(std::move(result));
            continue;
        }
        CaseResult& old = kept[found->second];
        const bool differs = old.verdict != result.verdict || old.message != result.message;
        if (badness(result) > badness(old)) {
            old = std::move(result);
        }
        if (differs && old.fault &&
            std::count(old.fault->hints.begin(), old.fault->hints.end(), kHint) == 0) {
            old.fault->hints.emplace_back(kHint);
        }
    }
}

}  // namespace retick
