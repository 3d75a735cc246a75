// The ticks that a program has run so far, kept so that they can be repeated without control.
//
// As in a regular expression's lazy DFA, each state of control that has been met gets a tree of the
// paths that were taken from it. A Fork asks for an input. A Leg runs code and then tests its
// result, or ends the tick with its outputs and the next state. A repeated tick thus costs its
// inputs and its work on data, however many threads it has.
//
// Inputs are hard for a processor to predict, so a table of shortcuts stands before the trees, and
// mostly finds the next Leg with one look-up and no branch.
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
    static constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
    static constexpr std::uint32_t kSpread = 0x2545f491;

    struct Fork {
        Id input;
        Branch next[2] = {kMissing, kMissing};
    };
    struct Leg {
        /// Where its instructions start, or kNone.
        Id code = kNone;
        Register test = kNone;
        /// The Junction for each result of the test. Without a test, the first is the next state.
        Id next[2] = {kNone, kNone};
        /// Where its bits start in `outputs_`.
        Id outputs = kNone;
    };
    /// The root of a tree: a state, or one result of a test.
    struct Junction {
        const ControlState* state = nullptr;
        /// Those of the first 64 inputs that the tree asks for.
        std::uint64_t asked = 0;
        Branch root = kMissing;
    };
    /// From `junction`, inputs whose `asked` bits are `given` lead to `leg`.
    struct alignas(64) Shortcut {
        std::uint64_t asked = 0;
        std::uint64_t given = 0;
        /// `asked` of the next state when it was last looked at. It only picks the next shortcut.
        std::uint64_t nextAsked = 0;
        /// The leg's first word of outputs.
        std::uint64_t outputs = 0;
        Id junction = kNone;
        /// Whether the leg has no code, no test, and no further outputs.
        bool isPlain = false;
        Leg leg;
    };
    struct Hash {
        std::size_t operator()(const ControlState& state) const;
    };

    Shortcut& shortcutFor(Id junction, std::uint64_t given) {
        return shortcuts_[((given * kMixer >> 40) + junction * kSpread) & (shortcuts_.size() - 1)];
    }
    Row repeatPlain(Id& state, Row row, Row end, Ports& ports);
    const Leg* find(Id junction, const std::uint64_t* inputs);
    const Leg* search(Id junction, const std::uint64_t* inputs);
    Id addJunction(const ControlState* state);
    Id addCode(std::span<const Instruction> code);

    std::size_t outputWords_;
    std::unordered_map<ControlState, Id, Hash> numbers_;
    std::size_t stateBytes_ = 0;
    std::vector<Junction> junctions_;
    std::vector<Fork> forks_;
    std::vector<Leg> legs_;
    std::vector<Instruction> code_;
    std::unordered_multimap<std::size_t, Id> codeByHash_;
    std::vector<std::uint64_t> outputs_;
    std::vector<Shortcut> shortcuts_;
    /// How many shortcuts were overwritten since the table last grew.
    std::size_t displaced_ = 0;
    std::vector<std::uint8_t> known_;
    std::size_t knownCount_ = 0;
};

}  // namespace retick::reaction
