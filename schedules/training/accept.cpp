// A failing trace is run to its end, and each difference becomes a correction. The corrected file
// is then run again, by every model and implementation that owns it, until nothing differs. So
// what is accepted has passed, and a value that changes from run to run is refused.
#include "schedules/training/accept.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <set>
#include <utility>

#include "schedules/suite/loaded_model.h"
#include "traces/atomic_file.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

constexpr std::size_t kSampleSize = 10;
/// With lead or lag, one correction can bring the next to light.
constexpr std::size_t kMostRounds = 32;

std::uint64_t hashOf(ByteSource source) {
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                         XXH3_freeState);
    XXH3_64bits_reset(state.get());
    do {
        XXH3_64bits_update(state.get(), source.begin(), source.window().size());
        source.consume(source.end());
    } while (source.fill());
    return XXH3_64bits_digest(state.get());
}

class BadCases : public Reporter {
public:
    void onCase(const CaseResult& result) override {
        if (result.isBad()) {
            cases.push_back(result);
        }
    }
    std::vector<CaseResult> cases;
};

/// Shows a link one tick at a time, so that it reports every divergence and not only the first of a
/// block. The simulators still run in blocks.
class EachDivergence : public Component {
public:
    EachDivergence(std::shared_ptr<Component> judge, std::function<void(Frame&)> take)
        : judge_(std::move(judge)), take_(std::move(take)) {}

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override {
        frame_ = &wiring.frame();
        judge_->connect(wiring);
    }
    void reset() override { judge_->reset(); }
    void step(Row row) override {
        Rows one{row, row + 1};
        judge_->advance(one);
        take_(*frame_);
    }
    void finish() override { judge_->finish(); }

private:
    std::shared_ptr<Component> judge_;
    std::function<void(Frame&)> take_;
    Frame* frame_ = nullptr;
};

/// Works out the change to one file.
class Trainer {
public:
    Trainer(const std::string& file, const std::vector<const ModelEntry*>& owners,
            const RunOptions& run)
        : run_(run), change_{.file = file} {
        for (const ModelEntry* owner : owners) {
            models_.emplace_back(*owner, run);
        }
    }

    /// Adds the cases that cannot be accepted to `refused`.
    FileChange train(const std::vector<CaseResult>& cases, std::vector<CaseResult>& refused) {
        for (const CaseResult& result : cases) {
            admit(result);
        }
        try {
            settle();
        } catch (const Error& error) {
            run_.abort->check();
            for (const auto& entry : std::exchange(open_, {})) {
                errors_[entry.first] = error.diagnostic();
            }
        }
        for (CaseResult result : cases) {
            if (errors_.contains(*result.trace)) {
                result.setError(errors_[*result.trace]);
            } else if (open_.contains(*result.trace)) {
                continue;
            } else if (result.fault && reasons_.contains(*result.trace)) {
                result.fault->hints.push_back("not accepted: " + reasons_[*result.trace]);
            }
            refused.push_back(std::move(result));
        }
        for (auto& entry : open_) {
            if (entry.second.values > 0) {
                change_.traces.push_back(std::move(entry.second));
            }
        }
        return std::move(change_);
    }

private:
    void admit(const CaseResult& result) {
        const std::size_t trace = *result.trace;
        if (isExpectedToFail(trace)) {
            refuse(trace, R"(the schedule's "expect" is about this trace)");
        } else if (result.verdict == Verdict::Error || !result.fault || !result.fault->divergence) {
            refuse(trace, "the trace also ends in an error");
        } else if (!reasons_.contains(trace)) {
            open_.try_emplace(trace, TraceChange{trace, result.model});
        }
    }

    bool isExpectedToFail(std::size_t trace) const {
        return std::any_of(models_.begin(), models_.end(), [&](const LoadedModel& model) {
            const auto entries = model.entry().expectations();
            return std::any_of(entries.begin(), entries.end(), [&](const Expectation* entry) {
                return entry->trace.value_or(trace) == trace;
            });
        });
    }

    void refuse(std::size_t trace, const std::string& reason) {
        reasons_.try_emplace(trace, reason);
        open_.erase(trace);
        change_.amendments.erase(trace);
        isStale_ = true;
    }

    /// Goes on until every owner has run the same content without a difference.
    void settle() {
        change_.oldHash = open_.empty() ? 0 : hashOf(ByteSource(change_.file));
        isStale_ = false;
        for (std::size_t round = 0; !open_.empty(); ++round) {
            if (round == kMostRounds) {
                throw Error(
                    {.message = "its outputs differ anew in each run", .file = change_.file});
            }
            bool isSettled = true;
            for (LoadedModel& model : models_) {
                for (const std::size_t implementation : model.entry().implementations(run_)) {
                    runTraces(model, implementation);
                    if (std::exchange(isStale_, false)) {
                        isSettled = false;
                        writeDraft();
                    }
                }
            }
            if (isSettled) {
                change_.newHash = draft_ ? hashOf(draft_->readBack()) : change_.oldHash;
                refuseUnchanged();
                return;
            }
        }
    }

    void refuseUnchanged() {
        for (const auto& [trace, change] : std::map(open_)) {
            if (change.values == 0) {
                refuse(trace, "it passed when it ran again, so the simulator is not deterministic");
            }
        }
    }

    void writeDraft() {
        draft_.emplace(change_.file);
        change_.keepsTheRest =
            amendFile(change_.file, change_.amendments, change_.reading, draft_->sink());
    }

    void runTraces(LoadedModel& model, std::size_t implementation) {
        std::vector<TraceSource> sources = model.traceSources(change_.file);
        sources.back().open = [this](TraceTarget& target, const ReadOptions& options) {
            change_.reading = {target.inputs(), target.outputs(), target.timing(), options};
            return formatOf(change_.file)
                .read(draft_ ? draft_->readBack() : ByteSource(change_.file), target, options);
        };
        fileNames_.clear();
        for (const auto& [own, framed] : sources.back().rename) {
            fileNames_[framed] = own;
        }
        const auto replay = std::make_shared<Replay>(std::move(sources), model.schedule().rules);
        std::size_t trace = 0;
        std::vector<std::shared_ptr<Component>> sinks = model.validation();
        for (std::shared_ptr<Component>& sink : sinks) {
            sink = std::make_shared<EachDivergence>(
                sink, [&](Frame& frame) { takeDivergence(trace, frame); });
        }
        Scheduler scheduler(
            model.chain({.source = replay, .sinks = sinks, .implementation = implementation}),
            {.waves = 0, .abort = run_.abort});
        for (; open_.lower_bound(trace) != open_.end(); ++trace) {
            if (!replay->nextTrace()) {
                throw noSuchTrace(change_.file, trace, trace);
            }
            if (open_.contains(trace)) {
                runTrace(scheduler, trace);
            }
        }
    }

    void runTrace(Scheduler& scheduler, std::size_t trace) {
        scheduler.reset();
        scheduler.advance(std::numeric_limits<Tick>::max());
        takeDivergence(trace, scheduler.frame());
        if (!open_.contains(trace)) {
            return;
        }
        if (const Outcome outcome = scheduler.resume(); outcome.error) {
            run_.abort->check();
            errors_[trace] = *outcome.error;
            refuse(trace, {});
        }
    }

    /// That of a refused trace stays in the frame, and so ends the run.
    void takeDivergence(std::size_t trace, Frame& frame) {
        std::optional<Divergence>& divergence = frame.outcome.divergence;
        if (divergence && open_.contains(trace)) {
            correct(trace, *divergence, frame);
            if (open_.contains(trace)) {
                divergence.reset();
            }
        }
    }

    void correct(std::size_t trace, const Divergence& divergence, const Frame& frame) {
        std::vector<Correction>& corrections = change_.amendments[trace][divergence.tick];
        std::set<std::string> corrected;
        for (const Correction& earlier : corrections) {
            corrected.insert(earlier.name);
        }
        for (const Difference& difference : divergence.signals) {
            const Signal* signal = frame.find(difference.name);
            const auto renamed = fileNames_.find(difference.name);
            const std::string& name =
                renamed == fileNames_.end() ? difference.name : renamed->second;
            if (signal == nullptr || signal->isAsserted) {
                refuse(trace,
                       fmt::format("the assertion on {} fails in tick {}", name, divergence.tick));
                return;
            }
            if (corrected.contains(name)) {
                refuse(trace, fmt::format("with its new value, {} in tick {} fails too: the "
                                          "simulator is not deterministic, or another model or "
                                          "implementation disagrees",
                                          name, divergence.tick));
                return;
            }
            corrections.push_back(
                {name, signal->isExtra ? Side::Extra : Side::Output, difference.observed});
        }
        TraceChange& change = open_.at(trace);
        change.ticks += corrected.empty() ? 1 : 0;
        change.values += divergence.signals.size();
        if (change.sample.size() < kSampleSize) {
            change.sample.push_back(divergence);
        }
        isStale_ = true;
    }

    const RunOptions& run_;
    std::deque<LoadedModel> models_;
    FileChange change_;
    /// The traces that may still be accepted, and why the others may not.
    std::map<std::size_t, TraceChange> open_;
    std::map<std::size_t, std::string> reasons_;
    std::map<std::size_t, Diagnostic> errors_;
    /// The file with the corrections so far. It never gets a name.
    std::optional<AtomicFile> draft_;
    bool isStale_ = false;
    std::map<std::string, std::string> fileNames_;
};

}  // namespace

AcceptPlan planAccept(const Suite& suite, const RunOptions& run, const CheckOptions& options) {
    AcceptPlan plan;
    BadCases bad;
    plan.summary = checkSuite(suite, run, options, {&bad});
    run.abort->check();

    std::map<std::string, std::vector<const ModelEntry*>> owners;
    for (const ModelEntry& entry : suite.entries) {
        for (const TraceFile& file : entry.traceFiles) {
            owners[file.path].push_back(&entry);
        }
    }
    std::map<std::string, std::vector<CaseResult>> byFile;
    for (CaseResult& result : bad.cases) {
        const bool isOfTrace = result.trace && owners.contains(result.traceFile);
        (isOfTrace ? byFile[result.traceFile] : plan.refused).push_back(std::move(result));
    }
    for (const auto& [file, cases] : byFile) {
        FileChange change = Trainer(file, owners[file], run).train(cases, plan.refused);
        if (!change.traces.empty()) {
            plan.changes.push_back(std::move(change));
        }
    }
    return plan;
}

void applyChange(const FileChange& change, bool overwrite) {
    requireChangeable(change.file, overwrite);
    updateFile(change.file, [&](ByteSink& out) {
        const std::uint64_t hash = hashOf(ByteSource(change.file));
        if (hash != change.oldHash && hash != change.newHash) {
            throw Error({.message = "the file has changed since it was run, so it is left alone",
                         .file = change.file,
                         .help = "run accept again"});
        }
        // Another run may just have made the same change.
        const Amendments none;
        amendFile(change.file, hash == change.oldHash ? change.amendments : none, change.reading,
                  out);
    });
}

}  // namespace retick
