#include "schedules/suite/schedule_finder.h"

#include <fmt/format.h>

#include <algorithm>

#include "components/glob.h"
#include "schedules/results/json_text.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

bool isThere(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

/// The highest folder in which a schedule for `start` may lie.
fs::path searchLimit(const fs::path& start) {
    for (fs::path folder = start;; folder = folder.parent_path()) {
        if (isThere(folder / ".git")) {
            return folder;
        }
        if (!folder.has_relative_path()) {
            break;
        }
    }
    fs::path working = fs::current_path();
    return isWithin(start, working) ? working : start;
}

std::shared_ptr<const Schedule> scheduleForCommand(const RunOptions& options) {
    const auto& kinds = simulatorKinds();
    const auto exec = std::find_if(kinds.begin(), kinds.end(),
                                   [](const SimulatorKind& kind) { return kind.name == "exec"; });
    auto schedule = Schedule::around(*exec, R"(, "command": )" + jsonText(options.command));
    if (!options.extension.empty()) {
        schedule->models = PathFilter({"*" + escapeGlob(options.extension)});
    }
    return schedule;
}

}  // namespace

ScheduleFinder::ScheduleFinder(const RunOptions& options) {
    if (options.ownSchedule) {
        given_ = {options.ownSchedule};
    } else if (!options.command.empty() && !options.schedule.empty()) {
        throw Error("--exec takes the place of a schedule, so it does not go with --schedule");
    } else if (!options.command.empty()) {
        given_ = {scheduleForCommand(options)};
    } else if (!options.schedule.empty()) {
        given_ = load(options.schedule);
    }
}

FoundSchedule ScheduleFinder::load(const fs::path& file) {
    const auto [known, isNew] = byFile_.try_emplace(file);
    if (isNew) {
        try {
            known->second.schedule = Schedule::load(file);
        } catch (const Error& error) {
            auto problem = std::make_shared<CaseResult>(CaseResult{.schedule = displayPath(file)});
            problem->setError(error.diagnostic());
            known->second.problem = problem;
        }
    }
    return known->second;
}

FoundSchedule ScheduleFinder::forStart(const Folder& folder) {
    if (given_) {
        return *given_;
    }
    const fs::path start =
        (fs::current_path() / folder.path / kScheduleName).lexically_normal().parent_path();
    std::optional<fs::path> limit;
    for (fs::path above = start;; above = above.parent_path()) {
        if (isThere(above / kScheduleName)) {
            return load(above / kScheduleName);
        }
        if (!limit) {
            limit = searchLimit(start);
        }
        if (above == limit || !above.has_relative_path()) {
            return {};
        }
    }
}

FoundSchedule ScheduleFinder::forInner(const Folder& folder, const FoundSchedule& outer) {
    if (given_ || !folder.hasFile(kScheduleName)) {
        return outer;
    }
    return load((fs::current_path() / folder.path / kScheduleName).lexically_normal());
}

std::shared_ptr<const Schedule> ScheduleFinder::byExtension(std::string_view fileName) {
    const SimulatorKind* kind = simulatorFor(fileName);
    if (kind == nullptr) {
        return nullptr;
    }
    const std::lock_guard lock(byKindMutex_);
    std::shared_ptr<const Schedule>& schedule = byKind_[kind];
    if (!schedule) {
        schedule = Schedule::around(*kind);
    }
    return schedule;
}

}  // namespace retick
