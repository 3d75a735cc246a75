// retick check
#include "cli/common_options.h"
#include "cli/reports/reports.h"
#include "cli/slurm.h"
#include "cli/watch.h"
#include "schedules/check/merge.h"
#include "schedules/check/runner.h"
#include "schedules/check/selection.h"

namespace retick {
namespace {

class Check : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after(slurm_.after(reports_.after({
            pathsOption(paths_),
            traceOption(trace_),
            filterOption(filters_),
            {"--rerun", "FILE", "Only what did not pass in this JSON result", &earlier_},
            jobsOption(jobs_),
            {"--fail-fast", "", "Stop at the first failure or error", &failsFast_},
            {"--repeat", "N", "Run each case N times; it passes only if all runs do", &repeat_},
            {"--watch", "", "Go on, and check a model again when one of its files is saved",
             &watches_},
            {"--shard", "I/N", "Only part I of N, counted from 0; see 'retick merge'", &shard_},
        })));
    }

    int run() override {
        if (repeat_ == 0U) {
            throw Error("--repeat takes a number from 1 on");
        }
        if (trace_ && !earlier_.empty()) {
            throw Error("--rerun picks the traces itself, so it does not go with --trace");
        }
        if (slurm_.isWanted() && !shard_.empty()) {
            throw Error("--on runs every shard, so it does not go with --shard",
                        "--shards N says how many");
        }
        if (watches_ && (slurm_.isWanted() || !shard_.empty() || !earlier_.empty())) {
            throw Error("--watch does not go with --on, --shard or --rerun");
        }
        const RunOptions run = model_.get();
        if (watches_) {
            return watchSuite([&] { return select(run); }, run, checkOptions(), reports_);
        }
        return (slurm_.isWanted() ? checkOnSlurm(run) : checkHere(run)).exitCode();
    }

private:
    Suite select(const RunOptions& run) const {
        Suite suite = findSuite(paths_, run, jobsOf(jobs_));
        if (earlier_.empty()) {
            keepMatching(suite, filters_);
        } else {
            keepUnsettled(suite, readResult(earlier_), filters_);
        }
        if (trace_) {
            keepTrace(suite, *trace_);
        }
        return suite;
    }

    CheckOptions checkOptions() const {
        return {.jobs = jobsOf(jobs_),
                .failFast = failsFast_,
                .repeat = repeat_.value_or(1),
                .isShard = !shard_.empty(),
                .waveform = reports_.waveform()};
    }

    Summary checkHere(const RunOptions& run) {
        Suite suite = select(run);
        std::optional<ShardStamp> stamp;
        if (!shard_.empty()) {
            stamp = {Shard::parse(shard_), fingerprint(suite, run, jobsOf(jobs_))};
            keepShard(suite, stamp->shard);
        }
        return checkSuite(suite, run, checkOptions(), reports_.open(stamp));
    }

    Summary checkOnSlurm(const RunOptions& run) {
        const auto start = std::chrono::steady_clock::now();
        const Suite suite = select(run);
        const std::string expected = fingerprint(suite, run);
        const std::vector<Reporter*> reporters = reports_.open();
        std::vector<StoredResult> results;
        slurm_.run(shardArguments(), suite.entries.size(), [&](const std::string& file) {
            StoredResult result = readResult(file);
            if (!result.summary.error.empty()) {
                throw Error(result.summary.error);
            }
            if (!result.shard || result.shard->suite != expected) {
                throw Error("its node sees other models or traces than there were at the start");
            }
            results.push_back(std::move(result));
        });
        return mergeResults(
            results, reporters,
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }

    /// Every option that was given, but for those of the reports and of Slurm.
    std::vector<std::string> shardArguments() {
        return commandLine("check", options(), slurm_.after(reports_.after({})));
    }

    std::vector<std::string> paths_;
    std::optional<std::uint64_t> trace_;
    std::vector<std::string> filters_;
    std::string earlier_;
    std::optional<std::uint64_t> jobs_;
    bool failsFast_ = false;
    bool watches_ = false;
    std::optional<std::uint64_t> repeat_;
    std::string shard_;
    Reports reports_;
    Slurm slurm_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kCheckCommand{"check",
                                       "Replay traces, and report the first tick that diverges",
                                       "retick check examples --junit report.xml\n"
                                       "retick check lamp.s --trace 1\n"
                                       "retick check --ext .py --exec 'python3 {model}'",
                                       makeCommand<Check>};

}  // namespace retick
