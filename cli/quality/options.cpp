#include "cli/quality/options.h"

#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/reports/reports.h"

namespace retick::quality {

std::vector<Option> EffortOptions::after(std::vector<Option> own) {
    own.push_back(jobsOption(jobs_));
    return own;
}

Effort EffortOptions::get() {
    return {jobsOf(jobs_), [this](const std::function<std::string()>& text) {
                if (progress_.isDue()) {
                    progress_.show(printable(text()));
                }
            }};
}

std::vector<Option> BudgetOptions::after(std::vector<Option> own) {
    const SearchOptions usual;
    own.insert(
        own.end(),
        {{"--seed", "N", fmt::format("Another seed makes another search (default {})", usual.seed),
          &seed_},
         {"--budget", "TICKS",
          fmt::format("How many ticks the search may run (default {})", usual.ticks), &ticks_},
         {"--seconds", "SECONDS",
          fmt::format("How long it may take (default {}, and no limit with --budget)",
                      usual.seconds),
          &seconds_}});
    return own;
}

SearchOptions BudgetOptions::get() const {
    constexpr std::uint64_t kMostTicks = 1'000'000'000'000'000;
    constexpr double kMostSeconds = 1e8;
    if (ticks_ && (*ticks_ == 0 || *ticks_ > kMostTicks)) {
        throw Error("--budget takes a number of ticks from 1 to 10^15");
    }
    if (seconds_ && !(*seconds_ > 0 && *seconds_ <= kMostSeconds)) {
        throw Error("--seconds takes a number above 0, up to 1e8");
    }
    const SearchOptions usual;
    return {seed_.value_or(usual.seed), ticks_.value_or(usual.ticks),
            seconds_.value_or(ticks_ ? kMostSeconds : usual.seconds)};
}

ReportFiles::ReportFiles(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        requireReportName(name);
        if (!name.empty() &&
            !files_.try_emplace(std::filesystem::path(name).lexically_normal(), name).second) {
            throw Error(fmt::format("two reports cannot both go to '{}'", name));
        }
    }
}

void ReportFiles::write(const std::string& name, const std::function<std::string()>& content) {
    if (!name.empty()) {
        AtomicFile& file = files_.at(std::filesystem::path(name).lexically_normal());
        file.sink().write(content());
        file.commit();
    }
}

void printBadCases(const Baseline& baseline, std::FILE* stream) {
    for (const CaseResult& result : baseline.badCases) {
        print(failureText(result, paletteFor(stream)) + "\n", stream);
    }
}

std::string stopText(Budget::Stop stop) {
    constexpr std::array kTexts = {"", "The budget is spent; --budget gives more.\n",
                                   "The time is up; --seconds gives more.\n",
                                   "The search was interrupted.\n"};
    return kTexts.at(static_cast<std::size_t>(stop));
}

}  // namespace retick::quality
