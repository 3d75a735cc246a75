// The ticks that a program has run so far, kept so that they can be repeated without control.
//
// As in a regular expression's lazy DFA, each state of control that has been met gets a tree of the
// paths that were taken from it. A Fork asks for an input. A Leg runs the rest of a tick as
// straight code, and gives its outputs and the next state. Where a test on data turns out otherwise
// than when the leg was written, the code leaves by an exit, which leads to a tree of its own. A
// repeated tick thus costs its work on data, however many threads it has.
//
// Inputs are hard for a processor to predict, so a table of shortcuts stands before the trees, and
// mostly finds the Leg with one look-up and no branch.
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
    const ControlState& state(Id number) const { return *junctions_[number].state; }

    /// Repeats ticks from `rows.next` on and moves `state` along, up to `end` or to a tick whose
    /// path is not known. That one has its values loaded, and may have run in part.
    void repeat(Id& state, Rows& rows, Row end, Ports& ports, Store& store);
    /// The results of the tests through which that tick has run.
    std::span<const std::uint8_t> known();
    /// Adds the whole path of that tick, with its bits and the state to which it led.
    void add(const Path& path, const std::uint64_t* inputs, const std::uint64_t* outputs, Id to);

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
        /// With the number of a test added, a place in `exits_`.
        Id exits = 0;
        /// Where its bits start in `outputs_`.
        Id outputs = 0;
        Id next = kNone;
        Id junction = kNone;
    };
    struct Exit {
        Id junction = kNone;
        /// The result with which the leg goes on.
        bool holds = false;
    };
    /// The root of a tree: a state, or an exit.
    struct Junction {
        const ControlState* state = nullptr;
        /// Those of the first 64 inputs that the tree asks for.
        std::uint64_t asked = 0;
        Branch root = kMissing;
        /// Of an exit: how many tests the tick has made, and the leg that it has left.
        std::uint32_t testCount = 0;
        Id from = kNone;
        Id exits = 0;
    };
    /// From `leg.junction`, inputs whose `asked` bits are `given` lead to `leg`.
    struct alignas(64) Shortcut {
        std::uint64_t asked = 0;
        std::uint64_t given = 0;
        /// These two only pick the next shortcut, so they may be out of date.
        std::uint64_t nextAsked = 0;
        Shortcut* nextWindow = nullptr;
        /// The leg's first word of outputs.
        std::uint64_t outputs = 0;
        /// The junction again, if the leg has no code and no further outputs.
        Id plainJunction = kNone;
        Leg leg;
    };
    struct Hash {
        std::size_t operator()(const ControlState& state) const;
    };

    /// The shortcuts of a junction lie in half of the table, from a place of its own on.
    Shortcut* windowOf(Id junction);
    std::size_t windowMask() const { return shortcuts_.size() / 2 - 1; }
    Shortcut& shortcutFor(Id junction, std::uint64_t inputs);
    template <bool isNarrow>
    Row repeatPlain(Id& state, Row row, Row end, Ports& ports);
    const Leg* find(Id junction, const std::uint64_t* inputs);
    const Leg* search(Id junction, const std::uint64_t* inputs);
    Id addExit(const Leg& leg, Id test);
    Id addCode(std::span<const Instruction> code);

    std::size_t outputWords_;
    std::unordered_map<ControlState, Id, Hash> numbers_;
    std::size_t stateBytes_ = 0;
    std::vector<Junction> junctions_;
    std::vector<Fork> forks_;
    std::vector<Leg> legs_;
    std::vector<Exit> exits_;
    std::vector<Instruction> code_;
    std::unordered_multimap<std::size_t, Id> codeByHash_;
    std::vector<std::uint64_t> outputs_;

    std::vector<Shortcut> shortcuts_;
    /// How many shortcuts were overwritten since the table last grew.
    std::size_t displaced_ = 0;
    /// While all trees together ask for few inputs, those pick the shortcut in every state. The
    /// look-up then need not wait for the last one.
    std::uint64_t askedByAny_ = 0;
    bool isNarrow_ = true;

    /// The junction at which `repeat` gave up.
    Id missed_ = kNone;
    std::vector<std::uint8_t> known_;
};

}  // namespace retick::reaction
