// An Esterel program as a graph of small steps, in an order that suits every tick.
//
// Most programs have no cycle from a signal's test, through control, to its emission. Then the
// steps can be ranked so that each test comes behind all that could emit its signal, and a signal
// that has not been emitted by then is absent. A tick runs only the steps that control reaches: a
// thread goes on until it must wait, and the waiting thread with the lowest rank is next.
//
// A statement has steps to resume it, and a copy of its first steps for each way to start it, so no
// step runs twice in a tick. Each copy of a Scope has its own signals when the steps are ranked.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "components/reaction/tree_control.h"

namespace retick::reaction {

/// Unless said otherwise, control goes on at `next`.
enum class Move : std::uint8_t {
    Pass,
    NoteStart,  ///< Of statement `subject`.
    NoteHolds,  ///< The test of statement `subject`, for delay `detail`.
    NoteFails,

    Act,       ///< Runs the statement `subject`.
    Emit,      ///< The same, for a signal `subject` without a value.
    Perform,   ///< Action `subject`.
    Renew,     ///< Scope `subject` starts.
    Remember,  ///< Scope `subject` pauses.
    Select,    ///< Child `detail` of statement `subject` becomes the active one.
    Revive,    ///< Branch `subject` starts.

    // These go on at `other` if the answer is no.
    IfPresent,
    IfWasPresent,
    IfData,   ///< Action `subject`.
    IfAlive,  ///< Branch `subject`.
    IfBegun,  ///< Whether the body of the Suspend `subject` has started.
    Switch,  ///< On the active child of `subject`, by the `detail` entries of the table at `other`.

    Spawn,  ///< `other` runs too.
    Arm,    ///< The step `other` will run at its rank.
    Join,   ///< Like Switch, on the completion code of the Parallel `subject`.

    // These end a thread's turn.
    Stop,    ///< `next` only says which Join must come behind it.
    Wait,    ///< `next` will run at its rank.
    End,     ///< Branch `subject` ends, and the Join `next` will run.
    Leave,   ///< A branch of the Parallel `subject` exits with code `detail`; likewise.
    Finish,  ///< The program ends.
};

struct Step {
    Move move = Move::Pass;
    Id subject = kNone;
    Id detail = 0;
    Id next = kNone;
    Id other = kNone;
};

/// The steps as they are made. Each but a Stop or a Finish has a `next` or a table.
struct StepGraph {
    std::vector<Step> steps;
    std::vector<Id> tables;
    /// Each pair is two steps that must run in that order. A signal has a Pass for this alone.
    std::vector<std::pair<Id, Id>> orders;
    Id start = kNone;
    Id resume = kNone;
    /// For each statement, the child that can rest if there is just one, and needs no Select.
    std::vector<Id> onlyChildren;
};

/// Steps without a Pass, a Wait or a Stop.
struct Listing {
    /// With a rank added, this stands in the place of a step that will run at that rank.
    static constexpr Id kAtRank = Id{1} << 31;
    /// Rank 0 is no step, and ends the thread.
    static constexpr Id kStop = kAtRank;

    std::vector<Step> steps;
    std::vector<Id> tables;
    std::vector<Id> byRank;
    Id start = kNone;
    Id resume = kNone;
};

struct SortedCode {
    /// The two do the same work in the same order, but only one takes notes.
    Listing plain;
    Listing noted;
    std::vector<Id> onlyChildren;
};

/// Nothing if the copies would make it far larger than the program.
std::optional<StepGraph> makeSteps(const Plan& plan);
/// Null if there is no such order.
std::shared_ptr<const SortedCode> sortCode(const Plan& plan);
std::unique_ptr<Control> makeSorted(const Plan& plan, Effects& effects);

}  // namespace retick::reaction
