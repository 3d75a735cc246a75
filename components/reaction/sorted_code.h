// The steps of an Esterel program in an order that suits every tick.
//
// Most programs have no cycle from a signal's test, through control, to its emission. Then the
// steps can be ordered so that each test comes behind all that could emit its signal, and a signal
// that has not been emitted by then is absent. A thread runs until it must wait for its turn, and
// the waiting thread with the earliest turn is next.
//
// A tick's cost follows what happens in it, since a signal that becomes present wakes cues. A
// thread at a calm place is not resumed unless its cue is awake. And in a run of tests, each of
// which leads to the next if it fails, control goes straight to the first whose cue is awake.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "components/reaction/bits.h"
#include "components/reaction/step_graph.h"

namespace retick::reaction {

/// Some of the 64 cues that share a word.
struct CueBits {
    Id word;
    std::uint64_t bits;
};

struct Listing {
    static constexpr Id kStop = 0;

    /// There is no Pass, and one Stop. A Wait has a turn as its `next`, and so has a Start or a
    /// Resume if its Join must run although no thread calls for it.
    std::vector<Step> steps;
    std::vector<Id> tables;
    Id start = kNone;
    /// The step with which a thread goes on from each place.
    std::vector<Id> resumes;
    /// The step that runs at each turn.
    std::vector<Id> turns;

    /// The threads are the first cues. A run of tests has one for each test, and one for its end,
    /// and this is where control goes from those.
    std::vector<Id> cues;
    /// A bit for each cue: the ends of runs need no signal.
    std::vector<std::uint64_t> alwaysAwake;
    std::vector<CueBits> wakes;
    std::vector<Id> firstWakes;

    std::span<const CueBits> wokenBy(Id incarnation) const {
        return {wakes.data() + firstWakes[incarnation], wakes.data() + firstWakes[incarnation + 1]};
    }
};

class SortedCode {
public:
    explicit SortedCode(const Plan& plan) : places(plan) {}

    /// Null if there is no such order.
    static std::shared_ptr<const SortedCode> of(const Plan& plan);

    /// It does the same work in the same order as `plain`, and takes notes. Made at the first call.
    const Listing& noted(const Plan& plan) const;

    const Places places;
    Listing plain;

private:
    mutable std::once_flag once_;
    mutable Listing noted_;
};

}  // namespace retick::reaction
