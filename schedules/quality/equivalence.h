// Searches a model's states for what the traces miss, or shows that no trace can find it.
#pragma once

#include <vector>

#include "schedules/quality/mutate.h"
#include "schedules/quality/state_graph.h"

namespace retick::quality {

struct Quarry {
    std::size_t mutant;
    /// Whether it is already known to end in an error, so that only a wrong output is news.
    bool errs = false;
    /// Inputs that show it, if some were found.
    Stimulus stimulus{};
    /// Whether it is proved that there are none.
    bool isBeyondReach = false;
};

/// Spends about `ticks` on all of them, and tells how many it took. The graph must have noted their
/// triggers.
std::uint64_t pursue(const Subject& subject, const InputSpace& inputs, const StateGraph& graph,
                     std::vector<Quarry>& quarries, std::uint64_t ticks, const Budget& budget,
                     const Effort& effort);

/// Each trigger of these mutants, once.
std::vector<std::uint32_t> triggersOf(const Subject& subject, const std::vector<Quarry>& quarries);

/// Marks each survivor that no inputs can tell from the model.
void markEquivalents(const Subject& subject, std::vector<MutantResult>& results,
                     const SearchOptions& options, const Effort& effort);

}  // namespace retick::quality
