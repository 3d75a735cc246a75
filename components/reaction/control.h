// Where the threads of a program stand, and which signals are present.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "components/reaction/effects.h"

namespace retick::reaction {

/// Control between two ticks, in one spelling for each state. Empty before the first tick.
using ControlState = std::vector<std::uint32_t>;

/// What the ways to run threads share.
class Control {
public:
    Control(const Plan& plan, Effects& effects);
    virtual ~Control() = default;

    /// Runs one tick. After an exception, only `load` makes it usable again.
    void react();
    void save(ControlState& state) const;
    void load(std::span<const std::uint32_t> state);

    /// The statements at which the threads of a state rest.
    virtual std::vector<Id> restingPlaces(std::span<const std::uint32_t> state) const;

protected:
    /// Each `At` is the last tick in which that was so, which spares clearing them.
    struct SignalState {
        std::uint64_t presentAt = 0;
        std::uint64_t valuedAt = 0;
        std::uint64_t askedAt = 0;
        /// The Emit that gave it its first value of the tick, or kNone for the trace.
        Id emitter = kNone;
        /// An Emit that was last found to be still possible.
        Id possibleEmitter = kNone;
        bool isInput = false;
        bool isOutput = false;
        bool wasPresent = false;
    };

    /// Runs the threads for one tick, from the start if `isFirst`.
    virtual void runThreads(bool isFirst) = 0;
    virtual void saveThreads(ControlState& state) const = 0;
    virtual void loadThreads(std::span<const std::uint32_t> threads) = 0;
    /// What `saveThreads` wrote.
    static std::span<const std::uint32_t> threadsOf(std::span<const std::uint32_t> state) {
        return state.empty() ? state : state.subspan(1, state[0]);
    }

    /// As far as is known now.
    bool isPresent(Id signal) {
        dependOn(signal);
        return signals_[signal].presentAt == tick_;
    }
    void emit(Id statement) {
        const Node& node = plan_.nodes[statement];
        if (node.action != kNone) {
            emitValue(statement);
        }
        makePresent(node.target);
    }
    void makePresent(Id signal) {
        SignalState& state = signals_[signal];
        if (state.isOutput && state.presentAt != tick_) {
            emitted_.push_back(signal);
        }
        state.presentAt = tick_;
    }
    void perform(Id action) { effects_.perform(prepare(action)); }
    bool test(Id action) { return effects_.test(prepare(action)); }
    void initialize(const Node& node) { perform(node.action + (isPresent(node.target) ? 1 : 0)); }
    /// Gives a Scope fresh signals and variables.
    void renew(Id scope);
    /// Keeps their presence and values for the next tick.
    void rememberSignalsOf(Id scope);

    const Plan& plan_;
    Effects& effects_;
    std::vector<SignalState> signals_;
    std::uint64_t tick_ = 1;

private:
    /// A path must name each input that had a say in it.
    void dependOn(Id signal) {
        if (effects_.writesPath() && signals_[signal].isInput) {
            ask(signal);
        }
    }
    void ask(Id signal);
    void takeInputs();
    void emitValue(Id statement);
    const Action& prepare(Id action) {
        const Action& prepared = plan_.actions[action];
        if (prepared.readsPresence) {
            providePresence(prepared);
        }
        return prepared;
    }
    void providePresence(const Action& action);
    void report(Id signal);
    void remember(Id signal);

    bool hasStarted_ = false;
    std::vector<Id> emitted_;
    std::vector<Id> passedThrough_;
    std::vector<Id> withPast_;
};

/// For S, for Esterel that has sorted code, and for any Esterel.
std::unique_ptr<Control> makePrioritized(const Plan& plan, Effects& effects);
std::unique_ptr<Control> makeSorted(const Plan& plan, Effects& effects);
std::unique_ptr<Control> makeConstructive(const Plan& plan, Effects& effects);

}  // namespace retick::reaction
