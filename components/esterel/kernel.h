// Builds the statements of a reaction program into which derived statements are expanded.
#pragma once

#include <vector>

#include "components/reaction/program.h"

namespace retick::esterel {

/// What it builds has no span, unless one is given.
class Kernel {
public:
    using Id = reaction::Id;
    using Do = reaction::Do;

    explicit Kernel(reaction::Program& program) : program_(program) {}

    Id add(reaction::Statement statement) { return program_.add(std::move(statement)); }
    Id simple(Do what, reaction::Span span = {}) { return add({.what = what, .span = span}); }
    Id compound(Do what, std::vector<Id> children) {
        return add({.what = what, .children = std::move(children)});
    }
    /// A single step stands for itself.
    Id sequence(std::vector<Id> steps) {
        return steps.size() == 1 ? steps.front() : compound(Do::Sequence, std::move(steps));
    }
    Id emit(Id signal, Id value = reaction::kNone, reaction::Span span = {}) {
        return add({.what = Do::Emit, .target = signal, .expression = value, .span = span});
    }
    Id assign(Id variable, Id value, reaction::Span span = {}) {
        return add({.what = Do::Assign, .target = variable, .expression = value, .span = span});
    }
    Id exit(Id trap, reaction::Span span = {}) {
        return add({.what = Do::Exit, .target = trap, .span = span});
    }
    Id test(Do what, Id condition, std::vector<Id> branches, reaction::Span span = {}) {
        return add(
            {.what = what, .expression = condition, .children = std::move(branches), .span = span});
    }
    Id abort(Id body, const reaction::Delay& delay, reaction::Span span = {}) {
        return add({.what = Do::Abort,
                    .children = {body, simple(Do::Nothing)},
                    .delays = {delay},
                    .span = span});
    }

    /// `body; halt`
    Id thenHalt(Id body) { return sequence({body, simple(Do::Halt)}); }
    /// `loop step; pause end`
    Id eachTick(Id step, reaction::Span pause = {}) {
        return compound(Do::Loop, {sequence({step, simple(Do::Pause, pause)})});
    }

    /// A trap must exist before its exits, so it is given its children later.
    Id openTrap() { return simple(Do::Trap); }
    Id closeTrap(Id trap, std::vector<Id> children) {
        program_.statements[trap].children = std::move(children);
        return trap;
    }

    /// Runs the endless `helper` for as long as `body` lives.
    Id beside(Id body, Id helper) {
        const Id trap = openTrap();
        return closeTrap(trap, {compound(Do::Parallel, {sequence({body, exit(trap)}), helper})});
    }

    /// Runs `body` so many times, and at least once if `isPositive`.
    Id repeat(Id count, Id body, bool isPositive);
    /// Suspends `body` whenever the delay's test holds, from the time at which the delay ends.
    Id suspendAfterCount(Id body, reaction::Delay delay);
    /// Adds an Abort. The body of a weak one may emit the values that its counts read.
    Id addAbort(reaction::Statement abort);
    /// Evaluates an expression for its faults and its calls.
    Id discard(Id value);

private:
    Id addVariable(std::string name, reaction::DataType type);
    Id addSignal(std::string name);
    bool readsSignal(Id expression) const;

    reaction::Program& program_;
};

}  // namespace retick::esterel
