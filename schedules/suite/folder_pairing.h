// Pairs the models and traces of one folder.
#pragma once

#include "schedules/suite/schedule_finder.h"

namespace retick {

struct FolderPairs {
    /// With or without traces, whose sizes are left at 0.
    std::vector<ModelEntry> models;
    /// The `.eso` and `.ktrace` files that no model here owns by name.
    std::vector<ModelEntry> orphans;
    /// The same for files of the other trace formats, which may hold other data.
    std::vector<std::string> unowned;
    /// Absolute paths of the files that patterns of the schedule give to a model.
    std::vector<std::string> claimed;
    /// The patterns that named them.
    std::set<std::pair<const Schedule*, std::string>> usedPatterns;
    bool hasTraces = false;
};

/// `schedule` is null where there is none. The files in `named`, which is sorted, count as models
/// even if the schedule excludes them.
FolderPairs pairFolder(const Folder& folder, const std::shared_ptr<const Schedule>& schedule,
                       ScheduleFinder& finder, const std::vector<std::string>& named = {});

/// An entry that only reports an error.
ModelEntry problemEntry(CaseResult names, Diagnostic error);

}  // namespace retick
