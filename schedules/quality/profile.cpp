#include "schedules/quality/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "traces/format.h"

namespace retick::quality {
namespace {

constexpr Tick kShortestStretch = 8;
/// A stretch is this many times shorter than all before it, so their number grows slowly.
constexpr Tick kStretchRatio = 16;
constexpr std::size_t kBatchBytes = std::size_t{32} << 20;
constexpr std::size_t kMostHeldBytes = std::size_t{64} << 20;

/// Copies what the replay link has brought into the frame, fitted and under the frame's names.
class Capture : public Component {
public:
    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    void reset() override {
        trace = {};
        bytes = 0;
    }
    bool isWhole() const { return bytes <= kMostHeldBytes; }
    std::optional<std::string> save() const override { return ""; }

    void advance(Rows& rows) override {
        for (const Signal& signal : frame_->signals()) {
            add(signal, Side::Input, signal.isWired ? nullptr : signal.input);
            add(signal, signal.isExtra ? Side::Extra : Side::Output,
                signal.isStated ? signal.expected : nullptr);
        }
        trace.listsWhatIsPresent = frame_->listsWhatIsPresent;
        const Tick first = trace.size();
        for (; rows.next < rows.end && isWhole(); ++rows.next) {
            trace.addTick(layout_, rows.next);
        }
        bytes += bytesOf(trace, first);
        rows.next = rows.end;
    }

    TraceBuffer trace;
    std::size_t bytes = 0;

private:
    void add(const Signal& signal, Side side, const Column* column) {
        if (column != nullptr && known_.insert(column).second) {
            layout_.fields.push_back({signal.name, side, column});
        }
    }

    Frame* frame_ = nullptr;
    Layout layout_;
    std::unordered_set<const Column*> known_;
};

Error unsteadyError(const Profile& profile, const Outcome& outcome) {
    return Error(
        {.message = fmt::format("trace {} passes, but not when it runs again: at tick {}, {}",
                                profile.number, faultTick(outcome), faultText(outcome)),
         .file = profile.file,
         .help = "the model must give the same outputs for the same inputs"});
}

Trial trialOf(const Outcome& outcome, const Rig& mutant, Tick ticksRun) {
    if (!isFault(outcome)) {
        return {.ticksRun = ticksRun};
    }
    const Fate fate = outcome.divergence    ? Fate::Killed
                      : mutant.wasEndless() ? Fate::Endless
                                            : Fate::Errs;
    return {fate, faultTick(outcome), faultText(outcome), ticksRun};
}

}  // namespace

bool PointSet::hasAny(std::span<const std::uint32_t> points) const {
    return std::any_of(points.begin(), points.end(),
                       [this](std::uint32_t point) { return has(point); });
}

void PointSet::add(const PointSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    for (std::size_t index = 0; index < other.words_.size(); ++index) {
        words_[index] |= other.words_[index];
    }
}

std::span<const std::uint32_t> triggersOf(const Mutant& mutant) {
    return mutant.triggers.empty() ? mutant.points : mutant.triggers;
}

std::size_t Profile::bytes() const {
    constexpr std::size_t kBytesOfName = 200;
    std::size_t total = sizeof(Profile) + trace.names().size() * kBytesOfName;
    for (const Stretch& stretch : stretches) {
        total += sizeof stretch + stretch.state.size() + stretch.reached.bytes();
    }
    return total;
}

Profiler::Profiler(const Subject& subject, Rig::Setup setup) {
    if (subject.instrumented) {
        setup.substitute = probe_ = subject.instrumented->startProbe();
        counts_.resize(subject.instrumented->points().size());
    }
    rig_ = std::make_unique<Rig>(subject, setup);
}

PointSet Profiler::takeReached() {
    PointSet reached(counts_.size());
    if (probe_) {
        const std::span<const std::uint64_t> counts = probe_->counts();
        for (std::uint32_t point = 0; point < counts.size(); ++point) {
            if (std::exchange(counts_[point], counts[point]) != counts[point]) {
                reached.add(point);
            }
        }
    }
    return reached;
}

PointSet Profiler::takeReached(std::span<const std::uint32_t> points) {
    PointSet reached(counts_.size());
    const std::span<const std::uint64_t> counts =
        probe_ ? probe_->counts() : std::span<const std::uint64_t>();
    for (const std::uint32_t point : points) {
        if (std::exchange(counts_[point], counts[point]) != counts[point]) {
            reached.add(point);
        }
    }
    return reached;
}

Outcome Profiler::profile(Profile& profile) {
    takeReached();
    rig_->reset();
    profile.stretches = {{0, {}, PointSet()}};
    const bool canSave = !rig_->hasEnded() && rig_->save();
    while (canSave && rig_->advance(std::max(kShortestStretch, rig_->tick() / kStretchRatio))) {
        profile.stretches.back().reached = takeReached();
        profile.stretches.push_back({rig_->tick(), rig_->save().value(), PointSet()});
    }
    Outcome outcome = rig_->finish();
    profile.stretches.back().reached = takeReached();
    profile.reached = PointSet();
    for (const Profile::Stretch& stretch : profile.stretches) {
        profile.reached.add(stretch.reached);
    }
    return outcome;
}

Trial tryMutant(Rig& mutant, std::span<const std::uint32_t> triggers, const Profile& profile) {
    Trial trial;
    if (!profile.reached.hasAny(triggers)) {
        return trial;
    }
    if (!profile.isHeld) {
        mutant.reset();
        return trialOf(mutant.finish(), mutant, 0);
    }
    mutant.load(profile.trace);
    bool isInStep = true;
    bool isHere = false;
    for (auto stretch = profile.stretches.begin(); stretch != profile.stretches.end(); ++stretch) {
        if (!stretch->reached.hasAny(triggers)) {
            isInStep = isInStep || mutant.save() == stretch->state;
            isHere = !isInStep;
            if (isInStep) {
                continue;
            }
        } else if (!std::exchange(isHere, true)) {
            stretch->first == 0 ? mutant.reset()
                                : mutant.restore(stretch->state, stretch->first, stretch->first);
        }
        isInStep = false;
        const auto next = stretch + 1;
        if (next != profile.stretches.end() && mutant.advance(next->first - stretch->first)) {
            trial.ticksRun += next->first - stretch->first;
            continue;
        }
        const Outcome outcome = mutant.finish();
        return trialOf(outcome, mutant, trial.ticksRun + mutant.tick() - stretch->first);
    }
    return trial;
}

std::unique_ptr<Rig> rigFor(const Subject& subject, const Profile& first,
                            std::shared_ptr<Component> mutant) {
    auto rig = std::make_unique<Rig>(
        subject,
        Rig::Setup{.substitute = std::move(mutant), .traceFile = first.isHeld ? "" : first.file});
    for (std::size_t passed = 0; !first.isHeld && passed <= first.number; ++passed) {
        if (!rig->nextTrace()) {
            throw noSuchTrace(first.file, first.number, passed);
        }
    }
    return rig;
}

void requirePass(Rig& unchanged, const Profile& profile, Tick ticks) {
    if (profile.isHeld) {
        unchanged.load(profile.trace);
    }
    unchanged.reset();
    const bool reachesEnd = profile.isHeld && ticks >= profile.trace.size();
    if (reachesEnd || !unchanged.advance(ticks + unchanged.frame().delay)) {
        if (const Outcome outcome = unchanged.finish(); isFault(outcome)) {
            throw unsteadyError(profile, outcome);
        }
    }
}

void profileTraces(const Subject& subject,
                   const std::function<void(const std::vector<Profile>&)>& use) {
    const Abort& abort = *subject.model->context().abort;
    for (const TraceFile& file : subject.model->entry().traceFiles) {
        const auto capture = std::make_shared<Capture>();
        Profiler profiler(subject, {.traceFile = file.path, .sink = capture});
        std::vector<Profile> batch;
        std::size_t bytes = 0;
        for (std::size_t number = 0; profiler.rig().nextTrace(); ++number) {
            Profile found{.file = file.path, .number = number};
            const Outcome outcome = profiler.profile(found);
            abort.check();
            if (isFault(outcome) && subject.model->entry().expectations().empty()) {
                throw unsteadyError(found, outcome);
            }
            if (isFault(outcome) || outcome.ticks == 0) {
                continue;
            }
            found.isHeld = capture->isWhole();
            if (!found.isHeld) {
                capture->reset();
                if (!batch.empty()) {
                    use(std::exchange(batch, {}));
                }
                use({std::move(found)});
                bytes = 0;
                continue;
            }
            found.trace = std::move(capture->trace);
            bytes += capture->bytes + found.bytes();
            batch.push_back(std::move(found));
            if (bytes > kBatchBytes) {
                use(std::exchange(batch, {}));
                bytes = 0;
            }
        }
        if (!batch.empty()) {
            use(batch);
        }
    }
}

}  // namespace retick::quality
