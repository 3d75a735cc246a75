// The ticks that a program has run so far, kept so that they can be repeated without control.
//
// As in a regular expression's lazy DFA, each state of control that has been met gets a tree of the
// paths that were taken from it. A Fork asks for an input. A Leg runs code and then tests its
// result, or ends the tick with its outputs and the next state. A repeated tick thus costs its
// inputs and its work on data, however many threads it has.
#pragma once

#include <string_view>
#include <unordered_map>

#include "components/reaction/control.h"
#include "components/reaction/ports.h"

namespace retick::reaction {

class PathCache {
public:
    explicit PathCache(std::size_t outputWords);

    /// The number of a state.
    Id intern(const ControlState& state);
    const ControlState& state(Id number) const { return *states_[number].words; }

    /// Repeats ticks from `rows.next` on and moves `state` along, up to `end` or to a tick whose
    /// path is not known. That one has its values loaded, and has run through the tests in `known`.
    void repeat(Id& state, Rows& rows, Row end, Ports& ports, Store& store);
    std::span<const std::uint8_t> known() const { return {known_.data(), knownCount_}; }

    /// Adds the path of a tick with these bits, from state `from` to state `to`.
    void add(Id from, const Path& path, const std::uint64_t* inputs, const std::uint64_t* outputs,
             Id to);

    std::size_t bytes() const;

private:
    /// Twice the number of a Leg, or twice that of a Fork plus 1.
    using Branch = std::uint32_t;
    static constexpr Branch kMissing = 0;

    struct Fork {
        Id input;
        Branch next[2] = {kMissing, kMissing};
    };
    struct Leg {
        /// Where its instructions start, or kNone.
        Id code = kNone;
        Register test = kNone;
        Branch next[2] = {kMissing, kMissing};
        Id state = kNone;
        /// Where its bits start in `outputs_`.
        Id outputs = kNone;
    };
    struct State {
        const ControlState* words;
        Branch root = kMissing;
    };
    struct Hash {
        std::size_t operator()(const ControlState& state) const;
    };

    Id addCode(std::span<const Instruction> code);

    std::size_t outputWords_;
    std::unordered_map<ControlState, Id, Hash> numbers_;
    std::size_t stateBytes_ = 0;
    std::vector<State> states_;
    std::vector<Fork> forks_;
    std::vector<Leg> legs_;
    std::vector<Instruction> code_;
    std::unordered_multimap<std::size_t, Id> codeByHash_;
    std::vector<std::uint64_t> outputs_;
    std::vector<std::uint8_t> known_;
    std::size_t knownCount_ = 0;
};

}  // namespace retick::reaction
