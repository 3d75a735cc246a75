#include "schedules/quality/mutate.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "schedules/quality/equivalence.h"
#include "schedules/quality/source_lines.h"

namespace retick::quality {
namespace {

/// Generated code may be one long line, of which each mutant must not keep a copy.
void showChange(MutantResult& result, const SourceText& source, const SourceLines& lines) {
    constexpr std::size_t kContext = 120;
    const std::string_view line = lines.line(result.place.line);
    const std::size_t start = std::min<std::size_t>(result.place.column - 1, line.size());
    const std::size_t from = start - std::min(start, kContext);
    const std::string head = (from > 0 ? "..." : "") + std::string(line.substr(from, start - from));
    const auto firstLine = [&](std::string_view text) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        return end > 2 * kContext ? std::string(text.substr(0, 2 * kContext)) + "..."
                                  : std::string(text.substr(0, end));
    };
    const std::string_view text = source.text;
    result.before = head + firstLine(text.substr(result.offset, 3 * kContext));
    result.after =
        head + firstLine(result.replacement.substr(0, 3 * kContext)
                             .append(text.substr(result.offset + result.length, 3 * kContext)));
}

/// The unchanged model must pass as far as the mutants ran.
void confirmKills(const Subject& subject, const std::vector<Profile>& profiles,
                  const std::vector<MutantResult>& results) {
    std::map<std::pair<std::string_view, std::size_t>, Tick> used;
    for (const MutantResult& result : results) {
        Tick& ticks = used[{result.traceFile, result.trace}];
        ticks = std::max(ticks, result.tick + 1);
    }
    std::unique_ptr<Rig> unchanged;
    for (const Profile& profile : profiles) {
        if (const auto ticks = used.find({profile.file, profile.number}); ticks != used.end()) {
            if (!unchanged) {
                unchanged = rigFor(subject, profile);
            }
            requirePass(*unchanged, profile, ticks->second);
        }
    }
}

/// Null for an invalid mutant, whose result then says so.
std::shared_ptr<Component> startMutant(const Subject& subject, std::size_t index,
                                       MutantResult& result) {
    try {
        return subject.instrumented->startMutant(index);
    } catch (const Error& error) {
        subject.model->context().abort->check();
        result.status = Status::Invalid;
        result.message = error.diagnostic().message;
        return nullptr;
    }
}

void mutateModel(const Subject& subject, const MutateOptions& options, const Effort& effort,
                 std::size_t& number, Mutation& mutation) {
    std::vector<MutantResult> results = describeMutants(subject);
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < results.size(); ++index) {
        results[index].number = number++;
        if (results[index].number % options.shard.count == options.shard.index) {
            chosen.push_back(index);
        }
    }
    testMutants(subject, chosen, results, effort);
    if (options.proves) {
        markEquivalents(subject, results, options.search, effort);
    }
    for (const std::size_t index : chosen) {
        mutation.mutants.push_back(std::move(results[index]));
    }
}

}  // namespace

std::vector<MutantResult> describeMutants(const Subject& subject) {
    std::vector<MutantResult> results;
    if (!subject.instrumented) {
        return results;
    }
    std::map<const SourceText*, SourceLines> files;
    for (const Mutant& mutant : subject.instrumented->mutants()) {
        const SourceText& source = *mutant.span.source;
        const SourceLines& lines = files.try_emplace(&source, source.text).first->second;
        results.push_back({results.size(), subject.model->entry().path,
                           subject.implementationName(), source.file,
                           lines.placeOf(mutant.span.offset), mutant.span.offset,
                           mutant.span.length, mutant.replacement, mutant.change});
        showChange(results.back(), source, lines);
    }
    return results;
}

Status statusOf(Fate fate) {
    constexpr std::array kStatuses = {Status::Survived, Status::Error, Status::Endless,
                                      Status::Killed, Status::Invalid};
    return kStatuses.at(static_cast<std::size_t>(fate));
}

void testMutants(const Subject& subject, const std::vector<std::size_t>& chosen,
                 std::vector<MutantResult>& results, const Effort& effort) {
    const Abort& abort = *subject.model->context().abort;
    std::vector<Fate> fates(results.size(), Fate::Survived);
    std::vector<std::size_t> open = chosen;
    bool hasRun = false;
    const auto test = [&](std::size_t index, const std::vector<Profile>& profiles) {
        abort.check();
        const Mutant& mutant = subject.instrumented->mutants()[index];
        MutantResult& result = results[index];
        bool canDiffer = false;
        for (const Profile& profile : profiles) {
            result.isReached = result.isReached || profile.reached.hasAny(mutant.points);
            canDiffer = canDiffer || profile.reached.hasAny(triggersOf(mutant));
        }
        // The first round also tells the invalid ones apart.
        if (!canDiffer && hasRun) {
            return;
        }
        const std::shared_ptr<Component> component = startMutant(subject, index, result);
        if (!component) {
            fates[index] = Fate::Invalid;
            result.isReached = false;
        }
        if (!component || !canDiffer) {
            return;
        }
        const std::unique_ptr<Rig> rig = rigFor(subject, profiles[0], component);
        for (auto profile = profiles.begin(); profile != profiles.end() && !isFinal(fates[index]);
             ++profile) {
            Trial trial = tryMutant(*rig, triggersOf(mutant), *profile);
            abort.check();
            if (trial.fate > fates[index]) {
                fates[index] = trial.fate;
                result.status = statusOf(trial.fate);
                result.isReached = true;
                result.traceFile = profile->file;
                result.trace = profile->number;
                result.tick = trial.tick;
                result.message = std::move(trial.message);
            }
        }
    };

    const auto testAll = [&](const std::vector<Profile>& profiles) {
        const auto describe = [&](std::size_t done) {
            return fmt::format("{}: {} of {} mutants", subject.name(), done, open.size());
        };
        effort.forEach(
            open.size(), [&](std::size_t position) { test(open[position], profiles); }, describe);
        confirmKills(subject, profiles, results);
        std::erase_if(open, [&](std::size_t index) { return isFinal(fates[index]); });
        hasRun = true;
    };
    try {
        profileTraces(subject, testAll);
        // The invalid ones are told apart even if there is no trace.
        if (!hasRun) {
            testAll({});
        }
    } catch (const Error&) {
        if (abort.requested()) {
            return;
        }
        throw;
    }
    for (const std::size_t index : open) {
        results[index].status = statusOf(fates[index]);
    }
}

std::size_t Mutation::count(Status status) const {
    return std::count_if(mutants.begin(), mutants.end(),
                         [status](const MutantResult& mutant) { return mutant.status == status; });
}

std::optional<double> Mutation::score() const {
    const auto killed = static_cast<double>(count(Status::Killed));
    const double judged = killed + static_cast<double>(count(Status::Survived));
    // A run that was stopped has found killed mutants, but none that survives all traces.
    return judged > 0 && count(Status::Untested) == 0 ? std::optional(100 * killed / judged)
                                                      : std::nullopt;
}

void Mutation::requireScore() {
    if (error.empty() && mutants.empty()) {
        error = "there is no mutant to run";
    } else if (error.empty() && minScore && !score()) {
        error = "no mutant was killed or survived, so there is no score";
    }
}

bool Mutation::missesMinScore() const {
    return (!shard || shard->shard.count == 1) && minScore && score().value_or(0) < *minScore;
}

Mutation mutate(const Baseline& baseline, const RunOptions& run, const MutateOptions& options,
                const Effort& effort) {
    Mutation mutation;
    std::size_t number = 0;
    for (const Baseline::Target& target : baseline.targets) {
        if (!target.isClean || run.abort->requested()) {
            continue;
        }
        try {
            LoadedModel model(*target.entry, run);
            const Subject subject = Subject::instrument(model, target.implementation);
            if (subject.instrumented) {
                mutateModel(subject, options, effort, number, mutation);
            } else {
                mutation.closedModels.push_back(subject.name());
            }
        } catch (const Error& error) {
            if (!run.abort->requested()) {
                mutation.faults.push_back(error.diagnostic());
            }
        }
    }
    if (run.abort->requested()) {
        mutation.error = "interrupted";
    } else if (!baseline.badCases.empty()) {
        mutation.error = "a model must pass unchanged before it is mutated";
    } else if (!mutation.faults.empty()) {
        mutation.error = "some models could not be mutated";
    } else {
        mutation.error = baseline.summary.error;
    }
    return mutation;
}

}  // namespace retick::quality
