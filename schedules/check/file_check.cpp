#include "schedules/check/file_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "schedules/results/failure_text.h"
#include "schedules/results/hints.h"
#include "traces/format.h"

namespace retick {
namespace {

void mentionEmptyRow(const TraceReader& reader, Fault& fault) {
    const auto* file = dynamic_cast<const FileReader*>(&reader);
    const std::uint32_t line = file != nullptr ? file->firstEmptyRow() : 0;
    if (line != 0 && line <= fault.divergence->place.line) {
        fault.hints.push_back(fmt::format(
            "the empty row in line {} is ambiguous, and counts as a tick with nothing present; "
            "with a column 'tick', empty rows are passed over",
            line));
    }
}

}  // namespace

FileCheck::FileCheck(LoadedModel& model, std::size_t implementation, const TraceFile* file,
                     const RunOptions& run, const CheckOptions& options)
    : model_(model), implementation_(implementation), file_(file), run_(run), options_(options) {}

void FileCheck::work(const Listener& listener) {
    try {
        model_.subject(implementation_);
        if (file_ != nullptr) {
            runTraces(listener);
        }
    } catch (...) {
        const std::lock_guard lock(mutex_);
        error_ = currentDiagnostic();
    }
}

std::optional<std::size_t> FileCheck::claim() {
    const std::size_t next = claims_++;
    if (file_->only.empty()) {
        return next;
    }
    return next < file_->only.size() ? std::optional(file_->only[next]) : std::nullopt;
}

void FileCheck::runTraces(const Listener& listener) {
    const Schedule& schedule = model_.schedule();
    if (!schedule.validates && schedule.assertions.empty()) {
        schedule.settings["chain"].fail(
            "the chain has no validate link, so nothing would be compared",
            R"(put {"use": "validate"} last)");
    }
    const auto replay = model_.replay(
        file_->path, schedule.validates ? Replay::Reads::Everything : Replay::Reads::InputsOnly);
    SchedulerOptions options = options_.waveform;
    options.abort = run_.abort;
    Scheduler scheduler(
        model_.chain(
            {.source = replay, .sinks = model_.validation(), .implementation = implementation_}),
        options);

    std::size_t opened = 0;
    while (const std::optional<std::size_t> trace = claim()) {
        while (opened <= *trace && replay->nextTrace()) {
            ++opened;
        }
        if (opened <= *trace) {
            const std::lock_guard lock(mutex_);
            traceCount_ = opened;
            break;
        }
        listener.onTrace();
        CaseResult result = runTrace(scheduler, *trace);
        result.traceFile = replay->file();
        if (result.fault && result.fault->divergence) {
            result.message = faultMessage(result);
            mentionEmptyRow(replay->reader(), *result.fault);
        }
        const bool goesOn = listener.goesOn(result);
        const std::lock_guard lock(mutex_);
        results_.push_back(std::move(result));
        if (!goesOn) {
            break;
        }
    }
    try {
        statesExpectations_ =
            statesExpectations_ || !schedule.validates || replay->statesExpectations();
    } catch (const Error&) {
        // A case has most likely met the same fault, and says more about it.
        const std::lock_guard lock(mutex_);
        if (std::none_of(results_.begin(), results_.end(), [](const CaseResult& result) {
                return result.verdict == Verdict::Error;
            })) {
            throw;
        }
    }
}

CaseResult FileCheck::runTrace(Scheduler& scheduler, std::size_t trace) {
    const auto start = std::chrono::steady_clock::now();
    Outcome outcome = scheduler.run();
    const bool comparesNothing = outcome.leavesValuesOpen && outcome.valuesCompared == 0;
    if (outcome.leavesValuesOpen) {
        leavesValuesOpen_ = true;
    }
    CaseResult result = fileResult();
    result.trace = trace;
    result.setOutcome(std::move(outcome));
    if (comparesNothing && result.verdict == Verdict::Pass) {
        result.setSkipped("nothing in this trace is compared");
    }
    if (result.fault) {
        mayHideSignals_ = mayHideSignals_ || scheduler.frame().hasOpenOutputs || result.ticks == 0;
        if (const std::optional<Divergence>& divergence = result.fault->divergence) {
            result.fault->hints = findHints(*divergence, result.fault->waveform, scheduler.frame());
        }
        const bool isFaultOfTrace = result.fault->error && result.fault->error->file == file_->path;
        if (result.fault->divergence || (result.fault->errorTick && !isFaultOfTrace)) {
            result.fault->debugCommand = debugCommand(trace);
        }
    }
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

CaseResult FileCheck::fileResult() const {
    CaseResult result = model_.entry().result(implementation_);
    result.traceFile = file_ != nullptr ? file_->path : "";
    return result;
}

std::string FileCheck::debugCommand(std::size_t trace) const {
    if (run_.ownSchedule) {
        return {};
    }
    const ModelEntry& entry = model_.entry();
    const auto asArgument = [](const std::string& path) {
        return path.starts_with('-') ? "./" + path : path;
    };
    std::vector<std::string> words{"retick", "debug", asArgument(entry.path), "--trace",
                                   std::to_string(trace)};
    if (entry.isPartial || entry.traceFiles.size() > 1) {
        words.insert(words.end(), {"--trace-file", asArgument(file_->path)});
    }
    if (const std::string& name = model_.schedule().implementations[implementation_].name;
        !name.empty()) {
        words.insert(words.end(), {"--implementation", name});
    }
    const std::vector<std::string> more = run_.arguments();
    words.insert(words.end(), more.begin(), more.end());
    // From outside the schedule's folder, the model's own path may not lead to it.
    if (run_.schedule.empty() && std::filesystem::path(entry.schedule->file).is_absolute()) {
        words.insert(words.end(), {"--schedule", entry.schedule->file});
    }
    return shellCommand(words);
}

/// Why the cases, whatever their verdicts, have shown nothing about the model.
std::optional<Diagnostic> FileCheck::silentPass() const {
    const auto any = [&](auto holds) {
        return std::any_of(results_.begin(), results_.end(), holds);
    };
    if (error_ || any([](const CaseResult& result) { return result.verdict == Verdict::Error; })) {
        return std::nullopt;
    }
    if (results_.empty()) {
        return file_->only.empty()
                   ? std::optional<Diagnostic>(
                         {.message = "the file holds no trace", .file = file_->path})
                   : std::nullopt;
    }
    if (!statesExpectations_ && any([](const CaseResult& result) { return result.ticks > 0; })) {
        return Diagnostic{
            .message =
                "the file expects no outputs at all, so it is a stimulus and cannot be checked",
            .file = file_->path,
            .help = "give it to 'retick record --inputs', or name it .esi"};
    }
    if (leavesValuesOpen_ &&
        !any([](const CaseResult& result) { return result.valuesCompared > 0 || result.fault; })) {
        return Diagnostic{.message =
                              "nothing is left to compare: every output is ignored, skipped, "
                              "unknown or left open",
                          .file = file_->path};
    }
    return std::nullopt;
}

std::vector<CaseResult> FileCheck::takeResults() {
    if (file_ == nullptr && !error_) {
        results_.push_back(fileResult());
        return std::move(results_);
    }
    if (std::optional<Diagnostic> reason = silentPass()) {
        results_.clear();
        error_ = std::move(reason);
    }
    std::sort(results_.begin(), results_.end(),
              [](const CaseResult& a, const CaseResult& b) { return a.trace < b.trace; });
    if (error_) {
        mayHideSignals_ = file_ != nullptr;
        results_.emplace_back(fileResult()).setError(*error_);
    } else if (results_.empty()) {
        results_.emplace_back(fileResult())
            .setSkipped(fmt::format("there is no trace {}: the file has {}", file_->only[0],
                                    counted(traceCount_, "trace")));
    }
    return std::move(results_);
}

}  // namespace retick
