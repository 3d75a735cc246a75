// Lists the folders below those that the user named.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <unordered_set>

#include "schedules/suite/schedule_finder.h"

namespace retick {

struct ReachedFolder {
    Folder folder;
    /// What applies to the folder that it was reached from. Nothing for the one that was named.
    std::optional<FoundSchedule> outer{};
    FoundSchedule found{};
    /// Why it cannot be searched.
    std::optional<Diagnostic> fault{};
    /// Its path with no link in it.
    std::filesystem::path real{};
};

/// Reaches each folder once, however many links and starts lead to it.
class FolderWalk {
public:
    FolderWalk(ScheduleFinder& finder, const Abort& abort, std::size_t jobs)
        : finder_(finder), abort_(abort), jobs_(jobs) {}

    /// In path order. Throws Error on an abort.
    std::vector<ReachedFolder> from(const std::string& start);

private:
    void enterRoot(ReachedFolder root);
    void enter(ReachedFolder folder);
    void read(ReachedFolder& reached) const;
    void descend(ReachedFolder& reached);

    ScheduleFinder& finder_;
    const Abort& abort_;
    std::size_t jobs_;
    std::unordered_set<std::string> visited_;
    /// The start and the links. They wait, so that a folder is known by its own name if it can be.
    std::deque<ReachedFolder> roots_;
    /// The folders of one depth, which are read side by side.
    std::vector<ReachedFolder> level_;
};

}  // namespace retick
