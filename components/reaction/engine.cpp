#include "components/reaction/engine.h"

#include "components/reaction/snapshot.h"

namespace retick::reaction {

Engine::Engine(std::shared_ptr<const Plan> plan, std::unique_ptr<Host> host,
               const std::vector<Watch>& watches)
    : plan_(std::move(plan)),
      store_(*plan_, std::move(host)),
      ports_(*plan_, store_),
      effects_(*plan_, store_),
      control_(plan_->program.discipline == Discipline::Prioritized
                   ? makePrioritized(*plan_, effects_)
                   : makeConstructive(*plan_, effects_)) {
    if (!watches.empty()) {
        counters_ = effects_.count(watches);
    }
}

void Engine::reset() {
    store_.reset();
    control_->load({});
    if (store_.host() != nullptr) {
        store_.host()->reset();
    }
}

void Engine::advance(Rows& rows) {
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
    for (; rows.next < end; ++rows.next) {
        const Row row = rows.next;
        ports_.loadValues(row);
        effects_.begin(row, ports_.inputs(row), ports_.outputs(row), {}, false, nullptr);
        control_->react();
        ports_.storeVariables(row);
    }
}

void Engine::stop() noexcept {
    if (store_.host() != nullptr) {
        store_.host()->stop();
    }
}

std::optional<std::string> Engine::save() const {
    // Host code may have a state of its own.
    if (store_.host() != nullptr) {
        return std::nullopt;
    }
    ControlState state;
    control_->save(state);
    return writeSnapshot(*plan_, *control_, state, store_);
}

void Engine::restore(std::string_view state) {
    control_->load(readSnapshot(*plan_, *control_, state, store_));
}

std::string Engine::log() {
    return store_.host() != nullptr ? store_.host()->log() : std::string();
}

std::span<const std::uint64_t> Engine::counts() {
    counts_.resize(counters_.size());
    for (std::size_t index = 0; index < counters_.size(); ++index) {
        counts_[index] = store_.counters[counters_[index]];
    }
    return counts_;
}

}  // namespace retick::reaction
