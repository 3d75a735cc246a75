// The states that a model can reach, found breadth first.
#pragma once

#include <deque>
#include <limits>
#include <string>
#include <unordered_set>
#include <vector>

#include "schedules/quality/effort.h"
#include "schedules/quality/input_space.h"
#include "schedules/quality/profile.h"

namespace retick::quality {

/// What all states of one search may take.
inline constexpr std::size_t kMostStateBytes = std::size_t{128} << 20;

/// States in the order in which they were found, each with the tick that first led to it.
class StateTree {
public:
    static constexpr std::uint32_t kNoParent = std::numeric_limits<std::uint32_t>::max();

    struct Node {
        std::string state;
        std::uint32_t parent = kNoParent;
        std::uint32_t letter = 0;
        Tick depth = 0;
    };

    StateTree() = default;
    StateTree(const StateTree&) = delete;
    StateTree& operator=(const StateTree&) = delete;

    /// Unless its state is there already.
    void add(Node node);
    std::size_t size() const { return nodes_.size(); }
    const Node& operator[](std::size_t node) const { return nodes_[node]; }
    std::size_t bytes() const { return bytes_; }
    /// The letters from a node without a parent on, and that node.
    std::pair<Stimulus, std::uint32_t> pathTo(std::uint32_t node, const InputSpace& inputs) const;

private:
    std::deque<Node> nodes_;
    std::unordered_set<std::string_view> known_;
    std::size_t bytes_ = 0;
};

/// Why equal states would not mean equal futures in this rig, which is reset. Empty if they do.
std::string whyNoStates(Rig& rig, const Rules& rules);

/// An edge is one state with one letter. Edges are numbered state by state.
class StateGraph {
public:
    /// Goes on for at most `ticks`, and notes for each edge which of `points` run in it.
    StateGraph(const Subject& subject, const InputSpace& inputs,
               std::span<const std::uint32_t> points, std::uint64_t ticks, const Budget& budget);

    /// Whether it holds every state, and has tried every letter in each.
    bool isComplete() const { return whyIncomplete_.empty(); }
    const std::string& whyIncomplete() const { return whyIncomplete_; }
    const StateTree& states() const { return states_; }
    std::size_t edgeCount() const { return edges_.size(); }
    /// In order, the edges in which one of these points runs, or all if none is given. The model
    /// runs them without a fault.
    /// Stops when `visit` returns false, and then returns false.
    bool forEdges(std::span<const std::uint32_t> points,
                  const std::function<bool(std::size_t)>& visit) const;
    /// From reset through the edge.
    Stimulus pathThrough(std::size_t edge) const;
    /// The first edge at which the model itself errs or breaks an assertion.
    std::optional<std::size_t> faultyEdge() const;

private:
    const InputSpace& inputs_;
    StateTree states_;
    std::vector<PointSet> pointSets_;
    /// For each edge, an index into `pointSets_`.
    std::vector<std::uint32_t> edges_;
    std::string whyIncomplete_;
};

}  // namespace retick::quality
