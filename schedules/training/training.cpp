#include "schedules/training/training.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "components/links/random_inputs.h"
#include "components/links/record.h"
#include "schedules/training/input_digests.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

class Trainer {
public:
    Trainer(LoadedModel& model, const Training& training) : model_(model), training_(training) {}

    Trained run() {
        CaseResult result = model_.entry().result(training_.implementation);
        try {
            requireChangeable(training_.traceFile, training_.edit.overwrite);
            record(result);
        } catch (...) {
            result.setError(currentDiagnostic());
        }
        return result.isBad() ? Trained{.fault = std::move(result)} : trained_;
    }

private:
    std::string inputsName() const {
        return training_.inputs == "-" ? "<stdin>" : training_.inputs;
    }

    TraceSource inputSource() const {
        const ReplayLink& link = model_.schedule().mainReplay();
        TraceSource source{inputsName(),
                           [&](TraceTarget& target, const ReadOptions& options) {
                               return openTrace(training_.inputs, target, options);
                           },
                           link.options, link.rename};
        source.options.side = Side::Unknown;
        return source;
    }

    /// For each trace of the inputs. A trace that they hold twice is known once for each recording.
    std::vector<bool> findKnown() const {
        std::multiset<InputDigest> recorded;
        for (const TraceFile& file : model_.entry().traceFiles) {
            // A recording is never made in a dump or a table, unless the user asks for that.
            if (file.bytes > 0 &&
                (file.path == training_.traceFile || traceExtension(file.path) == ".eso")) {
                const std::vector<InputDigest> digests =
                    inputDigests(model_, training_.implementation, model_.traceSources(file.path));
                recorded.insert(digests.begin(), digests.end());
            }
        }
        std::vector<bool> known;
        if (!recorded.empty()) {
            for (const InputDigest& digest :
                 inputDigests(model_, training_.implementation, {inputSource()})) {
                known.push_back(!recorded.extract(digest).empty());
            }
        }
        return known;
    }

    void record(CaseResult& result) {
        const std::vector<bool> known = training_.skipsKnown ? findKnown() : std::vector<bool>();
        const auto recorder = std::make_shared<Record>(
            [&](const Layout& layout) -> TraceWriter& {
                return edit_.emplace(training_.traceFile, layout, training_.edit).writer();
            },
            model_.schedule().rules, model_.schedule().mainReplay().rename);
        std::shared_ptr<Replay> replay;
        ChainParts parts{.sinks = {recorder}, .implementation = training_.implementation};
        if (training_.inputs.empty()) {
            parts.source = std::make_shared<RandomInputs>(training_.randomTicks, training_.seed);
            recorder->setComment(fmt::format("recorded with --random {} --seed {}",
                                             training_.randomTicks, training_.seed));
        } else {
            parts.source = replay = std::make_shared<Replay>(
                std::vector{inputSource()}, model_.schedule().rules, Replay::Reads::InputsOnly);
        }
        scheduler_.emplace(model_.chain(parts), SchedulerOptions{.abort = model_.context().abort});

        std::size_t trace = 0;
        for (; replay ? replay->nextTrace() : trace == 0; ++trace) {
            if (trace < known.size() && known[trace]) {
                ++trained_.known;
            } else if (trace == training_.trace.value_or(trace) && !recordTrace(result)) {
                result.traceFile = inputsName();
                result.trace = replay ? std::optional(trace) : std::nullopt;
                return;
            }
        }
        trained_.isUniform = trained_.ticks > 1 && !recorder->hasSeenChange();
        commit();
    }

    bool recordTrace(CaseResult& result) {
        Outcome outcome = scheduler_->run();
        if (outcome.error || outcome.divergence) {
            result.setOutcome(std::move(outcome));
            return false;
        }
        trained_.traces += outcome.ticks > 0 ? 1 : 0;
        trained_.ticks += outcome.ticks;
        return true;
    }

    void commit() {
        if (trained_.traces == 0 && trained_.known == 0) {
            throw Error({.message = training_.trace
                                        ? fmt::format("there is no trace {} with a tick to record",
                                                      *training_.trace)
                                        : "there is no tick to record",
                         .file = inputsName(),
                         .help = "each tick ends with ';'"});
        }
        if (trained_.traces > 1 && training_.edit.replace) {
            throw Error({.message = fmt::format("--replace takes one trace, but there are {} here",
                                                trained_.traces),
                         .file = inputsName(),
                         .help = "pick one with --trace N"});
        }
        model_.context().abort->check();
        if (edit_) {
            trained_.first = edit_->commit();
        }
    }

    LoadedModel& model_;
    const Training& training_;
    // The edit writes from the chain's columns, so it goes first.
    std::optional<Scheduler> scheduler_;
    std::optional<TraceEdit> edit_;
    Trained trained_;
};

}  // namespace

Trained train(LoadedModel& model, const Training& training) {
    return Trainer(model, training).run();
}

std::string recordingFile(const ModelEntry& entry, const RunOptions& options,
                          const std::string& stimulus) {
    if (!options.traceFile.empty() ||
        (!entry.schedule->pairsByName() && entry.traceFiles.size() == 1)) {
        return entry.traceFiles.at(0).path;
    }
    if (!entry.schedule->pairsByName()) {
        throw Error({.message = "the schedule names this model's trace files itself, so it is not "
                                "clear where to record",
                     .file = entry.path,
                     .help = "name the file with --trace-file"});
    }
    const auto bare = [](const fs::path& file) {
        return (file.extension() == ".zst" ? fs::path(file).replace_extension() : fs::path(file))
            .replace_extension();
    };
    const fs::path stem = bare(stimulus.empty() ? entry.path : stimulus);
    const auto existing =
        std::find_if(entry.traceFiles.begin(), entry.traceFiles.end(), [&](const TraceFile& file) {
            return traceExtension(file.path) == ".eso" && bare(file.path) == stem;
        });
    return existing != entry.traceFiles.end() ? existing->path : stem.string() + ".eso";
}

}  // namespace retick
