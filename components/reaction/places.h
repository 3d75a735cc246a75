// The threads of an Esterel program, and the places at which they can rest between two ticks.
//
// A thread is the root or a branch of a Parallel. It rests at a Pause, a Halt, a Parallel, or a
// Suspend whose body has not begun. A place is calm if the thread does nothing there for as long as
// the signals of the delays around it are absent, as in a plain `await`.
#pragma once

#include <vector>

#include "components/reaction/plan.h"

namespace retick::reaction {

struct Places {
    /// Where a thread is that has ended.
    static constexpr Id kEnded = 0;
    static constexpr Id kRootThread = 0;

    struct Place {
        Id statement;
        bool isCalm;
    };
    /// A statement's thread, and those of its places that lie in the statement.
    struct Extent {
        Id thread = kRootThread;
        Id first = 0;
        Id end = 0;

        bool canRest() const { return first != end; }
    };

    explicit Places(const Plan& plan);

    /// Those of one thread stand together, in the order of the source.
    std::vector<Place> all;
    /// The outermost statement of each thread. Those of one Parallel stand together, last first.
    std::vector<Id> threads;
    std::vector<Extent> extents;
};

}  // namespace retick::reaction
