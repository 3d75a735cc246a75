// Walks the paths that the user named, and judges what pairing leaves over.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "schedules/results/failure_text.h"
#include "schedules/suite/folder_pairing.h"
#include "traces/files.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

std::string absolutePath(const std::string& path) {
    return fs::absolute(path).lexically_normal();
}

bool isWithin(const fs::path& inner, const fs::path& outer) {
    return *inner.lexically_relative(outer).begin() != "..";
}

class SuiteFinder {
public:
    explicit SuiteFinder(const RunOptions& options) : options_(options), finder_(options) {}

    Suite find(const std::vector<std::string>& paths) {
        std::map<std::string, std::vector<std::string>> namedByFolder;
        for (const std::string& given : paths.empty() ? std::vector<std::string>{"."} : paths) {
            const fs::path path = tidyPath(given);
            std::error_code fault;
            if (fs::is_directory(given, fault) || (!fault && path.filename() == kScheduleName)) {
                walk(fs::is_directory(given) ? path : path.parent_path());
            } else if (fault) {
                addProblem({.model = given}, {.message = fmt::format("cannot read '{}': {}", given,
                                                                     fault.message())});
            } else {
                namedByFolder[path.parent_path()].push_back(path.filename());
            }
        }
        for (auto& [folder, names] : namedByFolder) {
            std::sort(names.begin(), names.end());
            addNamed(Folder::read(folder), names);
        }
        useGivenTraceFile();
        judgeUntraced();
        judgeOrphans();
        judgeExpectations();
        judgePatterns();
        sort(suite_.entries);
        sort(suite_.untraced);
        return std::move(suite_);
    }

private:
    void addProblem(CaseResult names, Diagnostic error) {
        suite_.entries.push_back(problemEntry(std::move(names), std::move(error)));
    }

    void addProblem(const FoundSchedule& broken) {
        if (reported_.insert(broken.problem.get()).second) {
            suite_.entries.push_back({.problem = broken.problem});
        }
    }

    /// Links to folders come last, so that a folder is known by its own name where it can be.
    void walk(const std::string& start) {
        std::deque<std::pair<std::string, std::optional<FoundSchedule>>> waiting{
            {start, std::nullopt}};
        while (!waiting.empty()) {
            options_.abort->check();
            const auto [path, outer] = std::move(waiting.front());
            waiting.pop_front();
            try {
                const fs::path real = fs::canonical(path.empty() ? "." : path);
                const bool leadsBack =
                    outer && fs::is_symlink(path) &&
                    isWithin(fs::canonical(fs::absolute(path).parent_path()), real);
                if (leadsBack || !visited_.insert(real).second) {
                    continue;
                }
                const Folder folder = Folder::read(path);
                const FoundSchedule found =
                    outer ? finder_.forInner(folder, *outer) : finder_.forStart(folder);
                addFolder(folder, found, !outer || found.schedule != outer->schedule);
                for (const std::string& name : folder.folders) {
                    waiting.emplace_front(folder.pathOf(name), found);
                }
                for (const std::string& name : folder.links) {
                    waiting.emplace_back(folder.pathOf(name), found);
                }
            } catch (const std::exception&) {
                if (!outer || !outer->schedule ||
                    !outer->schedule->exclude.matches(
                        ModelEntry{path + "/_", outer->schedule}.pathInSchedule())) {
                    addProblem({.model = path.empty() ? "." : path}, currentDiagnostic());
                }
            }
        }
    }

    void addFolder(const Folder& folder, const FoundSchedule& found, bool isScheduleNew) {
        suite_.folders.push_back(folder.path.empty() ? "." : folder.path);
        if (found.problem) {
            addProblem(found);
            return;
        }
        if (isScheduleNew && found.schedule && !found.schedule->file.empty() &&
            options_.extension.empty() && options_.implementation.empty() &&
            isWithin(found.schedule->folder, absolutePath(suite_.folders.back()))) {
            suite_.wholeSchedules.push_back(found.schedule);
        }
        FolderPairs pairs = pairFolder(folder, found.schedule, finder_);
        usedPatterns_.merge(pairs.usedPatterns);
        claimed_.insert(pairs.claimed.begin(), pairs.claimed.end());
        std::move(pairs.orphans.begin(), pairs.orphans.end(), std::back_inserter(orphans_));
        for (ModelEntry& model : pairs.models) {
            if (!model.path.ends_with(options_.extension)) {
                continue;
            }
            // Repositories also hold assembly in .s files, and the submodules of designs.
            const bool mayBeNoModel =
                !found.schedule &&
                (!pairs.hasTraces || model.path.ends_with(".v") || model.path.ends_with(".sv"));
            (model.traceFiles.empty() && mayBeNoModel ? suite_.untraced : suite_.entries)
                .push_back(std::move(model));
        }
    }

    void addNamed(const Folder& listed, const std::vector<std::string>& names) {
        Folder folder = listed;
        folder.files.clear();
        std::set_union(listed.files.begin(), listed.files.end(), names.begin(), names.end(),
                       std::back_inserter(folder.files));
        suite_.folders.push_back(folder.path.empty() ? "." : folder.path);
        const FoundSchedule found = finder_.forStart(folder);
        if (found.problem) {
            addProblem(found);
            return;
        }
        std::set<std::string> named;
        for (const std::string& name : names) {
            named.insert(folder.pathOf(name));
        }
        std::set<std::string> unmatched = named;
        for (ModelEntry& model : pairFolder(folder, found.schedule, finder_, names).models) {
            for (const TraceFile& file : model.traceFiles) {
                unmatched.erase(file.path);
            }
            if (unmatched.erase(model.path) > 0) {
                named_.insert(model.path);
                suite_.entries.push_back(std::move(model));
                continue;
            }
            model.isPartial = std::erase_if(model.traceFiles, [&](const TraceFile& file) {
                                  return !named.contains(file.path);
                              }) > 0;
            std::erase_if(model.stimuli,
                          [&](const std::string& file) { return unmatched.erase(file) == 0; });
            if (!model.traceFiles.empty() || !model.stimuli.empty()) {
                suite_.entries.push_back(std::move(model));
            }
        }
        for (const std::string& path : unmatched) {
            addProblem({.schedule = found.schedule ? found.schedule->file : "", .model = path},
                       notAModel(path, found));
        }
    }

    Diagnostic notAModel(const std::string& path, const FoundSchedule& found) const {
        if (!traceExtension(path).empty()) {
            return {.message = "no model owns this trace file",
                    .file = path,
                    .help = "name the model, and give this file with --trace-file"};
        }
        if (found.schedule) {
            return {.message = found.schedule->file.empty()
                                   ? "it does not have the extension that --ext gives"
                                   : fmt::format(R"(it is not among the "models" of {})",
                                                 found.schedule->file),
                    .file = path};
        }
        return {.message = "no simulator goes with this file's extension",
                .file = path,
                .help =
                    "give the command that runs it with --exec 'COMMAND {model}', or write a "
                    "schedule with 'retick init'"};
    }

    void useGivenTraceFile() {
        if (options_.traceFile.empty()) {
            return;
        }
        std::move(suite_.untraced.begin(), suite_.untraced.end(),
                  std::back_inserter(suite_.entries));
        suite_.untraced.clear();
        suite_.wholeSchedules.clear();
        orphans_.clear();
        const std::string path = tidyPath(options_.traceFile);
        for (ModelEntry& entry : suite_.entries) {
            entry.isPartial = entry.traceFiles.size() != 1 || entry.traceFiles[0].path != path;
            entry.traceFiles = {{path, sizeOf(path)}};
        }
    }

    static bool lacksTrace(const ModelEntry& entry) {
        if (entry.problem || !entry.traceFiles.empty()) {
            return false;
        }
        const std::vector<const Expectation*> expected = entry.expectations();
        return std::all_of(expected.begin(), expected.end(),
                           [](const Expectation* one) { return one->verdict == Verdict::Fail; });
    }

    void judgeUntraced() {
        std::vector<ModelEntry>& entries = suite_.entries;
        if (suite_.untraced.empty() && std::none_of(entries.begin(), entries.end(), lacksTrace)) {
            return;
        }
        std::unordered_set<std::string> sources;
        for (const ModelEntry& entry : entries) {
            if (!entry.problem && !lacksTrace(entry)) {
                const std::vector<fs::path> used = entry.sources(options_);
                sources.insert(used.begin(), used.end());
            }
        }
        const auto isSource = [&](const ModelEntry& entry) {
            return !named_.contains(entry.path) && sources.contains(absolutePath(entry.path));
        };
        std::erase_if(suite_.untraced, isSource);
        std::erase_if(
            entries, [&](const ModelEntry& entry) { return lacksTrace(entry) && isSource(entry); });
        for (ModelEntry& entry : entries) {
            if (lacksTrace(entry)) {
                entry.lacksTrace = true;
                entry.problem =
                    problemEntry({.schedule = entry.schedule->file, .model = entry.path},
                                 {.message = "the model has no trace",
                                  .file = entry.path,
                                  .help = recordHelp(entry)})
                        .problem;
            }
        }
    }

    std::string recordHelp(const ModelEntry& entry) const {
        std::vector<std::string> words = options_.arguments();
        words.insert(words.begin(), {"retick", "record", entry.path});
        if (entry.stimuli.empty()) {
            words.insert(words.end(), {"--random", "20"});
        }
        return fmt::format(R"(record one with `{}`, or list it under "exclude" in {})",
                           shellCommand(words),
                           entry.schedule->file.empty() ? kScheduleName : entry.schedule->file);
    }

    void judgeOrphans() {
        for (ModelEntry& orphan : orphans_) {
            if (claimed_.empty() || !claimed_.contains(absolutePath(orphan.name()))) {
                suite_.entries.push_back(std::move(orphan));
            }
        }
    }

    /// An entry that matches nothing would hide that its model is gone.
    void judgeExpectations() {
        std::unordered_set<const Expectation*> used;
        for (const ModelEntry& entry : suite_.entries) {
            const std::vector<const Expectation*> expected = entry.expectations();
            used.insert(expected.begin(), expected.end());
        }
        for (const auto& schedule : suite_.wholeSchedules) {
            for (const Expectation& expectation : schedule->expectations) {
                if (!used.contains(&expectation)) {
                    addProblem({.schedule = schedule->file},
                               expectation.setting["match"].diagnostic(
                                   "this 'expect' entry matches no model"));
                }
            }
        }
    }

    /// A misspelt pattern would hide its traces behind those of the others.
    void judgePatterns() {
        for (const auto& schedule : suite_.wholeSchedules) {
            if (schedule->traces.size() < 2 || !schedule->mainReplay().file.empty()) {
                continue;
            }
            for (const Settings& pattern : schedule->settings["traces"].items()) {
                if (!usedPatterns_.contains({schedule.get(), pattern.text()})) {
                    addProblem(
                        {.schedule = schedule->file},
                        pattern.diagnostic("this pattern matches no trace file of any model"));
                }
            }
        }
    }

    /// A model that was reached twice is kept once, with all of its traces.
    static void sort(std::vector<ModelEntry>& entries) {
        const auto isBefore = [](const ModelEntry& a, const ModelEntry& b) {
            return a.name() != b.name() ? a.name() < b.name() : !a.isPartial && b.isPartial;
        };
        if (!std::is_sorted(entries.begin(), entries.end(), isBefore)) {
            std::stable_sort(entries.begin(), entries.end(), isBefore);
        }
        entries.erase(std::unique(entries.begin(), entries.end(),
                                  [](const ModelEntry& a, const ModelEntry& b) {
                                      return !a.path.empty() && a.path == b.path;
                                  }),
                      entries.end());
    }

    const RunOptions& options_;
    ScheduleFinder finder_;
    Suite suite_;
    std::vector<ModelEntry> orphans_;
    std::unordered_set<std::string> claimed_;
    decltype(FolderPairs::usedPatterns) usedPatterns_;
    std::unordered_set<std::string> named_;
    std::unordered_set<std::string> visited_;
    std::unordered_set<const CaseResult*> reported_;
};

}  // namespace

Suite findSuite(const std::vector<std::string>& paths, const RunOptions& options,
                std::size_t /*jobs*/) {
    return SuiteFinder(options).find(paths);
}

ModelEntry findModel(const std::string& path, const RunOptions& options) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        throw Error(fmt::format("'{}' is a folder, but one model is needed here", path));
    }
    Suite suite = findSuite({path}, options);
    if (suite.entries.size() != 1) {
        throw Error(fmt::format("several models own '{}'", path),
                    "name the model, and give this file with --trace-file");
    }
    ModelEntry& entry = suite.entries[0];
    if (entry.problem && !entry.lacksTrace) {
        throw Error(*entry.problem->fault->error);
    }
    entry.problem.reset();
    return std::move(entry);
}

}  // namespace retick
