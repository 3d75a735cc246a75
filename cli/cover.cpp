// retick cover
#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/quality/options.h"
#include "cli/quality/pages.h"
#include "cli/quality/texts.h"
#include "schedules/check/selection.h"

namespace retick {
namespace {

using namespace quality;

class CoverCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after(effort_.after({
            pathsOption(paths_),
            filterOption(filters_),
            {"--annotate", "", "Show every line, also if there are several models", &annotates_},
            {"--json", "FILE", "Write the coverage as JSON; - is standard output", &json_},
            {"--lcov", "FILE", "Write it for genhtml and CI services; - is standard output",
             &lcov_},
            {"--html", "FILE", "Write it on the source, as one page", &html_},
        }));
    }

    int run() override {
        const RunOptions run = model_.get();
        const Effort effort = effort_.get();
        ReportFiles files({json_, lcov_, html_});
        Suite suite = findSuite(paths_, run, effort.jobs);
        keepMatching(suite, filters_);
        const Baseline baseline = checkFirst(suite, run, effort);
        const Coverage coverage = cover(baseline, run, effort);
        effort_.clearProgress();

        files.write(json_, [&] { return coverageJson(coverage); });
        files.write(lcov_, [&] { return coverageLcov(coverage); });
        files.write(html_, [&] { return coveragePage(coverage); });
        const Palette palette = paletteFor(files.console());
        std::string text;
        for (const FileCoverage& file : coverage.files) {
            text += annotatedSource(file, annotates_ || coverage.models.size() == 1, palette);
        }
        for (const Diagnostic& fault : coverage.faults) {
            text += fault.render();
        }
        printBadCases(baseline, files.console());
        print(text + coverageSummary(coverage, palette), files.console());
        if (coverage.error.empty()) {
            return 0;
        }
        print(fmt::format("{} {}\n", palette.bad("error:"), coverage.error), files.console());
        return coverage.faults.empty() && !run.abort->requested() &&
                       baseline.summary.exitCode() == 1
                   ? 1
                   : 2;
    }

private:
    std::vector<std::string> paths_;
    std::vector<std::string> filters_;
    bool annotates_ = false;
    std::string json_;
    std::string lcov_;
    std::string html_;
    EffortOptions effort_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kCoverCommand{
    "cover", "Show which statements, branches and signals the traces reach",
    "retick cover lamp.strl\n"
    "retick cover models --lcov coverage.info",
    makeCommand<CoverCommand>};

}  // namespace retick
