#include "schedules/quality/duel.h"

#include <fmt/format.h>

namespace retick::quality {
namespace {

Value outputAt(const TraceBuffer& ticks, Tick tick, const std::string& output) {
    if (tick < ticks.size()) {
        for (const TraceBuffer::Cell& cell : ticks.cells(tick)) {
            const TraceBuffer::Name& name = ticks.names()[cell.name];
            if (name.side != Side::Input && name.text == output) {
                return ticks.value(cell);
            }
        }
    }
    return {};
}

}  // namespace

void Duel::restate(Clash& clash, const std::string& firstName) const {
    if (!clash.outcome.divergence) {
        return;
    }
    const TraceBuffer& ticks = first_->recorded();
    Waveform& waveform = clash.outcome.waveform;
    for (Difference& difference : clash.outcome.divergence->signals) {
        difference.expected = outputAt(ticks, clash.tick, difference.name);
        for (Wave& wave : waveform.waves) {
            for (Tick at = 0; wave.name == difference.name && at < wave.expected.size(); ++at) {
                wave.expected[at] = outputAt(ticks, waveform.first + at, wave.name);
            }
        }
        const Signal* own = first_->frame().find(difference.name);
        if ((own == nullptr || own->observed == nullptr) && !first_->frame().hasOpenOutputs) {
            difference.detail = fmt::format("{} has no such output", firstName);
        }
    }
}

Clash Duel::run(const Stimulus& stimulus) {
    isStepping_ = false;
    inputs_.write(stimulus, given_);
    Outcome own = first_->run(given_);
    Outcome other = second_->run(first_->recorded());
    valuesCompared_ += other.valuesCompared;
    if (other.divergence || (other.error && (other.errorTick || !own.error))) {
        return {other.divergence ? Clash::Kind::Differs : Clash::Kind::SecondErrs, faultTick(other),
                std::move(other)};
    }
    if (!isFault(own)) {
        return {Clash::Kind::None, other.ticks};
    }
    // The recording ends before the fault, so the second has yet to get that tick.
    TraceBuffer longer = first_->recorded();
    const Tick tick = faultTick(own);
    if (longer.size() == tick && tick < stimulus.size()) {
        longer.addTick();
        for (const Given& given : stimulus[tick]) {
            longer.add(longer.name(inputs_.ports()[given.input].name, Side::Input), given.value);
        }
        other = second_->run(longer);
    }
    return {other.error ? Clash::Kind::BothErr : Clash::Kind::FirstErrs, tick, std::move(own)};
}

void Duel::reset() {
    isStepping_ = false;
    first_->load(given_);
    first_->reset();
    second_->load(first_->recorded());
    second_->reset();
}

bool Duel::runOn(const Stimulus& part) {
    inputs_.write(part, given_);
    first_->load(given_);
    first_->forgetRecorded();
    second_->load(first_->recorded());
    return first_->advance(part.size()) && second_->advance(part.size());
}

bool Duel::finish() {
    const bool firstPasses = !isFault(first_->finish());
    const Outcome other = second_->finish();
    valuesCompared_ += other.valuesCompared;
    return firstPasses && !isFault(other);
}

Clash::Kind Duel::step(std::string_view firstState, std::string_view secondState, Tick tick,
                       const Letter& letter) {
    if (!std::exchange(isStepping_, true)) {
        first_->load(given_);
        second_->load(first_->recorded());
    }
    inputs_.write({&letter, 1}, given_);
    first_->restore(firstState, tick, 0);
    const bool firstRuns = first_->advance(1);
    if (!firstRuns) {
        isStepping_ = false;
        second_->load(given_);
    }
    second_->restore(secondState, tick, 0);
    second_->advance(1);
    const Outcome& outcome = second_->frame().outcome;
    if (!firstRuns) {
        return outcome.error ? Clash::Kind::BothErr : Clash::Kind::FirstErrs;
    }
    valuesCompared_ += outcome.valuesCompared;
    return outcome.error        ? Clash::Kind::SecondErrs
           : outcome.divergence ? Clash::Kind::Differs
                                : Clash::Kind::None;
}

}  // namespace retick::quality
