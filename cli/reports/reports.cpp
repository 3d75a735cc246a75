#include "cli/reports/reports.h"

#include <fmt/format.h>

#include <set>

#include "components/simulator.h"
#include "schedules/results/hints.h"
#include "schedules/suite/schedule.h"
#include "traces/trace_file.h"

namespace retick {

void requireReportName(const std::string& file) {
    const std::string name = std::filesystem::path(file).filename();
    if (name == kScheduleName || simulatorFor(name) != nullptr ||
        (!traceExtension(name).empty() && std::filesystem::exists(file) && !isFailureDump(file))) {
        throw Error(
            fmt::format(
                "a report would overwrite '{}', which is named like a model, a trace or a schedule",
                file),
            "give the report's own file name behind its option");
    }
}

std::vector<Option> Reports::after(std::vector<Option> own) {
    own.push_back({"--json", "FILE", "Write the results as JSON; - is standard output", &json_});
    own.push_back(
        {"--junit", "FILE", "Write the results as JUnit XML; - is standard output", &junit_});
    own.push_back({"--html", "FILE", "Write one page with the waveform of each failure", &html_});
    own.push_back(
        {"--vcd", "FILE", "Write the first failure's expected and observed signals as VCD", &vcd_});
    return own;
}

SchedulerOptions Reports::waveform() const {
    if (!vcd_.empty()) {
        return {.ticksBefore = 200, .ticksAfter = 20, .waves = 200};
    }
    return html_.empty() ? SchedulerOptions{.ticksAfter = kTicksForHints}
                         : SchedulerOptions{.ticksBefore = 100, .ticksAfter = 2 * kTicksForHints};
}

std::vector<Reporter*> Reports::open(const std::optional<ShardStamp>& shard) {
    std::set<std::filesystem::path> files;
    const auto isWanted = [&](const std::string& file) {
        requireReportName(file);
        if (!file.empty() && !files.insert(std::filesystem::path(file).lexically_normal()).second) {
            throw Error(fmt::format("two reports cannot both go to '{}'", file));
        }
        return !file.empty();
    };
    reporters_.clear();
    if (isWanted(json_)) {
        reporters_.push_back(jsonReporter(json_, shard));
    }
    if (isWanted(junit_)) {
        reporters_.push_back(junitReporter(junit_));
    }
    if (isWanted(html_)) {
        reporters_.push_back(htmlReporter(html_));
    }
    if (isWanted(vcd_)) {
        reporters_.push_back(vcdReporter(vcd_));
    }
    reporters_.push_back(consoleReporter(files.contains("-") ? stderr : stdout));
    std::vector<Reporter*> open;
    open.reserve(reporters_.size());
    for (const std::unique_ptr<Reporter>& reporter : reporters_) {
        open.push_back(reporter.get());
    }
    return open;
}

}  // namespace retick
