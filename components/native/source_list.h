// The files that a link's settings name.
#pragma once

#include <filesystem>
#include <vector>

#include "components/simulator.h"

namespace retick {

/// The files that a path, a pattern or a list of them names, each once. Throws Error for an entry
/// that names none.
std::vector<std::filesystem::path> existingFiles(const Settings& list, const LinkContext& context);

/// The same before any build, so without faults and without what lies in the workspace.
std::vector<std::filesystem::path> listedFiles(const Settings& list, const LinkContext& context);

/// The model's workspace if a setting of the link mentions it, or else an empty path.
std::filesystem::path workspaceIfUsed(const Settings& link, const LinkContext& context);

}  // namespace retick
