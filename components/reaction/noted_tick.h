// The notes of a tick, and the signals and variables that they show.
#pragma once

#include <string>
#include <vector>

#include "components/explainer.h"
#include "components/reaction/effects.h"

namespace retick::reaction {

struct NotedTick {
    std::vector<Note> notes;
    /// A bit for each input signal.
    std::vector<std::uint64_t> inputs;
    /// Where the threads rested before it, and after it.
    std::vector<Id> before;
    std::vector<Id> after;
};

/// Which signals were present after so many notes.
std::vector<bool> presence(const Plan& plan, const NotedTick& tick, std::size_t count);
/// Of a signal that is present. It is pure if the signal has no value to show.
Value valueOfSignal(const Plan& plan, const Store& store, Id signal);
Value valueOfVariable(const Plan& plan, const Store& store, Id id);

/// These are calls of an Explainer. `store` is as the tick left it.
std::vector<std::string> namesOf(const Program& program);
std::vector<NamedValue> localsOf(const Plan& plan, const Store& store, const NotedTick& tick);

}  // namespace retick::reaction
