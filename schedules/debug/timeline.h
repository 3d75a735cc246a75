// Moves a chain to any tick of a run. To go back it restores a snapshot and runs forward from
// there, or from reset if a link cannot save its state.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "schedules/debug/inspector.h"
#include "schedules/debug/tape.h"
#include "schedules/suite/loaded_model.h"

namespace retick {

class Timeline {
public:
    /// So many ticks before the present one stay in the frame.
    static constexpr Tick kTicksShown = 9;

    /// `traceFile` is empty for a model with no trace. Throws Error.
    Timeline(LoadedModel& model, std::size_t implementation, const std::string& traceFile);

    /// Passes over `skipped` traces and takes in the next one. False at the end of the file.
    bool openTrace(std::size_t skipped);
    /// How many traces it has reached, and the file that holds their expectations.
    std::size_t tracesSeen() const { return tracesSeen_; }
    std::string traceFile() const { return replay_ ? replay_->file() : ""; }

    /// How many ticks have run, which is the number of the next one.
    Tick position() const { return position_; }
    /// Makes that the position, unless an error or an interrupt comes first.
    void seek(Tick position);
    /// Runs to the next divergence, an error or the tape's end, or on for ever if `isEndless`.
    /// `stopsHere` is asked behind each tick, if it is given.
    void runOn(const std::function<bool()>& stopsHere = {}, bool isEndless = false);
    /// Runs from reset to the position once more, with a record link. False if that went otherwise.
    bool rerunInto(std::shared_ptr<Component> recorder);
    /// Leaves the links as they are right behind the present tick. False if that failed.
    bool settle();

    void setNextInputs(TickInputs inputs);
    void dropEdits();

    /// What the last move ran into.
    const std::optional<Divergence>& divergence() const { return divergence_; }
    const std::optional<Diagnostic>& error() const { return error_; }
    /// Whether the error is that of the next tick, and not of the start or the end of the trace.
    bool isErrorInTick() const { return isErrorInTick_; }
    /// How a re-run has differed from the run before it, since the last call.
    std::optional<std::string> takeChange() { return std::exchange(change_, std::nullopt); }

    /// The last ticks up to the present one, for at most `limit` signals.
    Waveform waveform(std::size_t limit);
    Tape& tape() { return *tape_; }
    Frame& frame() { return scheduler_.frame(); }
    /// The link that runs the model under test, and all links.
    const Link& subject() const { return chain()[subject_]; }
    const std::vector<Link>& chain() const { return scheduler_.chain(); }

private:
    void startNear(Tick position);
    void restart();
    void runChunk(Tick count);
    void keepSnapshot();
    void forgetFrom(Tick tick);
    void noteStop();

    const Abort& abort_;
    std::shared_ptr<Replay> replay_;
    std::shared_ptr<Tape> tape_;
    std::shared_ptr<Inspector> inspector_;
    Scheduler scheduler_;
    std::size_t subject_;
    std::size_t tracesSeen_ = 0;

    /// The scheduler may be further on, as it runs ticks in blocks.
    Tick position_ = 0;
    /// Whether the scheduler is on a path that no longer exists, or on none.
    bool isStale_ = true;
    /// With today's inputs, so many ticks have run without an error, and this one has failed.
    Tick reached_ = 0;
    std::optional<Tick> failed_;

    /// At multiples of `spacing_`, which doubles whenever they would take too much memory.
    std::vector<Snapshot> snapshots_;
    std::size_t snapshotBytes_ = 0;
    Tick spacing_ = 0;
    bool canSnapshot_ = false;

    std::optional<Divergence> divergence_;
    std::optional<Diagnostic> error_;
    bool isErrorInTick_ = false;
    std::optional<std::string> change_;
};

}  // namespace retick
