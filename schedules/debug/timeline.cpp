#include "schedules/debug/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "components/explainer.h"
#include "components/gdb_target.h"
#include "core/waveform.h"
#include "traces/trace_file.h"

namespace retick {
namespace {

constexpr Tick kFirstSpacing = 256;
constexpr std::size_t kMostSnapshots = 4096;
constexpr std::size_t kMostSnapshotBytes = std::size_t{64} << 20;
constexpr Tick kForEver = std::numeric_limits<Tick>::max();

std::size_t bytesOf(const Snapshot& snapshot) {
    std::size_t bytes = 0;
    for (const std::string& link : snapshot.links) {
        bytes += link.size();
    }
    for (const Value& cell : snapshot.cells) {
        bytes += sizeof(Value) + cell.bytes().size();
    }
    return bytes;
}

bool validates(const LoadedModel& model, const std::string& traceFile) {
    return model.schedule().validates && traceExtension(traceFile) != ".esi";
}

std::shared_ptr<Replay> replayOf(const LoadedModel& model, const std::string& traceFile) {
    if (traceFile.empty()) {
        return nullptr;
    }
    return model.replay(traceFile, validates(model, traceFile) ? Replay::Reads::Everything
                                                               : Replay::Reads::InputsOnly);
}

std::shared_ptr<Inspector> inspectorOf(const LoadedModel& model, const std::string& traceFile,
                                       const Tape& tape) {
    return std::make_shared<Inspector>(
        tape, validates(model, traceFile) ? model.validation().at(0) : nullptr,
        model.schedule().rules);
}

}  // namespace

Timeline::Timeline(LoadedModel& model, std::size_t implementation, const std::string& traceFile)
    : abort_(*model.context().abort),
      replay_(replayOf(model, traceFile)),
      tape_(std::make_shared<Tape>(replay_)),
      inspector_(inspectorOf(model, traceFile, *tape_)),
      scheduler_(
          model.chain({.source = tape_, .sinks = {inspector_}, .implementation = implementation}),
          {.ticksBefore = kTicksShown, .ticksAfter = 0, .abort = &abort_}),
      subject_(1 + model.schedule().implementations[implementation].subject) {
    if (auto* native = dynamic_cast<GdbTarget*>(subject().component.get())) {
        native->keepInputs();
    }
    for (const Link& link : chain()) {
        if (auto* explainer = dynamic_cast<Explainer*>(link.component.get())) {
            explainer->takeNotes();
        }
    }
}

bool Timeline::openTrace(std::size_t skipped) {
    for (std::size_t passed = 0; passed <= skipped; ++passed, ++tracesSeen_) {
        if (!replay_->nextTrace()) {
            return false;
        }
    }
    tape_->load(abort_);
    forgetFrom(0);
    isStale_ = true;
    position_ = 0;
    divergence_.reset();
    return true;
}

void Timeline::restart() {
    scheduler_.reset();
    isStale_ = false;
    if (spacing_ == 0 && !scheduler_.hasEnded()) {
        spacing_ = kFirstSpacing;
        canSnapshot_ = scheduler_.save().has_value();
        if (!canSnapshot_) {
            inspector_->watchForChanges();
        }
    }
}

/// Puts the scheduler before the position, by enough ticks to show them, unless it is there.
void Timeline::startNear(Tick position) {
    const auto later = std::partition_point(
        snapshots_.begin(), snapshots_.end(),
        [&](const Snapshot& snapshot) { return snapshot.tick + kTicksShown < position; });
    const Snapshot* nearest = later == snapshots_.begin() ? nullptr : &*std::prev(later);
    const bool canGoOn =
        !isStale_ && !scheduler_.hasEnded() && scheduler_.tick() < std::max<Tick>(position, 1);
    if (nearest != nullptr && (!canGoOn || nearest->tick > scheduler_.tick())) {
        scheduler_.restore(*nearest);
        isStale_ = false;
    } else if (!canGoOn) {
        restart();
    }
}

void Timeline::keepSnapshot() {
    if (!snapshots_.empty() && snapshots_.back().tick >= scheduler_.tick()) {
        return;
    }
    std::optional<Snapshot> snapshot = scheduler_.save();
    if (!snapshot) {
        return;
    }
    snapshotBytes_ += bytesOf(*snapshot);
    snapshots_.push_back(std::move(*snapshot));
    while (snapshots_.size() > kMostSnapshots || snapshotBytes_ > kMostSnapshotBytes) {
        spacing_ *= 2;
        std::erase_if(snapshots_, [&](const Snapshot& each) {
            const bool isDropped = each.tick % spacing_ != 0;
            snapshotBytes_ -= isDropped ? bytesOf(each) : 0;
            return isDropped;
        });
    }
}

/// Runs at most `count` ticks. The frame then has their first divergence.
void Timeline::runChunk(Tick count) {
    frame().outcome.divergence.reset();
    scheduler_.advance(canSnapshot_ ? std::min(count, spacing_ - scheduler_.tick() % spacing_)
                                    : count);
    if (canSnapshot_ && !scheduler_.hasEnded() && scheduler_.tick() % spacing_ == 0) {
        keepSnapshot();
    }
}

void Timeline::seek(Tick position) {
    tape_->setEnding(false);
    startNear(position);
    while (!scheduler_.hasEnded() && scheduler_.tick() < position) {
        // The last tick runs alone, so that no earlier divergence hides its own.
        const Tick left = position - scheduler_.tick();
        inspector_->setValidating(left == 1);
        runChunk(std::max<Tick>(left - 1, 1));
    }
    position_ = scheduler_.tick();
    divergence_ = scheduler_.hasEnded() ? std::nullopt : frame().outcome.divergence;
    noteStop();
}

bool Timeline::settle() {
    const Tick position = position_;
    if (isStale_ || scheduler_.hasEnded() || scheduler_.tick() != position) {
        const std::optional<Divergence> known = divergence_;
        seek(position);
        // Under a rule of lead or lag, only later ticks tell that this one diverges.
        if (frame().delay > 0 && known && position_ == position) {
            divergence_ = known;
        }
    }
    return !scheduler_.hasEnded();
}

void Timeline::runOn(const std::function<bool()>& stopsHere, bool isEndless) {
    if (!settle()) {
        return;
    }
    const Tick firstNew = divergence_ ? divergence_->tick + 1 : 0;
    divergence_.reset();
    error_.reset();
    tape_->setEnding(!isEndless);
    inspector_->setValidating(true);
    while (!scheduler_.hasEnded()) {
        const bool mayRepeat = scheduler_.tick() < firstNew + frame().delay;
        runChunk(stopsHere || mayRepeat ? 1 : kForEver);
        position_ = scheduler_.tick();
        const Outcome& outcome = frame().outcome;
        if (outcome.divergence && outcome.divergence->tick >= firstNew &&
            outcome.divergence->tick < position_) {
            divergence_ = outcome.divergence;
            position_ = divergence_->tick + 1;
            break;
        }
        if (stopsHere && !scheduler_.hasEnded() && stopsHere()) {
            break;
        }
    }
    noteStop();
}

/// Takes over what the scheduler has run into, and holds it against the earlier runs.
void Timeline::noteStop() {
    const Outcome& outcome = frame().outcome;
    const bool hasFailed = outcome.error && !abort_.requested();
    error_ = hasFailed && !divergence_ ? outcome.error : std::nullopt;
    isErrorInTick_ = error_ && outcome.errorTick;

    std::optional<std::string> change = inspector_->takeChange();
    if (!change && hasFailed && scheduler_.tick() < reached_) {
        change = fmt::format("tick {} ran before, and now fails", scheduler_.tick());
    } else if (!change && failed_ && scheduler_.tick() > *failed_) {
        change = fmt::format("tick {} failed before, and now runs", *failed_);
    }
    if (change) {
        change_ = std::move(change);
        reached_ = 0;
        failed_.reset();
    }
    reached_ = std::max(reached_, scheduler_.tick());
    if (hasFailed && outcome.errorTick && scheduler_.tick() != tape_->traceLength()) {
        failed_ = outcome.errorTick;
    }
}

bool Timeline::rerunInto(std::shared_ptr<Component> recorder) {
    const Tick position = position_;
    snapshots_.clear();
    snapshotBytes_ = 0;
    isStale_ = true;
    inspector_->setRecorder(std::move(recorder));
    settle();
    inspector_->setRecorder(nullptr);
    return position_ == position && !scheduler_.hasEnded() && !change_;
}

void Timeline::forgetFrom(Tick tick) {
    for (; !snapshots_.empty() && snapshots_.back().tick > tick; snapshots_.pop_back()) {
        snapshotBytes_ -= bytesOf(snapshots_.back());
    }
    inspector_->forgetFrom(tick);
    isStale_ = isStale_ || scheduler_.tick() > tick;
    reached_ = std::min(reached_, tick);
    if (failed_ >= tick) {
        failed_.reset();
    }
}

void Timeline::setNextInputs(TickInputs inputs) {
    if (inputs != tape_->inputsAt(position_)) {
        forgetFrom(position_);
    }
    tape_->edit(position_, std::move(inputs));
}

void Timeline::dropEdits() {
    if (!tape_->edits().empty()) {
        forgetFrom(tape_->edits().begin()->first);
        tape_->dropEdits();
        seek(replay_ ? std::min(position_, tape_->traceLength()) : 0);
    }
}

Waveform Timeline::waveform(std::size_t limit) {
    // With the frame's divergence, the earlier ticks would be taken to have matched.
    frame().outcome.divergence.reset();
    Waveform waveform = captureWaveform(frame(), position_ - std::min(position_, kTicksShown + 1),
                                        position_, frame().signals().size() * 2);
    const Tick trusted = tape_->trustedEnd() - std::min(tape_->trustedEnd(), waveform.first);
    for (Wave& wave : waveform.waves) {
        for (Tick tick = trusted; tick < wave.expected.size(); ++tick) {
            wave.expected[tick] = Value::any();
            wave.differs[tick] = false;
        }
    }
    const auto others =
        std::stable_partition(waveform.waves.begin(), waveform.waves.end(), [&](const Wave& wave) {
            return !wave.isInput && divergence_ &&
                   std::ranges::find(divergence_->signals, wave.name, &Difference::name) !=
                       divergence_->signals.end();
        });
    std::stable_partition(others, waveform.waves.end(), [](const Wave& wave) {
        return std::ranges::count(wave.differs, true) > 0;
    });
    waveform.waves.resize(std::min(limit, waveform.waves.size()));
    // Rows keep their order from one move to the next.
    std::map<std::string_view, std::size_t> order;
    for (const Signal& signal : frame().signals()) {
        order.emplace(signal.name, order.size());
    }
    std::ranges::stable_sort(waveform.waves, {},
                             [&](const Wave& wave) { return order.at(wave.name); });
    return waveform;
}

}  // namespace retick
