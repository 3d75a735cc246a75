// A job is one trace file on one implementation. Large files start first, and idle threads join a
// file that has many traces. A model's cases are held back until all of them are there, since
// `expect` judges them together, and until those of the models before it have been told.
#include "schedules/check/runner.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>
#include <unordered_set>
#include <utility>

#include "schedules/check/expectations.h"
#include "schedules/check/file_check.h"
#include "schedules/check/repetition.h"
#include "schedules/results/ending.h"
#include "schedules/suite/threads.h"

namespace retick {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kLargeFile = 256 << 10;
/// Each thread that joins a file reads it again, so that pays only for a long one.
constexpr auto kLongJob = std::chrono::milliseconds(20);
constexpr std::size_t kMostThreadsOnFile = 16;

struct Job {
    std::size_t entry;
    std::size_t implementation;
    const TraceFile* file;
    std::unique_ptr<FileCheck> check{};
    std::size_t workers = 0;
    std::vector<CaseResult> results{};

    std::uint64_t bytes() const { return file != nullptr ? file->bytes : 0; }
};

struct EntryState {
    std::size_t firstJob = 0;
    std::size_t endJob = 0;
    std::size_t jobsLeft = 0;
    std::unique_ptr<LoadedModel> model{};
    bool isDone = false;
    /// Whether the run was stopped before all of its cases had run.
    bool isCut = false;
};

class Runner {
public:
    Runner(const Suite& suite, const RunOptions& run, const CheckOptions& options,
           const std::vector<Reporter*>& reporters)
        : suite_(suite),
          run_(run),
          options_(options),
          reporters_(reporters),
          states_(suite.entries.size()),
          threadLimit_(threadsFor(options.jobs)) {}

    Summary run() {
        const auto start = Clock::now();
        plan();
        spdlog::debug("{} jobs for up to {} threads", jobs_.size(), threadLimit_);
        {
            std::unique_lock lock(mutex_);
            tellDone();
            addThreads(order_.size());
            work(lock);
        }
        for (std::thread& thread : threads_) {
            thread.join();
        }
        if (fault_) {
            std::rethrow_exception(fault_);
        }
        judgeSettings();
        summary_.untraced = suite_.untraced.size();
        summary_.unowned = suite_.unowned.size();
        summary_.error = run_.abort->requested() ? "interrupted" : "";
        if (!options_.isShard) {
            summary_.requireVerdict();
        }
        summary_.seconds = std::chrono::duration<double>(Clock::now() - start).count();
        tellEnd(reporters_, summary_);
        return summary_;
    }

private:
    void plan() {
        for (std::size_t index = 0; index < states_.size(); ++index) {
            const ModelEntry& entry = suite_.entries[index];
            EntryState& state = states_[index];
            state.firstJob = jobs_.size();
            for (const std::size_t implementation :
                 entry.problem ? std::vector<std::size_t>() : entry.implementations(run_)) {
                for (const TraceFile& file : entry.traceFiles) {
                    jobs_.push_back({index, implementation, &file});
                }
                if (entry.traceFiles.empty()) {
                    jobs_.push_back({index, implementation, nullptr});
                }
            }
            state.endJob = jobs_.size();
            state.jobsLeft = state.endJob - state.firstJob;
            state.isDone = state.jobsLeft == 0;
        }
        for (Job& job : jobs_) {
            order_.push_back(&job);
        }
        if (threadLimit_ > 1) {
            const auto small =
                std::stable_partition(order_.begin(), order_.end(),
                                      [](const Job* job) { return job->bytes() >= kLargeFile; });
            std::stable_sort(order_.begin(), small,
                             [](const Job* a, const Job* b) { return a->bytes() > b->bytes(); });
        }
    }

    void addThreads(std::size_t wanted) {
        try {
            while (threads_.size() + 1 < std::min(wanted, threadLimit_)) {
                threads_.emplace_back([this] {
                    std::unique_lock lock(mutex_);
                    work(lock);
                });
            }
        } catch (const std::system_error& error) {
            spdlog::debug("going on with {} threads: {}", threads_.size() + 1, error.what());
        }
    }

    void work(std::unique_lock<std::mutex>& lock) {
        while (true) {
            wake_.wait(lock, [&] {
                return nextJob_ < order_.size() || !invitations_.empty() ||
                       jobsDone_ == jobs_.size();
            });
            if (jobsDone_ == jobs_.size()) {
                return;
            }
            Job& job = nextJob_ < order_.size() ? *order_[nextJob_++] : takeInvitation();
            EntryState& state = states_[job.entry];
            if (!state.model) {
                state.model = std::make_unique<LoadedModel>(suite_.entries[job.entry], run_);
            }
            const bool isNew = job.workers++ == 0;
            lock.unlock();
            isNew ? start(job) : checkFile(job, false);
            lock.lock();
            std::erase(invitations_, &job);
            state.isCut = state.isCut || isStopping();
            if (--job.workers == 0) {
                finish(job, lock);
            }
        }
    }

    Job& takeInvitation() {
        Job* job = invitations_.front();
        invitations_.pop_front();
        return *job;
    }

    bool isStopping() const { return stops_ || run_.abort->requested(); }

    void start(Job& job) {
        const ModelEntry& entry = suite_.entries[job.entry];
        std::string reason = !isStopping()             ? ""
                             : run_.abort->requested() ? kNotRunInterrupted
                                                       : kNotRunFailFast;
        for (const Expectation* expected : expectationsOf(entry, job.implementation)) {
            if (expected->verdict == Verdict::Skip) {
                reason = expected->message.empty() ? "the schedule skips it" : expected->message;
            }
        }
        if (!reason.empty()) {
            CaseResult& result = job.results.emplace_back(entry.result(job.implementation));
            result.traceFile = job.file != nullptr ? job.file->path : "";
            result.setSkipped(reason);
            return;
        }
        spdlog::debug("checking {} on {}", entry.path,
                      job.file != nullptr ? job.file->path : "no trace");
        for (std::size_t round = 1; round < options_.repeat && !isStopping(); ++round) {
            FileCheck earlier(*states_[job.entry].model, job.implementation, job.file, run_,
                              options_);
            earlier.work({[&](const CaseResult&) { return !isStopping(); }});
            keepWorse(job.results, earlier.takeResults());
        }
        job.check = std::make_unique<FileCheck>(*states_[job.entry].model, job.implementation,
                                                job.file, run_, options_);
        checkFile(job, true);
    }

    void checkFile(Job& job, bool mayInvite) {
        const auto began = Clock::now();
        bool hasRunTrace = false;
        const auto goesOn = [&](const CaseResult& result) {
            if (options_.failFast && result.isBad() &&
                suite_.entries[job.entry].expectations().empty()) {
                stops_ = true;
            }
            hasRunTrace = true;
            return !isStopping();
        };
        job.check->work({goesOn, [&] {
                             if (mayInvite && hasRunTrace && threadLimit_ > 1 &&
                                 Clock::now() - began > kLongJob) {
                                 mayInvite = false;
                                 invite(job);
                             }
                         }});
    }

    void invite(Job& job) {
        const std::lock_guard lock(mutex_);
        invitations_.insert(invitations_.end(), std::min(threadLimit_, kMostThreadsOnFile) - 1,
                            &job);
        addThreads(kMostThreadsOnFile);
        wake_.notify_all();
    }

    void finish(Job& job, std::unique_lock<std::mutex>& lock) {
        EntryState& state = states_[job.entry];
        if (job.check) {
            keepWorse(job.results, job.check->takeResults());
        }
        if (!job.check || !job.check->hasShownInterface()) {
            notShown_.insert(suite_.entries[job.entry].schedule.get());
        }
        job.check.reset();
        if (--state.jobsLeft == 0) {
            lock.unlock();
            state.model.reset();
            judge(job.entry);
            lock.lock();
            state.isDone = true;
        }
        if (++jobsDone_ == jobs_.size()) {
            wake_.notify_all();
        }
        tellDone();
    }

    /// Gathers the results of each implementation in its first job.
    void judge(std::size_t index) {
        const ModelEntry& entry = suite_.entries[index];
        const EntryState& state = states_[index];
        for (std::size_t first = state.firstJob, next = first; first < state.endJob; first = next) {
            std::vector<CaseResult>& results = jobs_[first].results;
            for (++next;
                 next < state.endJob && jobs_[next].implementation == jobs_[first].implementation;
                 ++next) {
                for (CaseResult& result : std::exchange(jobs_[next].results, {})) {
                    // A model that does not load says so once.
                    if (result.trace || result.verdict != Verdict::Error ||
                        results.back().message != result.message) {
                        results.push_back(std::move(result));
                    }
                }
            }
            for (CaseResult& result : results) {
                if (result.verdict == Verdict::Error && state.isCut && run_.abort->requested() &&
                    result.fault->error->message.ends_with("interrupted")) {
                    result.setSkipped(kNotRunInterrupted);
                }
            }
            applyExpectations(expectationsOf(entry, jobs_[first].implementation), results,
                              entry.isPartial || state.isCut);
            if (options_.failFast &&
                std::any_of(results.begin(), results.end(), std::mem_fn(&CaseResult::isBad))) {
                stops_ = true;
            }
        }
    }

    void tell(const CaseResult& result) {
        summary_.add(result);
        for (Reporter* reporter : reporters_) {
            reporter->onCase(result);
        }
    }

    void tellDone() {
        try {
            for (; !fault_ && told_ < states_.size() && states_[told_].isDone; ++told_) {
                if (const ModelEntry& entry = suite_.entries[told_]; entry.problem) {
                    notShown_.insert(entry.schedule.get());
                    stops_ = stops_ || options_.failFast;
                    tell(*entry.problem);
                }
                for (std::size_t job = states_[told_].firstJob; job < states_[told_].endJob;
                     ++job) {
                    for (const CaseResult& result : std::exchange(jobs_[job].results, {})) {
                        tell(result);
                    }
                }
            }
            for (Reporter* reporter : reporters_) {
                reporter->onProgress(jobsDone_, jobs_.size());
            }
        } catch (...) {
            fault_ = std::current_exception();
            stops_ = true;
        }
    }

    void judgeSettings() {
        for (const auto& schedule : suite_.wholeSchedules) {
            if (!isStopping() && !notShown_.contains(schedule.get())) {
                summary_.unused.push_back({schedule->file, schedule->rules->unused()});
            }
        }
        if (!options_.isShard) {
            for (const CaseResult& result :
                 unusedSettingErrors(std::exchange(summary_.unused, {}))) {
                tell(result);
            }
        }
    }

    const Suite& suite_;
    const RunOptions& run_;
    const CheckOptions& options_;
    const std::vector<Reporter*>& reporters_;
    std::vector<EntryState> states_;
    std::vector<Job> jobs_;
    std::vector<Job*> order_;
    std::size_t threadLimit_;
    std::atomic<bool> stops_{false};

    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<std::thread> threads_;
    std::deque<Job*> invitations_;
    std::size_t nextJob_ = 0;
    std::size_t jobsDone_ = 0;
    std::size_t told_ = 0;
    /// Schedules with a model that may have signals which the run has not seen.
    std::unordered_set<const Schedule*> notShown_;
    Summary summary_;
    std::exception_ptr fault_;
};

}  // namespace

Summary checkSuite(const Suite& suite, const RunOptions& run, const CheckOptions& options,
                   const std::vector<Reporter*>& reporters) {
    return Runner(suite, run, options, reporters).run();
}

}  // namespace retick
