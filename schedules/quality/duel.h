// Two models back to back: what the first does is recorded, and the second is checked against it.
#pragma once

#include "schedules/quality/input_space.h"

namespace retick::quality {

struct Clash {
    enum class Kind : std::uint8_t { None, Differs, FirstErrs, SecondErrs, BothErr };

    Kind kind = Kind::None;
    Tick tick = 0;
    /// Of the model that errs, or else of the second.
    Outcome outcome{};

    /// Whether the two do not behave alike.
    bool isReal() const { return kind != Kind::None && kind != Kind::BothErr; }
};

class Duel {
public:
    /// `first` records and `second` validates.
    Duel(std::unique_ptr<Rig> first, std::unique_ptr<Rig> second, const InputSpace& inputs)
        : first_(std::move(first)), second_(std::move(second)), inputs_(inputs) {}

    Rig& first() { return *first_; }
    Rig& second() { return *second_; }

    Clash run(const Stimulus& stimulus);
    /// Validate words what it expected in the second model's type. For the clash of the last `run`,
    /// this puts back what the first gave.
    void restate(Clash& clash, const std::string& firstName) const;
    /// Runs in parts, for a trace that is too long to hold. They tell whether the two still
    /// agree; only `run` tells how they do not.
    void reset();
    bool runOn(const Stimulus& part);
    bool finish();
    /// Runs one tick from two saved states.
    Clash::Kind step(std::string_view firstState, std::string_view secondState, Tick tick,
                     const Letter& letter);

    /// Over all runs and steps.
    std::uint64_t valuesCompared() const { return valuesCompared_; }

private:
    std::unique_ptr<Rig> first_;
    std::unique_ptr<Rig> second_;
    const InputSpace& inputs_;
    TraceBuffer given_;
    bool isStepping_ = false;
    std::uint64_t valuesCompared_ = 0;
};

}  // namespace retick::quality
