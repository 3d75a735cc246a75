// The models under some paths, each with its schedule and its trace files.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/abort.h"
#include "schedules/suite/schedule.h"

namespace retick {

/// The options of every command that runs a model.
struct RunOptions {
    /// Takes the place of every retick.json.
    std::string schedule{};
    /// Takes the place of the one model's own trace files.
    std::string traceFile{};
    /// For one tick, in seconds.
    std::optional<double> timeout{};
    /// For use without a schedule: the models' extension, and the command that simulates one.
    std::string extension{};
    std::vector<std::string> command{};
    /// The only one of the schedule's implementations to run.
    std::string implementation{};
    /// A schedule made by the caller, which takes the place of all the above.
    std::shared_ptr<const Schedule> ownSchedule{};
    const Abort* abort = &Abort::never();

    /// What a command line needs to repeat them, but for the trace file and the implementation.
    std::vector<std::string> arguments() const;
};

struct TraceFile {
    std::string path;
    std::uint64_t bytes = 0;
    /// The traces to run, in order. Empty for all.
    std::vector<std::size_t> only{};
};

/// A model, or a file that stands in the way: a broken schedule, or a trace that no model owns.
struct ModelEntry {
    /// As messages name it. Empty if there is only a problem.
    std::string path{};
    std::shared_ptr<const Schedule> schedule{};
    std::vector<TraceFile> traceFiles{};
    /// Its `.esi` files.
    std::vector<std::string> stimuli{};
    /// Whether it has more trace files than are listed, or they were not found by pairing.
    bool isPartial = false;
    /// Whether its problem is only that it has no trace yet.
    bool lacksTrace = false;
    /// The error that is reported in the place of its cases.
    std::shared_ptr<const CaseResult> problem{};

    /// What entries are sorted by: its path, or that of the file with the problem.
    const std::string& name() const { return path.empty() ? problem->name() : path; }
    /// Its path from the schedule's folder, which the schedule's globs are matched with.
    std::string pathInSchedule() const;
    /// The entries of `expect` that are about it.
    std::vector<const Expectation*> expectations() const;
    /// The positions of the implementations that the options leave. Throws Error if there is none.
    std::vector<std::size_t> implementations(const RunOptions& options) const;
    /// A result with its names filled in.
    CaseResult result(std::size_t implementation) const;
    LinkContext context(const RunOptions& options) const;
    /// The other files that it is made of. Empty where that cannot be told.
    std::vector<std::filesystem::path> sources(const RunOptions& options) const;
};

struct Suite {
    /// In path order. A model that lacks a trace and needs one is here, with its problem.
    std::vector<ModelEntry> entries;
    /// Files that look like models, have no trace and need none.
    std::vector<ModelEntry> untraced;
    /// Files in a trace format that no model owns, and that may be something else.
    std::vector<std::string> unowned;
    /// The schedule files whose whole folder was searched.
    std::vector<std::shared_ptr<const Schedule>> wholeSchedules;
    /// Every folder that was searched.
    std::vector<std::string> folders;
};

/// Each path is a model, a trace file, a schedule or a folder. Throws Error on wrong usage; what is
/// wrong in the folders becomes an entry's problem. `jobs` threads search, or for 0 one on each
/// core.
Suite findSuite(const std::vector<std::string>& paths, const RunOptions& options,
                std::size_t jobs = 0);

/// One model, which needs no trace. Throws Error.
ModelEntry findModel(const std::string& path, const RunOptions& options);

}  // namespace retick
