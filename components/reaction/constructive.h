// Esterel's discipline: a test waits until its signal is emitted, or no longer can be.
//
// This runs the programs that have no sorted code, as their signals depend on each other in a
// cycle. A tick alternates between two walks over the active part of the program. One runs what
// must run, until every thread has completed or is blocked (constructive.cpp). The other goes on
// from the blocked places without doing anything, and marks the signals that can still be emitted
// (potentials.cpp). All others are then absent, and their values final.
//
// A statement can run several times in a tick, but each run ends before the next one starts, so
// one record for each statement and each signal is enough. Only a Scope that the second walk enters
// in advance needs signals of its own.
#pragma once

#include <set>
#include <utility>

#include "components/reaction/control.h"

namespace retick::reaction {

class Constructive final : public Control {
public:
    Constructive(const Plan& plan, Effects& effects);

private:
    static constexpr Code kBlocked = kNone;
    /// A bit for each Code.
    using Codes = std::uint64_t;

    enum class Entry : std::uint8_t {
        Start,
        Resume,   ///< Where it paused in the last tick.
        Proceed,  ///< Where it was blocked in this tick.
    };
    enum class Truth : std::uint8_t { False, True, Unknown };

    /// What it says of a statement that is not active means nothing.
    struct Position {
        /// The child that is active, or kNone while none has started.
        Id child = 0;
        /// Of a branch of a Parallel and of the body of an Abort: how it has completed so far.
        Code code = kEnds;
        /// The last tick in which a saved state made it active.
        std::uint64_t loadedAt = 0;
    };

    struct Progress {
        /// Of an Abort or a Suspend: how many of its counts are set and how many delays have been
        /// passed over in this tick, and whether the next one has ended.
        std::uint32_t counted = 0;
        std::uint32_t passed = 0;
        bool hasFired = false;
        /// Whether it started in this tick. For a Loop, whether its body did.
        bool isFresh = false;
        /// Of an Abort or a Suspend: whether its body has been entered in this tick.
        bool hasEntered = false;
    };

    /// A signal that keeps a statement from going on.
    struct Wait {
        Id signal;
        Id statement;
        bool isForValue;
    };

    void runThreads(bool isFirst) override;
    void saveThreads(ControlState& state) const override;
    void loadThreads(std::span<const std::uint32_t> threads) override;
    void listRestingPlaces(Id id, ControlState& state) const;

    // What must run.
    template <Entry entry>
    Code run(Id id);
    template <Entry entry>
    Code runSequence(Id id, const Node& node);
    template <Entry entry>
    Code runBranch(Id id, const Node& node);
    template <Entry entry>
    Code runParallel(const Node& node);
    template <Entry entry>
    Code runLoop(Id id, const Node& node);
    template <Entry entry>
    Code runScope(Id id, const Node& node);
    template <Entry entry>
    Code runTrap(Id id, const Node& node);
    template <Entry entry>
    Code runAbort(Id id, const Node& node);
    template <Entry entry>
    Code runSuspend(Id id, const Node& node);
    Code runAction(Id id, const Node& node);
    bool loadCounts(const Node& node, Progress& progress);
    bool testDelays(Id id, const Node& node, Progress& progress);
    Truth decide(Id condition);
    bool isReady(Id action) const;

    /// What is known without running any code.
    Truth foresee(Id condition) {
        const Condition& test = plan_.conditions[condition];
        return test.form == Condition::Form::Present ? statusOf(test.left) : foreseeCompound(test);
    }
    Truth foreseeCompound(const Condition& test);
    Truth statusOf(Id signal) {
        return isPresent(signal) ? Truth::True : isOpen(signal) ? Truth::Unknown : Truth::False;
    }
    bool isOpen(Id signal) const { return possibleAt_[signal] >= horizon_; }

    // What can run.
    std::size_t findPotentials();
    template <Entry entry>
    Codes can(Id id);
    template <Entry entry>
    Codes canSequence(Id id, const Node& node);
    template <Entry entry>
    Codes canBranch(Id id, const Node& node);
    template <Entry entry>
    Codes canParallel(const Node& node);
    template <Entry entry>
    Codes canTrap(Id id, const Node& node);
    template <Entry entry>
    Codes canAbort(Id id, const Node& node);
    template <Entry entry>
    Codes canSuspend(Id id, const Node& node);
    template <Entry entry>
    Codes canStart(Id id);
    Codes canStartScope(Id id, const Node& node);

    [[noreturn]] void failCausality();
    void listWaits(Id id, std::vector<Wait>& waits);
    void listWaitsOfTest(Id statement, Id condition, std::vector<Wait>& waits);
    void listWaitsOfAction(Id statement, Id action, std::vector<Wait>& waits) const;

    std::vector<Position> positions_;
    bool hasEnded_ = false;
    std::vector<Progress> progress_;
    /// Grows with each step that is not blocked.
    std::uint64_t steps_ = 0;

    /// The number of the last walk in which each signal could be emitted. A signal is open if that
    /// is not before `horizon_`.
    std::vector<std::uint64_t> possibleAt_;
    std::uint64_t walk_ = 1;
    std::uint64_t horizon_ = 1;
    std::size_t possibleCount_ = 0;

    /// The statement at which the walk left what has really started. With a signal, it names one
    /// incarnation that may come.
    Id origin_ = kNone;
    /// Such incarnations that cannot be emitted. They are looked for only when nothing else helps.
    std::set<std::pair<Id, Id>> absentAhead_;
    bool looksAhead_ = false;
    std::vector<std::pair<SignalState, std::uint64_t>> shadowed_;
};

}  // namespace retick::reaction
