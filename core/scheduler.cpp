// Ticks run in blocks: the source fills some rows, and each link in turn runs all of them. A link
// that fails cuts the block short at that row, so the links behind it still see every tick before
// the fault, and the verdict is the one that running tick by tick would give.
#include "core/scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/connections.h"
#include "core/waveform.h"

namespace retick {
namespace {

constexpr std::size_t kFirstBlock = 32;
constexpr std::size_t kManyColumns = 600;

/// Long blocks spare a worker process many wake-ups, but only those of few columns stay in the
/// processor's cache. The window of a wide model keeps within some megabytes.
std::size_t longestBlock(std::size_t columns) {
    const std::size_t cached = (std::size_t{1} << 17) / (columns + 1);
    return cached >= 1024 ? std::min<std::size_t>(cached, 4096)
                          : std::clamp<std::size_t>(4 * cached, kFirstBlock, 1024);
}

/// One cell makes its column cost time for the whole window. So where most of many columns stay
/// idle, a short window is cheaper. That is judged anew each time the trace has doubled in length.
bool gainsFromLongerWindow(const Frame& frame, Tick tick) {
    if (frame.columnCount() <= kManyColumns) {
        return true;
    }
    const auto isAwake = [](const Signal& signal) {
        return (signal.input != nullptr && !signal.input->isIdle()) ||
               (signal.observed != nullptr && !signal.observed->isIdle());
    };
    const std::deque<Signal>& signals = frame.signals();
    return std::bit_width(tick) > std::bit_width(frame.firstTick()) &&
           3 * std::count_if(signals.begin(), signals.end(), isAwake) > std::ssize(signals);
}

void checkOrder(const std::vector<Link>& chain) {
    if (chain.empty() || chain[0].component->role() != Role::Source) {
        throw Error("the chain must start with the link that brings the inputs",
                    R"(put {"use": "replay"} first)");
    }
    for (std::size_t link = 1; link < chain.size(); ++link) {
        const Role role = chain[link].component->role();
        if (role == Role::Source || role < chain[link - 1].component->role()) {
            throw Error(
                fmt::format(
                    "'{}' stands before '{}', so it would not see that link's values in time",
                    chain[link - 1].name, chain[link].name),
                "the order is replay, simulators, validate");
        }
    }
}

}  // namespace

Scheduler::Scheduler(std::vector<Link> chain, SchedulerOptions options)
    : chain_(std::move(chain)), options_(options) {
    checkOrder(chain_);
    connections_ = std::make_unique<Connections>(frame_, chain_);
    firstSink_ = std::count_if(chain_.begin(), chain_.end(), [](const Link& link) {
        return link.component->role() != Role::Sink;
    });
}

Scheduler::~Scheduler() {
    stopLinks();
}

Outcome Scheduler::run() {
    reset();
    return resume();
}

Outcome Scheduler::resume() {
    advance(std::numeric_limits<Tick>::max());
    Outcome& outcome = frame_.outcome;
    if (outcome.divergence && outcome.errorTick && *outcome.errorTick <= outcome.divergence->tick) {
        outcome.divergence.reset();
    }
    if (outcome.divergence) {
        const Tick tick = outcome.divergence->tick;
        outcome.ticks = tick + 1;
        outcome.error.reset();
        outcome.errorTick.reset();
        if (frame_.hasOpenOutputs) {
            std::stable_sort(
                outcome.divergence->signals.begin(), outcome.divergence->signals.end(),
                [](const Difference& a, const Difference& b) { return a.name < b.name; });
        }
        if (options_.waves > 0) {
            outcome.waveform =
                captureWaveform(frame_, tick - std::min<Tick>(tick, options_.ticksBefore),
                                std::min(tick_, tick + 1 + options_.ticksAfter), options_.waves);
            for (const Link& link : chain_) {
                outcome.log += link.component->log();
            }
        }
    }
    stopLinks();
    return outcome;
}

void Scheduler::reset() {
    stopLinks();
    frame_.restart(0);
    frame_.outcome = {};
    tick_ = 0;
    hasEnded_ = false;
    isRunning_ = true;
    for (std::size_t link = 0; link < chain_.size() && !hasEnded_; ++link) {
        try {
            chain_[link].component->reset();
        } catch (...) {
            fail(link, std::nullopt);
        }
    }
}

Tick Scheduler::advance(Tick count) {
    const Tick start = tick_;
    const Tick runOn = std::max(options_.waves > 0 ? options_.ticksAfter : 0, frame_.delay);
    while (!hasEnded_ && tick_ - start < count) {
        Tick wanted = count - (tick_ - start);
        if (const auto& divergence = frame_.outcome.divergence) {
            if (tick_ > divergence->tick + runOn) {
                break;
            }
            wanted = std::min(wanted, divergence->tick + runOn + 1 - tick_);
        }
        // Blocks start small, so that an early divergence wastes little.
        runBlock(std::min(wanted, std::max<Tick>(tick_, kFirstBlock)));
    }
    frame_.outcome.ticks = tick_;
    return tick_ - start;
}

void Scheduler::runBlock(Tick count) {
    makeRoom();
    const Row first = frame_.rowOf(tick_);
    Row end = runLink(0, first, first + std::min<Tick>(count, frame_.capacity() - first));
    if (end == first && !hasEnded_) {
        finishLinks();
        return;
    }
    const std::size_t turn = connections_->hasFeedback() ? 1 : end - first;
    for (Row row = first; row < end; row += turn) {
        for (std::size_t link = 1; link < firstSink_; ++link) {
            const Row stop = std::min(row + turn, end);
            if (const Row reached = runLink(link, row, stop); reached < stop) {
                end = reached;
            }
        }
    }
    for (std::size_t link = firstSink_; link < chain_.size(); ++link) {
        end = runLink(link, first, end);
    }
    tick_ = frame_.tickAt(end);
}

/// Tells how far the link got.
Row Scheduler::runLink(std::size_t link, Row first, Row end) {
    Rows rows{first, end};
    if (first == end) {
        return end;
    }
    try {
        connections_->feed(link, rows);
    } catch (...) {
        fail(link, frame_.tickAt(rows.end));
    }
    try {
        // The sinks still get the ticks that have run, so that a stopped recording has them.
        if (link < firstSink_) {
            options_.abort->check();
        }
        if (rows.next < rows.end) {
            chain_[link].component->advance(rows);
        }
        if (link > 0 && rows.next != rows.end) {
            throw Error(fmt::format("'{}' left ticks unanswered", chain_[link].name));
        }
    } catch (...) {
        fail(link, frame_.tickAt(rows.next));
    }
    return rows.next;
}

void Scheduler::makeRoom() {
    if (frame_.rowOf(tick_) < frame_.capacity()) {
        return;
    }
    const std::size_t history = options_.ticksBefore + options_.ticksAfter + 2 * frame_.delay + 1;
    const Tick first = std::max(frame_.firstTick(), tick_ - std::min<Tick>(tick_, history));
    const std::size_t longest =
        gainsFromLongerWindow(frame_, tick_) ? longestBlock(frame_.columnCount()) : kFirstBlock;
    frame_.slide(first, tick_,
                 std::min(2 * frame_.capacity(), history + 1 + std::max(longest, history)));
}

void Scheduler::finishLinks() {
    for (std::size_t link = 0; link < chain_.size(); ++link) {
        try {
            chain_[link].component->finish();
        } catch (...) {
            fail(link, std::nullopt);
        }
    }
    hasEnded_ = true;
}

/// Keeps the exception being handled, unless an earlier one is there.
void Scheduler::fail(std::size_t link, std::optional<Tick> tick) {
    hasEnded_ = true;
    Outcome& outcome = frame_.outcome;
    if (outcome.error && !(tick && outcome.errorTick && *tick < *outcome.errorTick)) {
        return;
    }
    outcome.error = currentDiagnostic();
    outcome.errorTick = tick;
    if (outcome.error->log.empty()) {
        outcome.error->log = chain_[link].component->log();
    }
}

void Scheduler::stopLinks() {
    if (std::exchange(isRunning_, false)) {
        for (auto link = chain_.rbegin(); link != chain_.rend(); ++link) {
            link->component->stop();
        }
    }
}

std::optional<Snapshot> Scheduler::save() const {
    Snapshot snapshot{tick_, {}, frame_.cells(frame_.rowOf(tick_) - 1)};
    for (const Link& link : chain_) {
        std::optional<std::string> state = link.component->save();
        if (!state) {
            return std::nullopt;
        }
        snapshot.links.push_back(std::move(*state));
    }
    return snapshot;
}

void Scheduler::restore(const Snapshot& snapshot) {
    frame_.restart(snapshot.tick);
    frame_.setCells(0, snapshot.cells);
    frame_.outcome = {};
    tick_ = snapshot.tick;
    hasEnded_ = false;
    isRunning_ = true;
    for (std::size_t link = 0; link < chain_.size(); ++link) {
        chain_[link].component->restore(snapshot.links.at(link));
    }
}

}  // namespace retick
