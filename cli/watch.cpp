#include "cli/watch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/folder_watch.h"
#include "cli/terminal.h"
#include "schedules/results/ending.h"
#include "schedules/suite/loaded_model.h"
#include "traces/files.h"

namespace retick {
namespace {

namespace fs = std::filesystem;

/// For each file of a model, what tells one saved state from another.
using Versions = std::map<std::string, std::string>;

std::string versionOf(const fs::path& file) {
    struct stat status {};
    return stat(file.c_str(), &status) != 0
               ? ""
               : fmt::format("{} {} {} {}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec);
}

std::vector<fs::path> filesOf(const ModelEntry& entry, const RunOptions& run) {
    std::vector<fs::path> files{entry.name()};
    if (entry.path.empty() || !entry.schedule) {
        return files;
    }
    if (!entry.schedule->file.empty()) {
        files.emplace_back(entry.schedule->file);
    }
    std::ranges::move(entry.sources(run), std::back_inserter(files));
    const LoadedModel model(entry, run);
    for (const TraceFile& trace : entry.traceFiles) {
        for (const TraceSource& source : model.traceSources(trace.path)) {
            files.emplace_back(source.file);
        }
    }
    return files;
}

std::string someOf(const std::set<std::string>& names) {
    constexpr std::size_t kMostNames = 5;
    const std::size_t shown = std::min(names.size(), kMostNames);
    return printable(
        fmt::format("{}{}", fmt::join(names.begin(), std::next(names.begin(), shown), ", "),
                    shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : ""));
}

class Watcher : public Reporter {
public:
    Watcher(const std::function<Suite()>& select, const RunOptions& run,
            const CheckOptions& options, Reports& reports)
        : select_(select), run_(run), options_(options), reports_(reports) {}

    int run() {
        checkChanges();
        while (folders_.wait(*run_.abort)) {
            try {
                checkChanges();
            } catch (const Error& error) {
                // A model that was named may be gone for a while, as when git changes the branch.
                print(error.diagnostic().render(), stderr);
                versions_.clear();
                exitCode_ = 2;
            }
        }
        return exitCode_;
    }

    void onCase(const CaseResult& result) override { results_[result.name()].push_back(result); }

private:
    /// A simulator's command may name its log, which must not set off one run after another.
    bool isWrittenByRuns(const std::string& file) const {
        const auto found = changesInRuns_.find(file);
        return found != changesInRuns_.end() && found->second > 1;
    }

    void noteWrittenFiles(const Suite& suite) {
        std::set<std::string> written;
        for (const ModelEntry& entry : suite.entries) {
            for (const fs::path& source : entry.path.empty() || !entry.schedule
                                              ? std::vector<fs::path>()
                                              : entry.sources(run_)) {
                const std::string name = displayPath(source);
                const Versions& files = versions_.at(entry.name());
                if (files.contains(name) && files.at(name) == versionOf(source)) {
                    changesInRuns_.erase(name);
                } else if (name != entry.path) {
                    written.insert(name);
                }
            }
        }
        for (const std::string& name : written) {
            ++changesInRuns_[name];
        }
        for (auto& [entry, files] : versions_) {
            std::erase_if(files, [&](const auto& file) { return isWrittenByRuns(file.first); });
        }
    }

    /// A file saved before its folder is watched would be missed, so it looks again after adding
    /// one.
    Suite survey(std::map<std::string, Versions>& versions) {
        while (true) {
            Suite suite = select_();
            std::set<fs::path> folders(suite.folders.begin(), suite.folders.end());
            versions.clear();
            for (const ModelEntry& entry : suite.entries) {
                for (const fs::path& file : filesOf(entry, run_)) {
                    if (const std::string name = displayPath(file); !isWrittenByRuns(name)) {
                        versions[entry.name()][name] = versionOf(file);
                    }
                    folders.insert(file.parent_path());
                    if (std::error_code ignored; fs::is_symlink(file, ignored)) {
                        folders.insert(fs::canonical(file, ignored).parent_path());
                    }
                }
            }
            if (std::ranges::count_if(
                    folders, [&](const fs::path& folder) { return folders_.add(folder); }) == 0) {
                return suite;
            }
        }
    }

    std::set<std::string> changedFiles(std::map<std::string, Versions> now) const {
        std::set<std::string> changed;
        std::map<std::string, Versions> before = versions_;
        for (auto [one, other] : {std::pair(&now, &before), std::pair(&before, &now)}) {
            for (const auto& [name, files] : *one) {
                for (const auto& [file, version] : files) {
                    if (const Versions& others = (*other)[name];
                        !others.contains(file) || others.at(file) != version) {
                        changed.insert(file);
                    }
                }
            }
        }
        return changed;
    }

    void keepAffected(Suite& suite, const std::map<std::string, Versions>& versions) {
        // What is wrong with a schedule as a whole can only be judged with all of its models.
        const bool needsAll = std::ranges::any_of(
            results_, [&](const auto& known) { return !versions_.contains(known.first); });
        const auto isCurrent = [&](const std::string& name) {
            return !needsAll && !postponed_.contains(name) && versions.contains(name) &&
                   versions_.contains(name) && versions.at(name) == versions_.at(name);
        };
        std::erase_if(results_, [&](const auto& known) { return !isCurrent(known.first); });
        std::erase_if(suite.entries, [&](const ModelEntry& entry) {
            const bool isDropped = isCurrent(entry.name());
            if (isDropped) {
                std::erase(suite.wholeSchedules, entry.schedule);
            }
            return isDropped;
        });
    }

    void checkChanges() {
        std::map<std::string, Versions> versions;
        Suite suite = survey(versions);
        if (hasRun_ && versions == versions_) {
            return;
        }
        if (std::exchange(hasRun_, true)) {
            print(fmt::format("\nchanged: {}\n", someOf(changedFiles(versions))), stderr);
        }
        keepAffected(suite, versions);
        versions_ = std::move(versions);

        std::vector<Reporter*> files = reports_.open();
        Reporter* console = files.back();
        files.pop_back();
        Summary whole{.untraced = suite.untraced.size(), .unowned = suite.unowned.size()};
        if (!suite.entries.empty() || results_.empty()) {
            whole.seconds = checkSuite(suite, run_, options_, {this, console}).seconds;
        }
        if (run_.abort->requested()) {
            exitCode_ = 2;
            return;
        }
        noteWrittenFiles(suite);
        reportAll(whole, files);
    }

    void reportAll(Summary& whole, const std::vector<Reporter*>& files) {
        std::set<std::string> failing;
        postponed_.clear();
        for (const auto& [name, results] : results_) {
            for (const CaseResult& result : results) {
                whole.add(result);
                for (Reporter* file : files) {
                    file->onCase(result);
                }
                if (result.isBad()) {
                    failing.insert(name);
                }
                // --fail-fast has kept it from running, so it is due in the next round.
                if (result.wasNotRun()) {
                    postponed_.insert(name);
                }
            }
        }
        whole.requireVerdict();
        tellEnd(files, whole);
        exitCode_ = whole.exitCode();
        print(fmt::format("watching {}; {}Ctrl-C stops\n", counted(versions_.size(), "model"),
                          failing.empty() ? "" : "not passing: " + someOf(failing) + "; "),
              stderr);
    }

    const std::function<Suite()>& select_;
    const RunOptions& run_;
    const CheckOptions& options_;
    Reports& reports_;
    FolderWatch folders_;
    /// By the names of the suite's entries.
    std::map<std::string, Versions> versions_;
    std::map<std::string, std::vector<CaseResult>> results_;
    std::set<std::string> postponed_;
    /// In how many runs in a row a file has changed.
    std::map<std::string, int> changesInRuns_;
    bool hasRun_ = false;
    int exitCode_ = 2;
};

}  // namespace

int watchSuite(const std::function<Suite()>& select, const RunOptions& run,
               const CheckOptions& options, Reports& reports) {
    return Watcher(select, run, options, reports).run();
}

}  // namespace retick
