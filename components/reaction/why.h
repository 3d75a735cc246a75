// Tells from the notes of a tick why a signal was present or absent.
#pragma once

#include <string_view>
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

/// These are the calls of an Explainer. `store` is as the tick left it.
std::vector<std::string> namesOf(const Program& program);
std::vector<NamedValue> localsOf(const Plan& plan, const Store& store, const NotedTick& tick);
std::vector<Diagnostic> explain(const Plan& plan, const Store& store, const NotedTick& tick,
                                std::string_view name);

}  // namespace retick::reaction
