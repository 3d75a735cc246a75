#include "schedules/check/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "schedules/suite/folder_pairing.h"

namespace retick {
namespace {

/// A broken schedule hides its models, so no selection can tell that it does not matter.
bool hidesModels(const ModelEntry& entry) {
    return entry.problem && entry.problem->model.empty() && entry.problem->traceFile.empty();
}

bool matchesModel(const PathFilter& filter, const ModelEntry& entry) {
    return filter.matches(entry.name()) ||
           (entry.schedule && !entry.path.empty() && filter.matches(entry.pathInSchedule()));
}

/// A misspelt glob would hide behind the others. One alone leaves a run that checks nothing.
void requireEachToSelect(const Suite& suite, const std::vector<std::string>& globs) {
    if (globs.size() <= 1 || std::ranges::any_of(suite.entries, hidesModels)) {
        return;
    }
    for (const std::string& glob : globs) {
        const PathFilter filter({glob});
        const auto isSelected = [&](const ModelEntry& entry) {
            return matchesModel(filter, entry) ||
                   std::ranges::any_of(entry.traceFiles, [&](const TraceFile& file) {
                       return filter.matches(file.path);
                   });
        };
        if (!glob.starts_with('!') && std::ranges::none_of(suite.entries, isSelected)) {
            throw Error(fmt::format("--filter '{}' selects no model and no trace file", glob));
        }
    }
}

using Cases = std::vector<const CaseResult*>;

/// False if one of the cases names a trace file that the model no longer has.
bool keepCases(ModelEntry& entry, const Cases& cases) {
    const auto hasFile = [&](const CaseResult* result) {
        return std::any_of(entry.traceFiles.begin(), entry.traceFiles.end(),
                           [&](const TraceFile& file) { return file.path == result->traceFile; });
    };
    if (entry.problem || std::any_of(cases.begin(), cases.end(), [](const CaseResult* result) {
            return result->traceFile.empty();
        })) {
        return true;
    }
    if (!std::all_of(cases.begin(), cases.end(), hasFile)) {
        return false;
    }
    // `expect` judges a model's cases together.
    if (!entry.expectations().empty()) {
        return true;
    }
    entry.isPartial = true;
    std::map<std::string, std::set<std::optional<std::size_t>>> traces;
    for (const CaseResult* result : cases) {
        traces[result->traceFile].insert(result->trace);
    }
    std::erase_if(entry.traceFiles,
                  [&](const TraceFile& file) { return !traces.contains(file.path); });
    for (TraceFile& file : entry.traceFiles) {
        if (const auto& numbers = traces[file.path]; !numbers.contains(std::nullopt)) {
            std::transform(numbers.begin(), numbers.end(), std::back_inserter(file.only),
                           [](const auto& number) { return *number; });
        }
    }
    return true;
}

void applyFilter(Suite& suite, const std::vector<std::string>& globs) {
    if (globs.empty()) {
        return;
    }
    const PathFilter filter(globs);
    std::vector<ModelEntry> kept;
    for (ModelEntry& entry : suite.entries) {
        const bool isWhole = hidesModels(entry) || matchesModel(filter, entry);
        if (!isWhole && std::erase_if(entry.traceFiles, [&](const TraceFile& file) {
                            return !filter.matches(file.path);
                        }) > 0) {
            entry.isPartial = true;
        }
        if (isWhole || !entry.traceFiles.empty()) {
            kept.push_back(std::move(entry));
        }
    }
    suite.entries = std::move(kept);
    std::erase_if(suite.untraced,
                  [&](const ModelEntry& entry) { return !matchesModel(filter, entry); });
    std::erase_if(suite.unowned, [&](const std::string& file) { return !filter.matches(file); });
    suite.wholeSchedules.clear();
}

}  // namespace

void keepMatching(Suite& suite, const std::vector<std::string>& globs) {
    requireEachToSelect(suite, globs);
    applyFilter(suite, globs);
}

void keepTrace(Suite& suite, std::size_t trace) {
    for (ModelEntry& entry : suite.entries) {
        entry.isPartial = true;
        for (TraceFile& file : entry.traceFiles) {
            file.only = {trace};
        }
    }
    suite.wholeSchedules.clear();
}

void keepUnsettled(Suite& suite, const StoredResult& earlier,
                   const std::vector<std::string>& globs) {
    requireEachToSelect(suite, globs);
    std::map<std::string, Cases> byName;
    std::set<std::string> schedules;
    for (const CaseResult& result : earlier.cases) {
        if (result.isBad() || result.wasNotRun()) {
            if (result.model.empty() && result.traceFile.empty()) {
                schedules.insert(result.schedule);
            } else {
                byName[result.name()].push_back(&result);
            }
        }
    }
    if (byName.empty() && schedules.empty()) {
        throw Error({.message = "nothing failed in this result, so nothing would be checked",
                     .file = earlier.file});
    }
    std::vector<ModelEntry> kept;
    for (ModelEntry& entry : suite.entries) {
        const auto named = byName.find(entry.name());
        const bool isWhole =
            hidesModels(entry) || (entry.schedule && schedules.contains(entry.schedule->file));
        if (isWhole || (named != byName.end() && keepCases(entry, named->second))) {
            byName.erase(entry.name());
            kept.push_back(std::move(entry));
        }
    }
    for (const auto& [name, cases] : byName) {
        kept.push_back(problemEntry(
            {.model = name},
            {.message = fmt::format(
                 "it did not pass in {}, and now it or its trace file is not found", earlier.file),
             .file = name,
             .help = "give the folder, paths and options of that run"}));
    }
    std::stable_sort(kept.begin(), kept.end(),
                     [](const ModelEntry& a, const ModelEntry& b) { return a.name() < b.name(); });
    suite.entries = std::move(kept);
    suite.untraced.clear();
    suite.unowned.clear();
    std::erase_if(suite.wholeSchedules,
                  [&](const auto& schedule) { return !schedules.contains(schedule->file); });
    applyFilter(suite, globs);
}

}  // namespace retick
