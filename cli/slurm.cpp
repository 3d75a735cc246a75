#include "cli/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <thread>

#include "cli/terminal.h"
#include "components/process/process.h"
#include "components/process/temporary_folder.h"
#include "schedules/check/shards.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kDefaultShards = 16;
constexpr Seconds kToolTimeout{300};
/// How long the controller may stay out of reach.
constexpr Seconds kPatience{600};

/// Cancels its job unless it has been seen to end.
class JobArray {
public:
    /// An interrupt does not stop sbatch, or the job's number could be lost.
    JobArray(const std::vector<std::string>& sbatch, const std::string& script) {
        const Finished submitted = runCommand({.arguments = sbatch, .keepsOutput = true},
                                              kToolTimeout, Abort::never(), script);
        submitted.require("sbatch");
        // With --parsable it prints "ID" or "ID;CLUSTER".
        const std::string line = submitted.output.substr(0, submitted.output.find('\n'));
        const std::size_t end = std::min(line.find(';'), line.size());
        id_ = line.substr(0, end);
        if (id_.empty() || id_.find_first_not_of("0123456789") != std::string::npos) {
            throw Error(
                {.message = "sbatch gave no job number", .log = submitted.output + submitted.log});
        }
        cluster_ = end < line.size() ? "--clusters=" + line.substr(end + 1) : "";
    }

    ~JobArray() {
        try {
            if (!hasEnded_) {
                runCommand({tool({"scancel", id_})}, kToolTimeout).require("scancel " + id_);
            }
        } catch (...) {
            std::fputs(currentDiagnostic().render().c_str(), stderr);
        }
    }

    JobArray(const JobArray&) = delete;
    JobArray& operator=(const JobArray&) = delete;

    void wait(std::size_t tasks) {
        ProgressLine progress;
        Seconds pause{0.2};
        for (Deadline giveUp = after(kPatience); !hasEnded_;
             pause = std::min(pause * 1.2, Seconds(15))) {
            for (const Deadline next = after(pause); after(Seconds(0)) < next;
                 interruption().check()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
            const Finished queue = askQueue();
            // That is its answer once the controller has forgotten a finished job.
            if (!queue.succeeded() && queue.log.find("Invalid job id") == std::string::npos) {
                if (after(Seconds(0)) > giveUp) {
                    queue.require("squeue");
                }
                continue;
            }
            giveUp = after(kPatience);
            const std::size_t left = readStates(queue.output);
            hasEnded_ = left == 0;
            if (progress.isDue()) {
                progress.show(fmt::format("job {}: {} of {} shards done", id_,
                                          tasks - std::min(left, tasks), tasks));
            }
        }
    }

    /// Throws Error if Slurm stopped the task. It signals all of its processes, so a simulator may
    /// have died first, and left a whole result with an error that is not the model's.
    void requireUncut(std::size_t task) const {
        if (const auto cut = cutTasks_.find(std::to_string(task)); cut != cutTasks_.end()) {
            throw Error("Slurm ended it as " + cut->second);
        }
    }

    const std::string& id() const { return id_; }

private:
    Finished askQueue() const {
        std::vector<std::string> words{"env"};
        // The user's own defaults for squeue could hide the job.
        for (const char* filter : {"PARTITION", "USERS", "NAMES", "ACCOUNT", "QOS", "LICENSES"}) {
            words.push_back(fmt::format("--unset=SQUEUE_{}", filter));
        }
        words.insert(words.end(), {"squeue", "--noheader", "--array", "--states=all",
                                   "--format=task %K %T", "--jobs=" + id_});
        return runCommand({.arguments = tool(words), .keepsOutput = true}, kToolTimeout,
                          interruption());
    }

    /// Tells how many tasks have not ended.
    std::size_t readStates(const std::string& listing) {
        static const std::set<std::string> kCut{"CANCELLED", "TIMEOUT",   "PREEMPTED",
                                                "NODE_FAIL", "BOOT_FAIL", "DEADLINE"};
        static const std::set<std::string> kDone{"COMPLETED", "FAILED", "OUT_OF_MEMORY"};
        std::size_t left = 0;
        std::istringstream words(listing);
        for (std::string word, task, state; words >> word;) {
            if (word != "task" || !(words >> task >> state)) {
                continue;
            }
            if (kCut.contains(state)) {
                cutTasks_[task] = state;
            } else if (!kDone.contains(state)) {
                ++left;
            }
        }
        return left;
    }

    std::vector<std::string> tool(std::vector<std::string> words) const {
        if (!cluster_.empty()) {
            words.push_back(cluster_);
        }
        return words;
    }

    std::string id_;
    std::string cluster_;
    std::map<std::string, std::string> cutTasks_;
    bool hasEnded_ = false;
};

std::string jobScript(std::vector<std::string> arguments, std::size_t shards,
                      const fs::path& folder) {
    const std::string start = shellCommand({fs::read_symlink("/proc/self/exe"), arguments.at(0)});
    arguments.erase(arguments.begin());
    return fmt::format(R"(#!/bin/sh
own={0}/$SLURM_ARRAY_TASK_ID
exec >"$own.log" 2>&1
cd {1} && exec {2} --shard "$SLURM_ARRAY_TASK_ID/{3}" --json "$own.json" {4}
)",
                       shellCommand({folder}), shellCommand({fs::current_path()}), start, shards,
                       shellCommand(arguments));
}

/// Slurm limits the length of --array, so runs are written as ranges.
std::string taskList(const std::vector<std::size_t>& tasks) {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < tasks.size(); first = ++last) {
        while (last + 1 < tasks.size() && tasks[last + 1] == tasks[last] + 1) {
            ++last;
        }
        ranges.push_back(fmt::format("{}-{}", tasks[first], tasks[last]));
    }
    return fmt::format("{}", fmt::join(ranges, ","));
}

std::string logOf(const fs::path& file) {
    constexpr std::size_t kMostLog = 4000;
    try {
        const std::string text = readSource(file).text;
        return text.substr(text.size() - std::min(text.size(), kMostLog));
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

std::vector<Option> Slurm::after(std::vector<Option> own) {
    own.insert(
        own.end(),
        {
            {"--on", "slurm", "Run the shards as a Slurm job array, and merge them", &place_},
            {"--shards", "N", "With --on: how many (default 16, or one for each model)", &shards_},
            {"--sbatch", "OPTION", "With --on: an option for sbatch, as in --sbatch=--time=10",
             &sbatchOptions_},
            {"--shared", "DIR", "With --on: a folder that all nodes see (default: your home)",
             &sharedFolder_},
        });
    return own;
}

bool Slurm::isWanted() const {
    if (place_.empty() && (shards_ || !sbatchOptions_.empty() || !sharedFolder_.empty())) {
        throw Error("--shards, --sbatch and --shared need --on slurm",
                    "one shard is run with --shard I/N");
    }
    if (!place_.empty() && place_ != "slurm") {
        throw Error(fmt::format("--on takes 'slurm', not '{}'", place_));
    }
    if (shards_) {
        Shard::parse(fmt::format("0/{}", *shards_));
    }
    return !place_.empty();
}

void Slurm::run(const std::vector<std::string>& arguments, std::size_t models,
                const std::function<void(const std::string&)>& take) const {
    const char* home = std::getenv("HOME");
    if (sharedFolder_.empty() && home == nullptr) {
        throw Error("HOME is not set, so --shared has to name a folder that all nodes see");
    }
    const TemporaryFolder folder(sharedFolder_.empty() ? home : sharedFolder_);
    const std::size_t shards = shards_.value_or(std::clamp<std::size_t>(models, 1, kDefaultShards));
    std::vector<std::size_t> left(shards);
    std::iota(left.begin(), left.end(), 0);
    for (bool isRetry = false; !left.empty(); isRetry = true) {
        std::vector<std::string> sbatch{"sbatch", "--job-name=retick", "--output=/dev/null"};
        sbatch.insert(sbatch.end(), sbatchOptions_.begin(), sbatchOptions_.end());
        sbatch.insert(sbatch.end(), {"--parsable", "--array=" + taskList(left)});
        JobArray job(sbatch, jobScript(arguments, shards, folder.path()));
        print(fmt::format("submitted {}{} as Slurm job {}\n",
                          counted(left.size(), isRetry ? "lost shard" : "shard"),
                          isRetry ? " again" : "", job.id()),
              stderr);
        job.wait(left.size());
        std::erase_if(left, [&](std::size_t shard) {
            const fs::path result = folder.path() / fmt::format("{}.json", shard);
            try {
                job.requireUncut(shard);
                take(result);
                return true;
            } catch (const Error& error) {
                if (isRetry) {
                    throw Error({.message = fmt::format("shard {}/{} was lost twice: {}", shard,
                                                        shards, error.diagnostic().message),
                                 .help = "the nodes must see this folder, retick itself, and the "
                                         "folder of --shared",
                                 .log = logOf(folder.path() / fmt::format("{}.log", shard))});
                }
                fs::remove(result);
                return false;
            }
        });
    }
}

}  // namespace retick
