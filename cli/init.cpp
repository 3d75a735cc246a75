// retick init
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <tuple>

#include "cli/command.h"
#include "cli/terminal.h"
#include "schedules/kieler/execution.h"
#include "schedules/kieler/repository.h"
#include "schedules/results/failure_text.h"
#include "schedules/results/json_text.h"
#include "traces/atomic_file.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

/// How likely an extension is that of the models, by what it says alone.
enum class Likeness : std::uint8_t { Companion, Kieler, Unknown, Program, Simulated };

Likeness likenessOf(const std::string& extension) {
    static const std::set<std::string> kCompanions{
        ".properties", ".md",  ".txt", ".rst", ".html", ".pdf", ".png", ".jpg", ".jpeg",
        ".gif",        ".svg", ".dot", ".log", ".bak",  ".h",   ".hpp", ".o"};
    if (simulatorFor("m" + extension) != nullptr) {
        return Likeness::Simulated;
    }
    if (extension == ".py" || extension == ".c" || extension == ".cpp") {
        return Likeness::Program;
    }
    if (extension == ".sctx" || extension == ".lus") {
        return Likeness::Kieler;
    }
    return kCompanions.contains(extension) ? Likeness::Companion : Likeness::Unknown;
}

struct FileCount {
    std::size_t traced = 0;
    std::size_t all = 0;
};

/// The extensions of the files that look like models, and how many have each.
std::map<std::string, FileCount> findExtensions(const fs::path& folder) {
    std::map<std::string, FileCount> counts;
    std::set<fs::path> traced;
    std::vector<fs::path> others;
    for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied),
         end;
         at != end; ++at) {
        const fs::path& path = at->path();
        if (path.filename().string().starts_with('.')) {
            at.disable_recursion_pending();
        } else if (!traceExtension(path.filename().string()).empty()) {
            traced.insert(fs::path(path).replace_extension());
        } else if (std::error_code ignored; path.has_extension() && at->is_regular_file(ignored)) {
            others.push_back(path);
        }
    }
    std::set<fs::path> runnable;
    for (const fs::path& path : others) {
        if (likenessOf(path.extension()) >= Likeness::Program) {
            runnable.insert(fs::path(path).replace_extension());
        }
    }
    for (const fs::path& path : others) {
        const fs::path stem = fs::path(path).replace_extension();
        const Likeness likeness = likenessOf(path.extension());
        const bool isBesideModel = likeness != Likeness::Kieler && runnable.contains(stem);
        if (likeness >= Likeness::Program || (traced.contains(stem) && !isBesideModel)) {
            FileCount& count = counts[path.extension()];
            count.traced += traced.count(stem);
            ++count.all;
        }
    }
    return counts;
}

/// The models' extensions, and the link that runs them.
struct Subject {
    std::set<std::string> extensions;
    std::string link{};
};

Subject guessSubject(const fs::path& folder, const RunOptions& run) {
    const auto counts = run.extension.empty()
                            ? findExtensions(folder)
                            : std::map<std::string, FileCount>{{run.extension, {}}};
    // What retick can run comes first, unless the user has a command for the rest.
    const auto rank = [&](const auto& count) {
        const Likeness likeness = likenessOf(count.first);
        const bool mayRun =
            likeness >= (run.command.empty() ? Likeness::Unknown : Likeness::Kieler);
        return std::tuple(mayRun, likeness != Likeness::Companion, count.second.traced,
                          likeness == Likeness::Simulated, count.second.all);
    };
    const auto most =
        std::max_element(counts.begin(), counts.end(),
                         [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    const std::string extension = most == counts.end() ? ".s" : most->first;
    Subject subject{{extension}};
    if (const SimulatorKind* kind = simulatorFor("m" + extension);
        kind != nullptr && run.command.empty()) {
        subject.link = fmt::format(R"({{"use": "{}"}})", kind->name);
        for (const auto& [other, count] : counts) {
            if (const SimulatorKind* more = simulatorFor("m" + other)) {
                subject.extensions.insert(other);
                subject.link = more == kind ? subject.link : R"({"use": "auto"})";
            }
        }
    } else if (run.command.empty() && (extension == ".c" || extension == ".cpp")) {
        subject.link = R"({"use": "c", "style": "kieler"})";
    } else {
        const std::vector<std::string> guess{extension == ".py" ? "python3" : "your-simulator",
                                             "{model}"};
        subject.link = fmt::format(R"({{"use": "exec", "command": {}}})",
                                   jsonText(run.command.empty() ? guess : run.command));
    }
    return subject;
}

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

std::string scheduleText(const Subject& subject, const ImportedExecution& execution,
                         const ImportedRepository& repository) {
    std::vector<std::string> models;
    models.reserve(subject.extensions.size());
    for (const std::string& extension : subject.extensions) {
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
        listText({R"({"use": "replay"})", subject.link, validate}, "  "),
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

class Init : public CliCommand {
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
        const Subject subject = guessSubject(folder, run);
        const ImportedRepository repository =
            importRepository(folder, subject.extensions, !execution_.empty());

        const fs::path file = (folder / kScheduleName).lexically_normal();
        AtomicFile schedule(file);
        schedule.sink().write(scheduleText(subject, execution, repository));
        if (!schedule.commitIfNew()) {
            throw Error(fmt::format("'{}' exists already, and stays as it is", file.string()));
        }
        print(importText(execution, repository));
        if (!execution_.empty() && (isOverridden || execution.extension.empty())) {
            print(fmt::format(
                "the simulator is {}, {}\n", printable(subject.link),
                isOverridden ? "as the options say" : "a guess, since none was taken over"));
        }
        print(
            fmt::format("wrote {}; 'retick list' shows what it finds\n", printable(file.string())));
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
    makeCommand<Init>};

}  // namespace retick
