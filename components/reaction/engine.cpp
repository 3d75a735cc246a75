#include "components/reaction/engine.h"

#include "components/reaction/snapshot.h"

namespace retick::reaction {
namespace {

/// So many new paths may be written down before the cache must show some use.
constexpr Tick kFirstTrial = 512;
/// A tick that is too long to be written down counts as so many.
constexpr Tick kLongTickWeight = 64;

std::unique_ptr<Control> makeControl(const Plan& plan, Effects& effects) {
    if (plan.program.discipline == Discipline::Prioritized) {
        return makePrioritized(plan, effects);
    }
    return plan.sorted ? makeSorted(plan, effects) : makeConstructive(plan, effects);
}

}  // namespace

Engine::Engine(std::shared_ptr<const Plan> plan, std::unique_ptr<Host> host,
               const std::vector<Watch>& watches, Patience patience, CacheLimits limits)
    : plan_(std::move(plan)),
      store_(*plan_, std::move(host)),
      ports_(*plan_, store_),
      effects_(*plan_, store_, patience),
      control_(makeControl(*plan_, effects_)),
      limits_(limits),
      ticksToCache_(limits.firstTick) {
    if (!watches.empty()) {
        counters_ = effects_.count(watches);
    }
}

void Engine::reset() {
    store_.reset();
    goTo({});
}

void Engine::advance(Rows& rows) {
    lastTick_.reset();
    while (rows.next < rows.end) {
        const Row end = ports_.open(rows.next, rows.end);
        try {
            runBatch(rows, end);
        } catch (...) {
            ports_.close(rows.next);
            throw;
        }
        ports_.close(end);
    }
}

void Engine::runBatch(Rows& rows, Row end) {
    const Row plainEnd = takesNotes_ && end == rows.end ? end - 1 : end;
    while (rows.next < plainEnd) {
        effects_.patience().checkAbort();
        if (cache_) {
            runCached(rows, plainEnd);
        } else if (ticksToCache_ > 0) {
            runByControl(rows.next, nullptr);
            ++rows.next;
            --ticksToCache_;
        } else {
            control_->save(scratch_);
            state_ = stateOfControl_ = cache_.emplace(ports_.outputWords()).intern(scratch_);
            repeated_ = learned_ = 0;
        }
    }
    if (rows.next < end) {
        runNoted(rows.next);
        ++rows.next;
    }
}

void Engine::runCached(Rows& rows, Row end) {
    const Row first = rows.next;
    cache_->repeat(state_, rows, end, ports_, store_);
    repeated_ += rows.next - first;
    if (rows.next < end) {
        learn(rows.next);
        ++rows.next;
        const bool isInVain = learned_ > (kFirstTrial << 2 * wasted_) && repeated_ < learned_ / 8;
        if (isInVain || cache_->bytes() > limits_.bytes) {
            dropCache();
        }
    }
}

/// Finishes the tick at which the cache gave up, and adds its path.
void Engine::learn(Row row) {
    awakenControl();
    stateOfControl_ = kNone;
    effects_.begin(row, ports_.inputs(row), ports_.outputs(row), cache_->known(), true, nullptr);
    control_->react();
    ports_.storeVariables(row);
    control_->save(scratch_);
    stateOfControl_ = cache_->intern(scratch_);
    if (const Path* path = effects_.path()) {
        cache_->add(*path, ports_.inputs(row), ports_.outputs(row), stateOfControl_);
    }
    state_ = stateOfControl_;
    learned_ += effects_.path() != nullptr ? 1 : kLongTickWeight;
}

/// A program that hardly repeats itself is run by control, for longer each time.
void Engine::dropCache() {
    awakenControl();
    cache_.reset();
    wasted_ = repeated_ >= learned_ ? 0 : std::min(wasted_ + 1, 16U);
    const bool wasHardlyHit = repeated_ < learned_ / 64;
    ticksToCache_ = wasted_ == 0 ? 0 : learned_ << (wasted_ + (wasHardlyHit ? 9 : 5));
}

void Engine::runByControl(Row row, std::vector<Note>* notes) {
    ports_.loadValues(row);
    effects_.begin(row, ports_.inputs(row), ports_.outputs(row), {}, false, notes);
    control_->react();
    ports_.storeVariables(row);
}

void Engine::runNoted(Row row) {
    NotedTick tick;
    tick.inputs.assign(ports_.inputs(row), ports_.inputs(row) + ports_.inputWords());
    tick.before = control_->restingPlaces(controlState());
    awakenControl();
    stateOfControl_ = kNone;
    runByControl(row, &tick.notes);
    control_->save(scratch_);
    tick.after = control_->restingPlaces(scratch_);
    goTo(scratch_);
    lastTick_ = std::move(tick);
}

void Engine::goTo(const ControlState& state) {
    lastTick_.reset();
    if (!cache_) {
        control_->load(state);
        return;
    }
    state_ = cache_->intern(state);
    if (cache_->bytes() > limits_.bytes) {
        dropCache();
    }
}

/// Brings control to the state that the cache has reached.
void Engine::awakenControl() {
    if (cache_ && std::exchange(stateOfControl_, state_) != state_) {
        control_->load(cache_->state(state_));
    }
}

ControlState Engine::controlState() const {
    if (cache_) {
        return cache_->state(state_);
    }
    ControlState state;
    control_->save(state);
    return state;
}

std::optional<std::string> Engine::save() const {
    // Host code may have a state of its own.
    if (store_.host() != nullptr) {
        return std::nullopt;
    }
    return writeSnapshot(*plan_, *control_, controlState(), store_);
}

void Engine::restore(std::string_view state) {
    goTo(readSnapshot(*plan_, *control_, state, store_));
}

std::span<const std::uint64_t> Engine::counts() {
    counts_.resize(counters_.size());
    for (std::size_t index = 0; index < counters_.size(); ++index) {
        counts_[index] = store_.counters[counters_[index]];
    }
    return counts_;
}

std::vector<std::string> Engine::names() const {
    return namesOf(plan_->program);
}

std::vector<NamedValue> Engine::locals() const {
    return lastTick_ ? localsOf(*plan_, store_, *lastTick_) : std::vector<NamedValue>();
}

std::vector<Diagnostic> Engine::why(std::string_view name) const {
    if (!lastTick_) {
        throw Error("no tick has just been completed", "step first");
    }
    return explain(*plan_, store_, *lastTick_, name);
}

}  // namespace retick::reaction
