// The state of an Esterel program: the active child of each active statement.
#pragma once

#include "components/reaction/control.h"

namespace retick::reaction {

/// How a statement completes in a tick: it ends, pauses, or leaves `code - 1` traps.
using Code = std::uint32_t;
inline constexpr Code kEnds = 0;
inline constexpr Code kPauses = 1;

class TreeControl : public Control {
public:
    TreeControl(const Plan& plan, Effects& effects)
        : Control(plan, effects), positions_(plan.nodes.size()) {}

    std::vector<Id> restingPlaces(std::span<const std::uint32_t> state) const final;

protected:
    /// What it says of a statement that is not active means nothing.
    struct Position {
        /// The child that is active, or kNone while none has started.
        Id child = 0;
        /// Of a branch of a Parallel and of the body of an Abort: how it has completed so far.
        Code code = kEnds;
        /// The last tick in which a saved state made it active.
        std::uint64_t loadedAt = 0;
    };

    void saveThreads(ControlState& state) const final;
    void loadThreads(std::span<const std::uint32_t> threads) override;
    /// Gives a Scope fresh signals and variables.
    void renew(Id scope);
    void rememberSignalsOf(Id scope);
    /// Runs an Emit, Assign, Initialize or Call.
    void act(Id id) {
        const Node& node = plan_.nodes[id];
        if (node.what == Do::Emit) {
            emit(id);
        } else {
            perform(node.action + (node.what == Do::Initialize && isPresent(node.target) ? 1 : 0));
        }
    }

    std::vector<Position> positions_;
    bool hasEnded_ = false;

private:
    void listRestingPlaces(Id id, ControlState& state) const;
};

}  // namespace retick::reaction
