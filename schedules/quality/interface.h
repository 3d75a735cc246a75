// What a model and its traces tell about its inputs.
#pragma once

#include <vector>

#include "schedules/quality/rig.h"

namespace retick::quality {

/// What one or more models say of their inputs.
struct Interface {
    std::vector<Port> inputs{};
    std::vector<Relation> relations{};
    /// The numbers and strings in their text, which their tests most likely look for.
    std::vector<Value> hints{};
    /// Whether it takes inputs that it does not declare.
    bool isOpen = false;
    /// How many words the inputs and outputs of one tick take.
    std::uint64_t tickWords = 0;

    /// `frame` is that of one of the subject's rigs. Ranges under `signals` apply to any simulator.
    static Interface of(const Subject& subject, const Frame& frame);
    /// Takes hints from the subject's traces, and declares the names that they give by the values
    /// that they have there.
    void learn(const Subject& subject);
};

}  // namespace retick::quality
