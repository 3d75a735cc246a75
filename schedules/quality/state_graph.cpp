#include "schedules/quality/state_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "schedules/results/failure_text.h"

namespace retick::quality {
namespace {

constexpr std::uint32_t kFaulty = std::numeric_limits<std::uint32_t>::max();
/// A counter has states without end, and no trace should be as long as the way to them.
constexpr Tick kDeepest = 50'000;
/// What the containers take for each entry, beside its content.
constexpr std::size_t kOverhead = 128;

}  // namespace

void StateTree::add(Node node) {
    if (!known_.contains(node.state)) {
        bytes_ += node.state.size() + kOverhead;
        known_.insert(nodes_.emplace_back(std::move(node)).state);
    }
}

std::pair<Stimulus, std::uint32_t> StateTree::pathTo(std::uint32_t node,
                                                     const InputSpace& inputs) const {
    Stimulus path;
    for (; nodes_[node].parent != kNoParent; node = nodes_[node].parent) {
        path.push_back(inputs.letters()[nodes_[node].letter]);
    }
    std::reverse(path.begin(), path.end());
    return {std::move(path), node};
}

std::string whyNoStates(Rig& rig, const Rules& rules) {
    for (const Signal& signal : rig.frame().signals()) {
        if (!rules.ruleFor(signal.name).skipped.empty()) {
            return "the schedule skips some ticks";
        }
    }
    if (rules.longestShift() > 0) {
        return "the schedule lets values come early or late";
    }
    return rig.hasEnded() || !rig.save() ? "retick cannot see the simulator's state" : "";
}

StateGraph::StateGraph(const Subject& subject, const InputSpace& inputs,
                       std::span<const std::uint32_t> points, std::uint64_t ticks,
                       const Budget& budget)
    : inputs_(inputs) {
    Profiler profiler(points.empty() ? Subject{subject.model, subject.implementation} : subject,
                      {.job = Rig::Job::Run});
    Rig& rig = profiler.rig();
    TraceBuffer tick;
    rig.load(tick);
    rig.reset();
    whyIncomplete_ = whyNoStates(rig, *subject.model->schedule().rules);
    if (!isComplete()) {
        return;
    }
    states_.add({rig.save().value()});
    std::map<PointSet, std::uint32_t> setNumbers;
    std::size_t setBytes = 0;
    bool metEndlessTick = false;
    for (std::uint32_t node = 0; node < states_.size(); ++node) {
        for (std::uint32_t letter = 0; letter < inputs.letters().size(); ++letter) {
            if (edges_.size() >= ticks || states_[node].depth >= kDeepest ||
                states_.bytes() + setBytes + 2 * sizeof node * edges_.size() > kMostStateBytes ||
                (edges_.size() % 256 == 0 && budget.isCutShort())) {
                whyIncomplete_ =
                    fmt::format("the search stopped at {}", counted(states_.size(), "state"));
                return;
            }
            inputs.write({&inputs.letters()[letter], 1}, tick);
            rig.restore(states_[node].state, states_[node].depth, 0);
            const bool runs = rig.advance(1);
            PointSet reached = profiler.takeReached(points);
            if (!runs) {
                metEndlessTick = metEndlessTick || rig.wasEndless();
                edges_.push_back(kFaulty);
                continue;
            }
            const auto [set, isNew] = setNumbers.try_emplace(std::move(reached), pointSets_.size());
            if (isNew) {
                pointSets_.push_back(set->first);
                setBytes += 2 * set->first.bytes() + kOverhead;
            }
            edges_.push_back(set->second);
            states_.add({rig.save().value(), node, letter, states_[node].depth + 1});
        }
    }
    // Once the user has stopped the run, every tick is a fault.
    whyIncomplete_ = budget.isCutShort() ? "the search was stopped"
                     : metEndlessTick    ? "some tick of the model does not seem to end"
                                         : inputs.whyIncomplete();
}

bool StateGraph::forEdges(std::span<const std::uint32_t> points,
                          const std::function<bool(std::size_t)>& visit) const {
    std::vector<bool> isMeant;
    isMeant.reserve(pointSets_.size());
    for (const PointSet& set : pointSets_) {
        isMeant.push_back(points.empty() || set.hasAny(points));
    }
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
        if (edges_[edge] != kFaulty && isMeant[edges_[edge]] && !visit(edge)) {
            return false;
        }
    }
    return true;
}

Stimulus StateGraph::pathThrough(std::size_t edge) const {
    const std::vector<Letter>& letters = inputs_.letters();
    Stimulus path = states_.pathTo(edge / letters.size(), inputs_).first;
    path.push_back(letters[edge % letters.size()]);
    return path;
}

std::optional<std::size_t> StateGraph::faultyEdge() const {
    const auto found = std::find(edges_.begin(), edges_.end(), kFaulty);
    return found == edges_.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - edges_.begin());
}

}  // namespace retick::quality
