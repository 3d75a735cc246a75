// Waits for a change in some folders.
#pragma once

#include <filesystem>
#include <set>

#include "components/process/descriptor.h"
#include "core/abort.h"

namespace retick {

class FolderWatch {
public:
    /// Throws Error.
    FolderWatch();

    /// Whether the folder is new to it. One that does not exist is passed over. Throws Error.
    bool add(const std::filesystem::path& folder);
    /// Returns when changes have come and stopped, as an editor saves in several steps. False if
    /// the abort came first.
    bool wait(const Abort& abort);

private:
    bool takeEvents();

    Descriptor inotify_;
    std::set<int> watches_;
};

}  // namespace retick
