// retick accept
#include "schedules/training/accept.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/common_options.h"
#include "cli/terminal.h"
#include "schedules/check/selection.h"
#include "traces/literal.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

std::string changeText(const std::string& file, const TraceChange& change, const Palette& palette) {
    constexpr std::size_t kMostLines = 20;
    std::string text = fmt::format("{}  {}  trace {}: {} in {}\n", palette.notable("CHANGE"),
                                   printable(change.model), change.trace,
                                   counted(change.values, "value"), counted(change.ticks, "tick"));
    std::size_t lines = 0;
    for (const Divergence& divergence : change.sample) {
        for (const Difference& each : divergence.signals) {
            if (lines == kMostLines) {
                break;
            }
            const Diagnostic line{.message = describe(each.name, each.expected) + " -> " +
                                             describe(each.name, each.observed),
                                  .file = file,
                                  .place = each.place.line != 0 ? each.place : divergence.place};
            text += line.headline(fmt::format("tick {}", divergence.tick)) + "\n";
            ++lines;
        }
    }
    if (lines < change.values) {
        text += fmt::format("  and {}\n", counted(change.values - lines, "more value"));
    }
    return text;
}

bool confirm(std::size_t traces) {
    if (!isTerminal(stdin)) {
        print("there is no terminal to ask on; give --yes to accept\n");
        return false;
    }
    print(fmt::format("Accept the change to {}? [y/N] ", counted(traces, "trace")), stderr);
    char line[16] = {};
    const std::string_view answer = std::fgets(line, sizeof line, stdin) == nullptr ? "" : line;
    return equalsIgnoringCase(answer, "y\n") || equalsIgnoringCase(answer, "yes\n");
}

class AcceptCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after({
            pathsOption(paths_),
            {"-y,--yes", "", "Accept without asking", &yes_},
            overwriteOption(overwrite_),
            traceOption(trace_),
            filterOption(filters_),
            jobsOption(jobs_),
        });
    }

    int run() override {
        const std::size_t jobs = jobsOf(jobs_);
        const RunOptions options = model_.get();
        Suite suite = findSuite(paths_, options, jobs);
        keepMatching(suite, filters_);
        if (trace_) {
            keepTrace(suite, *trace_);
        }
        const AcceptPlan plan = planAccept(suite, options, {.jobs = jobs});
        show(plan);
        const std::vector<const FileChange*> changes = allowed(plan.changes);
        std::size_t traces = 0;
        for (const FileChange* change : changes) {
            traces += change->traces.size();
        }
        if (traces > 0 && (yes_ || confirm(traces))) {
            for (const FileChange* change : changes) {
                options.abort->check();
                apply(*change);
            }
        } else if (plan.summary.exitCode() == 0) {
            print("nothing to accept: " + summaryText(plan.summary, palette_));
        } else {
            print("no file was changed\n");
            status_ = std::max(status_, plan.summary.exitCode());
        }
        return status_;
    }

private:
    void show(const AcceptPlan& plan) {
        for (const CaseResult& result : plan.refused) {
            print(failureText(result, palette_) + "\n");
            status_ = std::max(status_, result.verdict == Verdict::Error ? 2 : 1);
        }
        for (const FileChange& change : plan.changes) {
            for (const TraceChange& trace : change.traces) {
                print(changeText(change.file, trace, palette_) + "\n");
            }
            if (!change.keepsTheRest) {
                print(fmt::format("note: {} would be written anew, with the model's ports alone\n",
                                  printable(change.file)));
            }
        }
        if (!plan.refused.empty()) {
            print(fmt::format("{} cannot be accepted\n", counted(plan.refused.size(), "case")));
        }
        if (!plan.summary.error.empty()) {
            report(Error(plan.summary.error));
        }
    }

    std::vector<const FileChange*> allowed(const std::vector<FileChange>& changes) {
        std::vector<const FileChange*> result;
        for (const FileChange& change : changes) {
            try {
                requireChangeable(change.file, overwrite_);
                result.push_back(&change);
            } catch (const Error& error) {
                report(error);
            }
        }
        return result;
    }

    void apply(const FileChange& change) {
        try {
            applyChange(change, overwrite_);
        } catch (const Error& error) {
            report(error);
            return;
        }
        print(fmt::format("accepted {} in {}\n", counted(change.traces.size(), "trace"),
                          printable(change.file)));
    }

    void report(const Error& error) {
        print(error.diagnostic().render(), stderr);
        status_ = 2;
    }

    std::vector<std::string> paths_;
    std::vector<std::string> filters_;
    bool yes_ = false;
    bool overwrite_ = false;
    std::optional<std::uint64_t> trace_;
    std::optional<std::uint64_t> jobs_;
    ModelOptions model_;
    Palette palette_ = paletteFor(stdout);
    int status_ = 0;
};

}  // namespace

extern const CommandKind kAcceptCommand{"accept",
                                        "Take a model's new outputs into its failing traces",
                                        "retick accept lamp.s", makeCommand<AcceptCommand>};

}  // namespace retick
