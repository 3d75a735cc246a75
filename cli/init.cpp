// retick init
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.h"
#include "cli/model_guess.h"
#include "cli/terminal.h"
#include "schedules/kieler/execution.h"
#include "schedules/kieler/repository.h"
#include "schedules/results/failure_text.h"
#include "schedules/results/json_text.h"
#include "traces/atomic_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

/// A JSON list with an item on each line.
std::string listText(const std::vector<std::string>& items, std::string_view indent) {
    return items.empty() ? "[]"
                         : fmt::format("[\n{0}  {1}\n{0}]", indent,
                                       fmt::join(items, fmt::format(",\n{}  ", indent)));
}

std::string globsText(std::vector<std::string> globs, std::string_view indent) {
    for (std::string& glob : globs) {
        glob = jsonText(glob);
    }
    return globs.size() == 1 ? fmt::format("[{}]", globs[0]) : listText(globs, indent);
}

std::string scheduleText(const ModelGuess& guess, const ImportedExecution& execution,
                         const ImportedRepository& repository) {
    std::vector<std::string> models;
    models.reserve(guess.extensions.size());
    for (const std::string& extension : guess.extensions) {
        models.push_back("*" + extension);
    }
    std::vector<std::string> excluded = repository.ignored;
    for (const auto& [extension, globs] : repository.foreign) {
        excluded.insert(excluded.end(), globs.begin(), globs.end());
    }
    std::vector<std::string> expected;
    if (!repository.mustFail.empty()) {
        expected.push_back(fmt::format(R"({{"verdict": "fail", "match": {}}})",
                                       globsText(repository.mustFail, "    ")));
    }
    for (const auto& [tag, globs] : repository.skipped) {
        expected.push_back(fmt::format(R"({{"verdict": "skip", "message": "{}", "match": {}}})",
                                       tag, globsText(globs, "    ")));
    }
    const std::string validate = execution.ignoresExtra
                                     ? R"({"use": "validate", "ignore_extra": true})"
                                     : R"({"use": "validate"})";
    return fmt::format(
        "{{\n  \"version\": 1,\n  \"models\": {},\n  \"exclude\": {},\n  \"chain\": {}{}{}\n}}\n",
        models.size() == 1 ? jsonText(models[0]) : jsonText(models), globsText(excluded, "  "),
        listText({R"({"use": "replay"})", guess.link, validate}, "  "),
        execution.tickTimeout
            ? fmt::format(",\n  \"timeout\": {{\"tick\": {}}}", *execution.tickTimeout)
            : "",
        expected.empty() ? "" : ",\n  \"expect\": " + listText(expected, "  "));
}

std::string importText(const ImportedExecution& execution, const ImportedRepository& repository) {
    std::string text;
    for (const auto& [component, note] : execution.notes) {
        text += fmt::format("{}: {}\n", printable(component), note);
    }
    const auto tell = [&](std::string_view topic, const std::vector<std::string>& models,
                          std::string_view fate) {
        if (!models.empty()) {
            text +=
                fmt::format("{}: {} {}\n", printable(topic), counted(models.size(), "model"), fate);
        }
    };
    tell("ignore", repository.ignored, "excluded");
    for (const auto& [extension, models] : repository.foreign) {
        tell("*" + extension, models, "excluded, since this chain cannot run that language");
    }
    tell("must-fail", repository.mustFail, "expected to fail");
    for (const auto& [tag, models] : repository.skipped) {
        tell(tag, models, "skipped");
    }
    return text;
}

class InitCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        std::vector<Option> all{
            {"DIR", "", "Where retick.json goes (default: this folder)", &folder_},
            {"--from", "FILE", "Take over this KIEM schedule, a .execution file", &execution_}};
        for (Option& option : model_.after({})) {
            if (option.names == "--ext" || option.names == "--exec") {
                all.push_back(std::move(option));
            }
        }
        return all;
    }

    int run() override {
        RunOptions run = model_.get();
        const fs::path folder = folder_.empty() ? "." : folder_;
        if (!fs::is_directory(folder)) {
            throw Error(fmt::format("there is no folder '{}'", folder_));
        }
        const ImportedExecution execution =
            execution_.empty() ? ImportedExecution() : importExecution(execution_);
        const bool isOverridden = !run.command.empty() ||
                                  (!run.extension.empty() && run.extension != execution.extension);
        run.extension = run.extension.empty() ? execution.extension : run.extension;
        const ModelGuess guess = guessModels(folder, run);
        const ImportedRepository repository =
            importRepository(folder, guess.extensions, !execution_.empty());

        const fs::path file = (folder / kScheduleName).lexically_normal();
        AtomicFile schedule(file);
        schedule.sink().write(scheduleText(guess, execution, repository));
        if (!schedule.commitIfNew()) {
            throw Error(fmt::format("'{}' exists already, and stays as it is", file.string()));
        }
        print(importText(execution, repository));
        if (!execution_.empty() && (isOverridden || execution.extension.empty())) {
            print(fmt::format(
                "the simulator is {}, {}\n", printable(guess.link),
                isOverridden ? "as the options say" : "a guess, since none was taken over"));
        }
        print(
            fmt::format("wrote {}; 'retick list' shows what it finds\n", printable(file.string())));
        for (const std::string& note : guess.notes) {
            print(fmt::format("note: {}\n", printable(note)), stderr);
        }
        return 0;
    }

private:
    std::string folder_;
    std::string execution_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kInitCommand{
    "init", "Write a starting schedule, retick.json",
    "retick init\nretick init --ext .py --exec 'python3 {model}'\n"
    "retick init --from headless.execution",
    makeCommand<InitCommand>};

}  // namespace retick
