#include "schedules/suite/folder_pairing.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "components/glob.h"
#include "traces/files.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

std::string_view withoutExtension(std::string_view name) {
    return name.substr(0, name.rfind('.'));
}

/// Files that stand beside a model under its name, and are never the model.
bool isCompanion(std::string_view name) {
    const std::string_view extension = name.substr(withoutExtension(name).size());
    constexpr std::string_view kCompanions[] = {".h", ".hpp", ".md", ".o", ".properties", ".txt"};
    return name.ends_with('~') || std::find(std::begin(kCompanions), std::end(kCompanions),
                                            extension) != std::end(kCompanions);
}

class FolderPairing {
public:
    FolderPairing(const Folder& folder, const std::shared_ptr<const Schedule>& schedule,
                  ScheduleFinder& finder, const std::vector<std::string>& named)
        : folder_(folder), schedule_(schedule), finder_(finder), named_(named) {
        if (schedule) {
            prefix_ = (fs::current_path() / folder.path / "_")
                          .lexically_normal()
                          .lexically_relative(schedule->folder)
                          .string();
            prefix_.pop_back();
        }
    }

    FolderPairs pair() {
        std::vector<const std::string*> traces;
        for (const std::string& name : folder_.files) {
            if (traceExtension(name).empty()) {
                addIfModel(name);
            } else if (!isExcluded(name) || isNamed(name)) {
                traces.push_back(&name);
            }
        }
        for (const std::string* name : traces) {
            addTrace(*name);
        }
        for (Candidate& candidate : candidates_) {
            keep(candidate);
        }
        return std::move(pairs_);
    }

private:
    struct Candidate {
        ModelEntry entry;
        bool isExcluded;
        /// Whether it is a model only if it turns out to own a trace.
        bool isGuess;
    };

    bool isNamed(const std::string& name) const {
        return std::binary_search(named_.begin(), named_.end(), name);
    }
    bool isExcluded(const std::string& name) const {
        return schedule_ && !schedule_->exclude.empty() &&
               schedule_->exclude.matches(prefix_ + name);
    }

    void addIfModel(const std::string& name) {
        if (name == kScheduleName) {
            return;
        }
        std::shared_ptr<const Schedule> schedule = schedule_;
        const bool isGuess = schedule && schedule->models.empty() && !isNamed(name);
        if (!schedule || (!schedule->models.empty() && !schedule->models.matches(prefix_ + name))) {
            schedule = !schedule || isNamed(name) ? finder_.byExtension(name) : nullptr;
        }
        // An excluded model takes its traces with it.
        if (schedule && !(isGuess && isCompanion(name))) {
            const bool isLeftOut = isExcluded(name) && !isNamed(name);
            byStem_.emplace(withoutExtension(name), candidates_.size());
            candidates_.push_back({{.path = folder_.pathOf(name), .schedule = std::move(schedule)},
                                   isLeftOut,
                                   isGuess});
        }
    }

    void addTrace(const std::string& name) {
        const std::string_view extension = traceExtension(name);
        const bool isStimulus = extension == ".esi";
        const std::string path = folder_.pathOf(name);
        std::string_view stem = withoutExtension(name);
        while (!byStem_.contains(stem) && stem != withoutExtension(stem)) {
            stem = withoutExtension(stem);
        }
        bool isOwned = false;
        for (auto [next, end] = byStem_.equal_range(stem); next != end; ++next) {
            Candidate& owner = candidates_[next->second];
            if (isStimulus) {
                owner.entry.stimuli.push_back(path);
            } else if (owner.isExcluded || owner.entry.schedule->pairsByName()) {
                owner.entry.traceFiles.push_back({path});
                isOwned = true;
            }
        }
        const bool needsOwner = extension == ".eso" || extension == ".ktrace";
        pairs_.hasTraces = pairs_.hasTraces || isOwned || needsOwner;
        if (!isOwned && needsOwner) {
            pairs_.orphans.push_back(
                problemEntry({.schedule = schedule_ ? schedule_->file : "", .traceFile = path},
                             {.message = "no model owns this trace file",
                              .file = path,
                              .help = orphanHelp(name)}));
        } else if (!isOwned && !isStimulus) {
            pairs_.unowned.push_back(path);
        }
    }

    /// A file of the trace's name that could be its model. Empty if there is none.
    std::string namesakeOf(const std::string& name) const {
        constexpr int kMostTries = 20;
        const std::string start = name.substr(0, name.find('.') + 1);
        const std::vector<std::string>& files = folder_.files;
        auto other = std::lower_bound(files.begin(), files.end(), start);
        for (int tries = 0; tries < kMostTries && other != files.end() && other->starts_with(start);
             ++tries, ++other) {
            if (traceExtension(*other).empty() && !isCompanion(*other) &&
                !byStem_.contains(withoutExtension(*other))) {
                return *other;
            }
        }
        return {};
    }

    std::string orphanHelp(const std::string& name) const {
        if (const std::string namesake = schedule_ ? "" : namesakeOf(name); !namesake.empty()) {
            return fmt::format(
                "if '{}' is its model, run 'retick init' to write the schedule that "
                "this needs, or give --exec 'COMMAND {{model}}'",
                namesake);
        }
        constexpr std::size_t kMostStems = 2000;
        std::vector<std::string> stems;
        for (std::size_t index = 0; index < std::min(candidates_.size(), kMostStems); ++index) {
            stems.push_back(fs::path(candidates_[index].entry.path).stem());
        }
        const std::string near = suggest(withoutExtension(name), stems);
        return fmt::format(
            R"({}{}name it as its model is named, or list it under "exclude" in {}{})", near,
            near.empty() ? "" : " Else ",
            schedule_ && !schedule_->file.empty() ? schedule_->file : kScheduleName,
            schedule_ ? ""
                      : "; a model that is no .s, .strl, .v, .sv or .fmu file needs --exec or a "
                        "schedule");
    }

    /// Adds the files that the schedule's patterns name.
    void claim(ModelEntry& entry) {
        const Schedule& schedule = *entry.schedule;
        const LinkContext context = entry.context({});
        const ReplayLink& main = schedule.mainReplay();
        std::vector<fs::path> files;
        for (const std::string& pattern :
             main.file.empty() ? schedule.traces : std::vector{main.file}) {
            for (const fs::path& file : context.resolveAll(pattern)) {
                if (std::error_code ignored; !fs::exists(fs::symlink_status(file, ignored))) {
                    continue;
                }
                pairs_.usedPatterns.emplace(&schedule, pattern);
                if (traceExtension(file.string()) != ".esi" &&
                    !schedule.exclude.matches(file.lexically_relative(schedule.folder).string())) {
                    files.push_back(file);
                }
            }
        }
        std::sort(files.begin(), files.end());
        files.erase(std::unique(files.begin(), files.end()), files.end());
        for (const fs::path& file : files) {
            entry.traceFiles.push_back({displayPath(file)});
            pairs_.claimed.push_back(file);
        }
        for (const ReplayLink& link : schedule.replays) {
            if (&link != &main) {
                const fs::path file = pairs_.claimed.emplace_back(context.resolve(link.file));
                std::erase_if(entry.traceFiles, [&](const TraceFile& own) {
                    return fs::absolute(own.path).lexically_normal() == file;
                });
            }
        }
    }

    void keep(Candidate& candidate) {
        ModelEntry& entry = candidate.entry;
        if (!entry.schedule->pairsByName() || entry.schedule->replays.size() > 1) {
            claim(entry);
        }
        if (candidate.isExcluded ||
            (candidate.isGuess && entry.traceFiles.empty() && entry.stimuli.empty())) {
            return;
        }
        if (candidate.isGuess && isAmbiguous(entry.path)) {
            entry.problem =
                problemEntry({.schedule = schedule_->file, .model = entry.path},
                             {.message = "several files of this name could be the model",
                              .file = entry.path,
                              .help = R"(say which with "models" in the schedule, or with --ext)"})
                    .problem;
        }
        pairs_.models.push_back(std::move(entry));
    }

    bool isAmbiguous(const std::string& path) const {
        const auto [first, end] = byStem_.equal_range(
            withoutExtension(std::string_view(path).substr(path.rfind('/') + 1)));
        return std::count_if(first, end, [&](const auto& other) {
                   return !candidates_[other.second].isExcluded;
               }) > 1;
    }

    const Folder& folder_;
    const std::shared_ptr<const Schedule>& schedule_;
    ScheduleFinder& finder_;
    const std::vector<std::string>& named_;
    /// The folder's path from the schedule's, with a slash at its end.
    std::string prefix_;
    std::vector<Candidate> candidates_;
    std::unordered_multimap<std::string_view, std::size_t> byStem_;
    FolderPairs pairs_;
};

}  // namespace

FolderPairs pairFolder(const Folder& folder, const std::shared_ptr<const Schedule>& schedule,
                       ScheduleFinder& finder, const std::vector<std::string>& named) {
    return FolderPairing(folder, schedule, finder, named).pair();
}

ModelEntry problemEntry(CaseResult names, Diagnostic error) {
    names.setError(std::move(error));
    return {.problem = std::make_shared<CaseResult>(std::move(names))};
}

}  // namespace retick
