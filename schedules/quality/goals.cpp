#include "schedules/quality/goals.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "schedules/quality/source_lines.h"

namespace retick::quality {
namespace {

std::string placeText(const Subject& subject, const std::string& file, std::uint32_t line) {
    return file == subject.model->entry().path
               ? fmt::format("line {}", line)
               : fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line);
}

void addPointGoals(const Subject& subject, const std::vector<std::uint64_t>& counts,
                   std::vector<Goal>& goals) {
    constexpr std::array kWishes = {"reach the statement", "reach the pause", "reach the emission",
                                    "make the test true", "make the test false"};
    const std::vector<CoveragePoint>& points = subject.instrumented->points();
    std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t, CoveragePoint::Kind>,
             std::vector<std::uint32_t>>
        copies;
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        if (const SourceSpan& span = points[point].span; span.length > 0) {
            copies[{span.source->file, span.offset, span.length, points[point].kind}].push_back(
                point);
        }
    }
    std::map<const SourceText*, SourceLines> files;
    for (auto& [key, same] : copies) {
        if (std::all_of(same.begin(), same.end(),
                        [&](std::uint32_t point) { return counts[point] == 0; })) {
            const auto& [kind, span] = points[same[0]];
            const SourceLines& lines =
                files.try_emplace(span.source.get(), span.source->text).first->second;
            goals.push_back({.kind = Goal::Kind::ReachPoint,
                             .text = fmt::format("{}: {}",
                                                 placeText(subject, span.source->file,
                                                           lines.placeOf(span.offset).line),
                                                 kWishes.at(static_cast<std::size_t>(kind))),
                             .points = std::move(same)});
        }
    }
}

/// For each name that has another value than in tick 0, the first such tick.
std::map<SignalKey, Tick> firstChanges(const TraceBuffer& trace) {
    std::vector<Value> first(trace.names().size());
    std::vector<Tick> steadyTicks(first.size());
    for (Tick tick = 0; tick < trace.size(); ++tick) {
        for (const TraceBuffer::Cell& cell : trace.cells(tick)) {
            if (tick == 0) {
                first[cell.name] = trace.value(cell);
            }
            // A name that tick 0 lacks is steady until it is first listed.
            Tick& steady = steadyTicks[cell.name];
            if (!first[cell.name].present()) {
                steady = steady == 0 ? tick : steady;
            } else if (steady == tick && trace.value(cell) == first[cell.name]) {
                ++steady;
            }
        }
    }
    std::map<SignalKey, Tick> changes;
    for (std::size_t index = 0; index < first.size(); ++index) {
        if (steadyTicks[index] > 0 && steadyTicks[index] < trace.size()) {
            const TraceBuffer::Name& name = trace.names()[index];
            changes.emplace(SignalKey{name.side == Side::Input, name.text}, steadyTicks[index]);
        }
    }
    return changes;
}

}  // namespace

std::vector<Goal> findGoals(const Subject& subject, const std::vector<MutantResult>& mutants,
                            const InputSpace& inputs) {
    std::vector<Goal> goals;
    for (std::size_t index = 0; index < mutants.size(); ++index) {
        const MutantResult& mutant = mutants[index];
        if (mutant.status == Status::Survived || mutant.status == Status::Error) {
            goals.push_back(
                {.kind = Goal::Kind::KillMutant,
                 .text = fmt::format("{}: {}", placeText(subject, mutant.file, mutant.place.line),
                                     mutant.change),
                 .mutant = index,
                 .level = mutant.status == Status::Error ? Fate::Errs : Fate::Survived});
        }
    }
    const auto watch = std::make_shared<SignalWatch>(*subject.model->schedule().rules);
    const std::vector<std::uint64_t> counts = countPoints(subject, watch);
    if (subject.instrumented) {
        addPointGoals(subject, counts, goals);
    }
    std::set<SignalKey> varied;
    for (const SignalUse& use : watch->uses()) {
        if (use.varies) {
            varied.emplace(use.isInput, use.name);
        }
    }
    const auto addSignal = [&](const std::string& name, bool isInput) {
        if (!varied.contains({isInput, name})) {
            goals.push_back(
                {.kind = isInput ? Goal::Kind::VaryInput : Goal::Kind::ChangeOutput,
                 .text = fmt::format(
                     fmt::runtime(isInput ? "vary the input {}" : "change the output {}"), name),
                 .signal = name});
        }
    };
    for (const Port& port : inputs.ports()) {
        addSignal(port.name, true);
    }
    // A simulator that declares no outputs shows them only when it runs.
    Rig rig(subject, {.job = Rig::Job::Run});
    if (rig.frame().hasOpenOutputs) {
        constexpr Tick kTicksToShowOutputs = 2000;
        Stimulus stimulus;
        TraceBuffer trace;
        for (Random random;
             stimulus.size() < std::min(kTicksToShowOutputs, inputs.longestStimulus());) {
            inputs.extend(stimulus, 100, random);
        }
        inputs.write(stimulus, trace);
        rig.run(trace);
    }
    for (const Signal& signal : rig.frame().signals()) {
        if (signal.observed != nullptr && !signal.isExtra && !signal.isAsserted) {
            addSignal(signal.name, false);
        }
    }
    return goals;
}

Judge::Judge(const Subject& subject, const InputSpace& inputs, const std::vector<Goal>& goals)
    : subject_(subject), inputs_(inputs), goals_(goals) {}

Outcome Judge::record(Stimulus& stimulus, Profile& profile) {
    if (!profiler_) {
        profiler_.emplace(subject_, Rig::Setup{.job = Rig::Job::Record});
    }
    std::optional<Outcome> first;
    while (true) {
        inputs_.write(stimulus, given_);
        profiler_->rig().load(given_);
        const Outcome outcome = profiler_->profile(profile);
        subject_.model->context().abort->check();
        spent_ += subject_.costOf(outcome.ticks);
        first = first ? first : outcome;
        if (!isFault(outcome) || stimulus.empty()) {
            profile.trace = profiler_->rig().recorded();
            // The goals of the signals come last.
            if (!goals_.empty() && !goals_.back().signal.empty()) {
                profile.firstChanges = firstChanges(profile.trace);
            }
            return *first;
        }
        stimulus.resize(std::min<Tick>(faultTick(outcome), stimulus.size() - 1));
    }
}

Rig& Judge::rigOf(std::size_t mutant) {
    constexpr std::size_t kCostOfStart = 50;
    // Each rig has a copy of the program, or a process.
    const std::size_t most = subject_.costOf(0) > kCostOfStart
                                 ? 16
                                 : 16 + 200'000 / (subject_.instrumented->points().size() + 50);
    if (!rigs_.contains(mutant)) {
        if (rigs_.size() >= most) {
            rigs_.erase(std::prev(rigs_.end()));
        }
        spent_ += kCostOfStart;
        rigs_[mutant] = std::make_unique<Rig>(
            subject_, Rig::Setup{.substitute = subject_.instrumented->startMutant(mutant)});
    }
    return *rigs_[mutant];
}

Hit Judge::test(std::size_t index, const Profile& profile) {
    const Goal& goal = goals_[index];
    if (goal.kind == Goal::Kind::KillMutant) {
        const std::span<const std::uint32_t> triggers =
            triggersOf(subject_.instrumented->mutants()[goal.mutant]);
        if (profile.trace.size() > 0 && profile.reached.hasAny(triggers)) {
            const Trial trial = tryMutant(rigOf(goal.mutant), triggers, profile);
            subject_.model->context().abort->check();
            spent_ += subject_.costOf(trial.ticksRun);
            return {index, trial.fate, trial.tick + 1};
        }
    } else if (goal.kind == Goal::Kind::ReachPoint) {
        for (auto stretch = profile.stretches.begin();
             stretch != profile.stretches.end() && profile.trace.size() > 0; ++stretch) {
            if (stretch->reached.hasAny(goal.points)) {
                return {index, Fate::Killed,
                        stretch + 1 == profile.stretches.end() ? profile.trace.size()
                                                               : stretch[1].first};
            }
        }
    } else if (const auto change =
                   profile.firstChanges.find({goal.kind == Goal::Kind::VaryInput, goal.signal});
               change != profile.firstChanges.end() && change->second < profile.trace.size()) {
        return {index, Fate::Killed, change->second + 1};
    }
    return {index, Fate::Survived, 0};
}

std::optional<Tick> Judge::keeps(const Stimulus& stimulus, std::vector<Hit>& hits) {
    Stimulus runnable = stimulus;
    record(runnable, scratch_);
    std::vector<Hit> found;
    Tick enough = 0;
    for (auto wanted = hits.begin(); wanted != hits.end(); ++wanted) {
        const Hit hit = test(wanted->goal, scratch_);
        // An endless tick hides whatever later traces would show, so it is no step up from an
        // error.
        if (hit.level != wanted->level && hit.level != Fate::Killed) {
            std::rotate(hits.begin(), wanted, wanted + 1);
            return std::nullopt;
        }
        enough = std::max(enough, hit.ticks);
        found.push_back({hit.goal, wanted->level, hit.ticks});
    }
    hits = std::move(found);
    return enough;
}

}  // namespace retick::quality
