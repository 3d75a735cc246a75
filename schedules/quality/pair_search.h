// The search for inputs on which two models with visible states differ.
#pragma once

#include "schedules/quality/duel.h"
#include "schedules/quality/state_graph.h"

namespace retick::quality {

/// Walks the states that two models can be in together, until they clash.
class PairSearch {
public:
    struct Limits {
        /// Of both models together.
        std::uint64_t ticks;
        std::size_t bytes;
        const Budget& budget;
        /// Whether a clash is what is looked for. Behind any other, the search does not go on.
        std::function<bool(Clash::Kind)> isWanted;
        std::function<void(std::size_t states)> onProgress = [](std::size_t) {};
    };

    struct Result {
        /// Ends with the clash. Empty if none was found.
        Stimulus stimulus{};
        /// Whether every pair of states was tried with each of the letters.
        bool isExhausted = false;
        /// How often a clash that was not wanted ended a path.
        std::uint64_t deadEnds = 0;
        std::size_t states = 0;
        std::uint64_t ticks = 0;
    };

    PairSearch(Duel& duel, const InputSpace& inputs, Limits limits)
        : duel_(duel), inputs_(inputs), limits_(std::move(limits)) {}

    /// Both rigs have just been reset.
    Result fromReset();
    /// For a mutant of the graph's model. It is followed only from the edges in which a trigger
    /// runs, and only until its state is the model's again.
    Result fromGraph(const StateGraph& graph, const Mutant& mutant);

private:
    /// These return false when the search is over.
    bool tryLetter(std::string_view first, std::string_view second, StateTree::Node next);
    bool expand(std::size_t mostPairs = std::numeric_limits<std::size_t>::max());
    Stimulus pathTo(const StateTree::Node& last) const;

    Duel& duel_;
    const InputSpace& inputs_;
    Limits limits_;
    const StateGraph* graph_ = nullptr;
    /// With a graph, a node without a parent has the number of an edge as its letter.
    StateTree pairs_;
    Result result_;
};

}  // namespace retick::quality
