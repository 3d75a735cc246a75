// Which schedule applies where.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "schedules/suite/folder.h"
#include "schedules/suite/suite.h"

namespace retick {

/// Neither is set where there is no schedule.
struct FoundSchedule {
    std::shared_ptr<const Schedule> schedule{};
    /// The error of a schedule that cannot be read.
    std::shared_ptr<const CaseResult> problem{};
};

/// Reads each schedule file once.
class ScheduleFinder {
public:
    /// Throws Error on options that do not go together.
    explicit ScheduleFinder(const RunOptions& options);

    /// For a folder that the user named, or whose file the user named.
    FoundSchedule forStart(const Folder& folder);
    /// For a folder reached from one to which `outer` applies.
    FoundSchedule forInner(const Folder& folder, const FoundSchedule& outer);
    /// The schedule that a model's extension stands for. Null if no simulator has it. Only this
    /// may be called by several threads at once.
    std::shared_ptr<const Schedule> byExtension(std::string_view fileName);

private:
    FoundSchedule load(const std::filesystem::path& file);

    std::optional<FoundSchedule> given_;
    std::map<std::filesystem::path, FoundSchedule> byFile_;
    std::mutex byKindMutex_;
    std::map<const SimulatorKind*, std::shared_ptr<const Schedule>> byKind_;
};

}  // namespace retick
