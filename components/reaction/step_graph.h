// An Esterel program as a graph of small steps.
//
// A statement has steps to resume it, and a copy of its first steps for each way to start it, so no
// step runs twice in a tick. Each copy of a Scope has its own incarnations of its signals. Those
// that are resumed have the signals' own numbers.
#pragma once

#include <optional>
#include <vector>

#include "components/reaction/places.h"

namespace retick::reaction {

/// Unless said otherwise, control goes on at `next`.
enum class Move : std::uint8_t {
    Pass,
    NoteStart,  ///< Of statement `subject`.
    NoteHolds,  ///< The test of statement `subject`, for delay `detail`.
    NoteFails,

    Emit,        ///< Signal `subject` without a value, in its incarnation `detail`.
    EmitValue,   ///< The same by the statement `subject`.
    Initialize,  ///< Runs the statement `subject`.
    Perform,     ///< Action `subject`.
    Renew,       ///< Scope `subject` starts.
    Remember,    ///< Scope `subject` pauses.
    Rest,        ///< Thread `subject` is at place `detail`, unless it goes further in this tick.
    Leave,       ///< A thread of the Parallel `subject` exits with code `detail`.
    Join,  ///< Goes on by that Parallel's completion code, in the table of `detail` at `other`.

    // These go on at `other` if the answer is no.
    IfPresent,  ///< Signal `subject`, in its incarnation `detail`.
    IfAny,      ///< Only in sorted code: an IfPresent in a run of them, with the cue `detail`.
    IfWasPresent,
    IfData,    ///< Action `subject`.
    IfBefore,  ///< Whether thread `subject` rests before place `detail`.

    // These let another thread run. The first two stand for `detail` threads from number `subject`
    // on, whose first steps are in the table at `other`; the Join `next` comes behind them.
    Start,
    Resume,
    Wait,  ///< `next` will run when all that must come before it has.
    Stop,  ///< `next` only says which Join must come behind it.
};

/// It is small, since a large program's tick spends much time on fetching steps.
struct alignas(16) Step {
    static constexpr std::size_t kMostSubjects = std::size_t{1} << 24;

    Move move : 8 = Move::Pass;
    Id subject : 24 = 0;
    Id detail = 0;
    Id next = kNone;
    Id other = kNone;

    bool hasTable() const {
        return move == Move::Join || move == Move::Start || move == Move::Resume;
    }
};

struct StepGraph {
    /// A delay of a thread tests an incarnation.
    struct Listener {
        Id incarnation;
        Id thread;
    };

    std::vector<Step> steps;
    std::vector<Id> tables;
    /// Each pair is two steps that must run in that order. An incarnation has a Pass for this.
    std::vector<std::pair<Id, Id>> orders;
    std::vector<Listener> listeners;
    Id incarnations = 0;
    Id start = kNone;
    /// The step that resumes each thread, or kNone if it cannot rest.
    std::vector<Id> resumes;
};

/// Without notes it gives up, and gives nothing, if the copies would be far larger than the
/// program. The notes do not change the order of the other steps.
std::optional<StepGraph> makeSteps(const Plan& plan, const Places& places, bool withNotes);

}  // namespace retick::reaction
