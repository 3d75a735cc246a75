#include "schedules/quality/pair_search.h"

#include "schedules/quality/packing.h"

namespace retick::quality {
namespace {

std::string joined(const std::string& first, const std::string& second) {
    std::string pair;
    pack(pair, first);
    return pair.append(second);
}

}  // namespace

PairSearch::Result PairSearch::fromReset() {
    pairs_.add({joined(duel_.first().save().value(), duel_.second().save().value())});
    // Once the user has stopped the run, every tick is a fault.
    result_.isExhausted = expand() && !limits_.budget.isCutShort();
    return result_;
}

PairSearch::Result PairSearch::fromGraph(const StateGraph& graph, const Mutant& mutant) {
    graph_ = &graph;
    const auto leave = [&](std::size_t edge) {
        const StateTree::Node& from = graph.states()[edge / inputs_.letters().size()];
        return tryLetter(
                   from.state, from.state,
                   {{}, StateTree::kNoParent, static_cast<std::uint32_t>(edge), from.depth + 1}) &&
               expand(1);
    };
    const bool needsAll = mutant.mayErrAnywhere && graph.isComplete();
    result_.isExhausted = graph.forEdges(triggersOf(mutant), leave) && expand() &&
                          (!needsAll || (graph.forEdges({}, leave) && expand())) &&
                          !limits_.budget.isCutShort();
    return result_;
}

bool PairSearch::expand(std::size_t mostPairs) {
    for (; result_.states < pairs_.size() && mostPairs-- > 0; ++result_.states) {
        const StateTree::Node& from = pairs_[result_.states];
        std::string_view second = from.state;
        const std::string_view first = unpack(second);
        for (std::uint32_t letter = 0; letter < inputs_.letters().size(); ++letter) {
            if (!tryLetter(
                    first, second,
                    {{}, static_cast<std::uint32_t>(result_.states), letter, from.depth + 1})) {
                return false;
            }
        }
    }
    return true;
}

bool PairSearch::tryLetter(std::string_view first, std::string_view second, StateTree::Node next) {
    if (result_.ticks % 512 == 0) {
        limits_.onProgress(pairs_.size());
        if (limits_.budget.isCutShort()) {
            return false;
        }
    }
    if (result_.ticks >= limits_.ticks || pairs_.bytes() > limits_.bytes) {
        return false;
    }
    result_.ticks += 2;
    const Clash::Kind clash = duel_.step(first, second, next.depth - 1,
                                         inputs_.letters()[next.letter % inputs_.letters().size()]);
    if (clash == Clash::Kind::None) {
        const std::string own = duel_.first().save().value();
        if (const std::string other = duel_.second().save().value();
            graph_ == nullptr || own != other) {
            next.state = joined(own, other);
            pairs_.add(std::move(next));
        }
    } else if (limits_.isWanted(clash)) {
        result_.stimulus = pathTo(next);
        return false;
    } else {
        ++result_.deadEnds;
    }
    return true;
}

Stimulus PairSearch::pathTo(const StateTree::Node& last) const {
    if (last.parent == StateTree::kNoParent) {
        return graph_->pathThrough(last.letter);
    }
    const auto [rest, root] = pairs_.pathTo(last.parent, inputs_);
    Stimulus path = graph_ != nullptr ? graph_->pathThrough(pairs_[root].letter) : Stimulus();
    path.insert(path.end(), rest.begin(), rest.end());
    path.push_back(inputs_.letters()[last.letter]);
    return path;
}

}  // namespace retick::quality
