#include "schedules/quality/baseline.h"

#include <fmt/format.h>

#include <set>

#include "schedules/check/runner.h"

namespace retick::quality {
namespace {

class Collector : public Reporter {
public:
    explicit Collector(const Effort& effort) : effort_(effort) {}

    void onProgress(std::size_t done, std::size_t total) override {
        effort_.onProgress(
            [&] { return fmt::format("checking: {} of {} trace files", done, total); });
    }

    void onCase(const CaseResult& result) override {
        if (result.verdict == Verdict::Pass) {
            passing.emplace(result.model, result.implementation);
        } else if (result.isBad()) {
            failing.emplace(result.model, result.implementation);
            badCases.push_back(result);
        }
    }

    std::set<std::pair<std::string, std::string>> passing;
    std::set<std::pair<std::string, std::string>> failing;
    std::vector<CaseResult> badCases;

private:
    const Effort& effort_;
};

}  // namespace

Baseline checkFirst(const Suite& suite, const RunOptions& run, const Effort& effort) {
    Collector collector(effort);
    Baseline baseline{checkSuite(suite, run, {.jobs = effort.jobs}, {&collector})};
    baseline.badCases = std::move(collector.badCases);
    for (const ModelEntry& entry : suite.entries) {
        for (const std::size_t index :
             entry.problem ? std::vector<std::size_t>() : entry.implementations(run)) {
            const std::pair key(entry.path, entry.schedule->implementations[index].name);
            if (collector.passing.contains(key)) {
                baseline.targets.push_back({&entry, index, !collector.failing.contains(key)});
            }
        }
    }
    return baseline;
}

}  // namespace retick::quality
