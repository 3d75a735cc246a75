// retick list
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/common_options.h"
#include "cli/reports/reports.h"
#include "cli/terminal.h"
#include "schedules/check/selection.h"
#include "schedules/results/json_text.h"
#include "traces/atomic_file.h"
#include "traces/tick_columns.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

/// Nothing if the file is broken, or can only be read with the model's ports at hand.
std::optional<std::size_t> countTraces(const ModelEntry& entry, const TraceFile& file) {
    try {
        TickColumns columns;
        const auto reader = openTrace(file.path, columns, entry.schedule->mainReplay().options);
        std::size_t count = 0;
        for (; reader->nextTrace(); ++count) {
            interruption().check();
        }
        return count;
    } catch (const Error&) {
        interruption().check();
        return std::nullopt;
    }
}

class ListCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after({
            pathsOption(paths_),
            filterOption(filters_),
            {"--json", "FILE", "Write the list as JSON; - is standard output", &json_},
        });
    }

    int run() override {
        run_ = model_.get();
        Suite suite = findSuite(paths_, run_);
        keepMatching(suite, filters_);
        if (json_.empty()) {
            printText(suite);
        } else {
            requireReportName(json_);
            writeFile(json_, asJson(suite));
        }
        if (suite.entries.empty() && suite.untraced.empty()) {
            throw Error("there is no model here",
                        "'retick init' writes a schedule for models that need one");
        }
        return std::any_of(suite.entries.begin(), suite.entries.end(),
                           [](const ModelEntry& entry) { return entry.problem; })
                   ? 2
                   : 0;
    }

private:
    std::vector<std::string> chains(const ModelEntry& entry) const {
        std::vector<std::string> texts;
        for (const std::size_t index : entry.implementations(run_)) {
            const Implementation& implementation = entry.schedule->implementations[index];
            texts.push_back((implementation.name.empty() ? "" : implementation.name + ": ") +
                            entry.schedule->describeChain(implementation));
        }
        return texts;
    }

    void printText(const Suite& suite) const {
        for (const ModelEntry& entry : suite.entries) {
            if (entry.problem) {
                print(failureText(*entry.problem, paletteFor(stdout)));
                continue;
            }
            const std::string& schedule = entry.schedule->file;
            std::string text =
                printable(fmt::format("{}  {}{}", entry.path, fmt::join(chains(entry), "; "),
                                      schedule.empty() ? "" : "  (schedule: " + schedule + ")")) +
                "\n";
            for (const TraceFile& file : entry.traceFiles) {
                const std::optional<std::size_t> count = countTraces(entry, file);
                text += fmt::format("  {}{}\n", printable(file.path),
                                    count ? "  " + counted(*count, "trace") : "");
            }
            print(text);
        }
        for (const ModelEntry& entry : suite.untraced) {
            print(printable(entry.path) + "  no trace, so not checked\n");
        }
        for (const std::string& file : suite.unowned) {
            print(printable(file) + "  no model, so not checked\n");
        }
    }

    std::string asJson(const Suite& suite) const {
        std::vector<std::string> models;
        for (const ModelEntry& entry : suite.entries) {
            if (entry.problem) {
                models.push_back(fmt::format(R"({{"model":{},"error":{}}})", jsonText(entry.name()),
                                             jsonText(entry.problem->message)));
                continue;
            }
            std::vector<std::string> files;
            files.reserve(entry.traceFiles.size());
            for (const TraceFile& file : entry.traceFiles) {
                files.push_back(file.path);
            }
            models.push_back(
                fmt::format(R"({{"model":{},"schedule":{},"chains":{},"trace_files":{}}})",
                            jsonText(entry.path),
                            entry.schedule->file.empty() ? "null" : jsonText(entry.schedule->file),
                            jsonText(chains(entry)), jsonText(files)));
        }
        return fmt::format("{{\"version\":1,\"models\":[\n{}]}}\n", fmt::join(models, ",\n"));
    }

    std::vector<std::string> paths_;
    std::vector<std::string> filters_;
    std::string json_;
    ModelOptions model_;
    RunOptions run_;
};

}  // namespace

extern const CommandKind kListCommand{"list", "Show the models, their chains and their traces",
                                      "retick list examples", makeCommand<ListCommand>};

}  // namespace retick
