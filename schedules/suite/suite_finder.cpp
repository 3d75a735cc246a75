// Gathers the models under the paths that the user named, and judges what pairing leaves over.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "schedules/results/failure_text.h"
#include "schedules/suite/folder_pairing.h"
#include "schedules/suite/folder_walk.h"
#include "schedules/suite/threads.h"
#include "traces/files.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

std::string absolutePath(const std::string& path) {
    return fs::absolute(path).lexically_normal();
}

/// Pairing by name never looks past this.
std::string_view beforeFirstDot(std::string_view name) {
    return name.substr(0, name.find('.'));
}

/// The named files, and those of the folder that could be paired with them.
std::vector<std::string> filesAround(const std::vector<std::string>& names,
                                     std::vector<std::string> listed) {
    // A schedule's patterns can give a trace to a model of any name.
    if (std::all_of(names.begin(), names.end(),
                    [](const std::string& name) { return traceExtension(name).empty(); })) {
        std::unordered_set<std::string_view> stems;
        for (const std::string& name : names) {
            stems.insert(beforeFirstDot(name));
        }
        std::erase_if(
            listed, [&](const std::string& name) { return !stems.contains(beforeFirstDot(name)); });
    }
    std::vector<std::string> files;
    std::set_union(listed.begin(), listed.end(), names.begin(), names.end(),
                   std::back_inserter(files));
    return files;
}

class SuiteFinder {
public:
    SuiteFinder(const RunOptions& options, std::size_t jobs)
        : options_(options), jobs_(jobs), finder_(options), walk_(finder_, *options.abort, jobs) {}

    Suite find(const std::vector<std::string>& paths) {
        std::map<std::string, std::vector<std::string>> namedByFolder;
        for (const std::string& given : paths.empty() ? std::vector<std::string>{"."} : paths) {
            const fs::path path = tidyPath(given);
            std::error_code fault;
            if (fs::is_directory(given, fault) || (!fault && path.filename() == kScheduleName)) {
                addTree(fs::is_directory(given) ? path : path.parent_path());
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
        measureTraces();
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

    void addTree(const std::string& start) {
        std::vector<ReachedFolder> tree = walk_.from(start);
        std::vector<FolderPairs> pairs(tree.size());
        forEachIndex(tree.size(), jobs_, [&](std::size_t index) {
            options_.abort->check();
            ReachedFolder& reached = tree[index];
            try {
                if (!reached.fault && !reached.found.problem) {
                    pairs[index] = pairFolder(reached.folder, reached.found.schedule, finder_);
                }
            } catch (const std::exception&) {
                reached.fault = currentDiagnostic();
            }
            reached.folder = {reached.folder.path};
        });
        for (std::size_t index = 0; index < tree.size(); ++index) {
            if (tree[index].fault) {
                addUnlessExcluded(tree[index]);
            } else {
                addFolder(tree[index], std::move(pairs[index]));
            }
        }
    }

    void addUnlessExcluded(const ReachedFolder& faulty) {
        const auto schedule = faulty.outer ? faulty.outer->schedule : nullptr;
        if (!schedule || !schedule->exclude.matches(
                             ModelEntry{faulty.folder.pathOf("_"), schedule}.pathInSchedule())) {
            addProblem({.model = faulty.folder.shownPath()}, *faulty.fault);
        }
    }

    void addFolder(const ReachedFolder& reached, FolderPairs pairs) {
        const FoundSchedule& found = reached.found;
        suite_.folders.push_back(reached.folder.shownPath());
        if (found.problem) {
            addProblem(found);
            return;
        }
        const bool isScheduleNew = !reached.outer || found.schedule != reached.outer->schedule;
        if (isScheduleNew && found.schedule && !found.schedule->file.empty() &&
            options_.extension.empty() && options_.implementation.empty() &&
            isWithin(found.schedule->folder, absolutePath(suite_.folders.back()))) {
            suite_.wholeSchedules.push_back(found.schedule);
        }
        usedPatterns_.merge(pairs.usedPatterns);
        claimed_.insert(pairs.claimed.begin(), pairs.claimed.end());
        std::move(pairs.orphans.begin(), pairs.orphans.end(), std::back_inserter(orphans_));
        std::ranges::move(pairs.unowned, std::back_inserter(suite_.unowned));
        for (ModelEntry& model : pairs.models) {
            if (!model.path.ends_with(options_.extension)) {
                continue;
            }
            // Repositories also hold assembly in .s files, and the submodules of designs.
            const SimulatorKind* kind = simulatorFor(model.path);
            const bool mayBeNoModel =
                !found.schedule && (!pairs.hasTraces || (kind != nullptr && kind->hasSubmodules));
            (model.traceFiles.empty() && mayBeNoModel ? suite_.untraced : suite_.entries)
                .push_back(std::move(model));
        }
    }

    void addNamed(Folder folder, const std::vector<std::string>& names) {
        folder.files = filesAround(names, std::move(folder.files));
        suite_.folders.push_back(folder.shownPath());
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
                    .help =
                        "name the model, and give this file with --trace-file, or to 'retick "
                        "record' with --inputs"};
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
        suite_.unowned.clear();
        const std::string path = tidyPath(options_.traceFile);
        for (ModelEntry& entry : suite_.entries) {
            entry.isPartial = entry.traceFiles.size() != 1 || entry.traceFiles[0].path != path;
            entry.traceFiles = {{path}};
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
        std::erase_if(suite_.unowned, [&](const std::string& file) {
            return !claimed_.empty() && claimed_.contains(absolutePath(file));
        });
        std::ranges::sort(suite_.unowned);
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

    void measureTraces() {
        forEachSmall(suite_.entries.size(), jobs_, [&](std::size_t index) {
            for (TraceFile& file : suite_.entries[index].traceFiles) {
                file.bytes = sizeOf(file.path);
            }
        });
    }

    const RunOptions& options_;
    std::size_t jobs_;
    ScheduleFinder finder_;
    FolderWalk walk_;
    Suite suite_;
    std::vector<ModelEntry> orphans_;
    std::unordered_set<std::string> claimed_;
    decltype(FolderPairs::usedPatterns) usedPatterns_;
    std::unordered_set<std::string> named_;
    std::unordered_set<const CaseResult*> reported_;
};

}  // namespace

Suite findSuite(const std::vector<std::string>& paths, const RunOptions& options,
                std::size_t jobs) {
    return SuiteFinder(options, jobs).find(paths);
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
