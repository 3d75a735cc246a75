// A saved thread is its priority, twice its statement plus 1 if it rests, and its parent's priority
// or 0.
#include "components/reaction/thread_table.h"

#include <algorithm>
#include <functional>

#include "components/reaction/bits.h"

namespace retick::reaction {
namespace {

constexpr std::size_t kWordsPerThread = 3;

}  // namespace

ThreadTable::ThreadTable(const Program& program) : priorities_{program.priority} {
    for (const Statement& statement : program.statements) {
        if (statement.what == Do::Fork || statement.what == Do::Priority) {
            priorities_.push_back(statement.priority);
        }
    }
    std::sort(priorities_.begin(), priorities_.end(), std::greater<>());
    priorities_.erase(std::unique(priorities_.begin(), priorities_.end()), priorities_.end());
    threads_.resize(priorities_.size());
    ready_.resize((priorities_.size() + 63) / 64);
    load({});
}

Id ThreadTable::rankOf(std::uint32_t priority) const {
    return std::lower_bound(priorities_.begin(), priorities_.end(), priority, std::greater<>()) -
           priorities_.begin();
}

void ThreadTable::occupy(Id rank, Id thread) {
    threads_[thread].rank = rank;
    holders_[rank] = thread;
    live_[rank / 64] |= bitOf(rank);
}

void ThreadTable::vacate(Id rank) {
    holders_[rank] = kNone;
    live_[rank / 64] &= ~bitOf(rank);
    ready_[rank / 64] &= ~bitOf(rank);
}

void ThreadTable::adopt(Id parent, Id child) {
    threads_[child].parent = parent;
    if (parent != kNone) {
        threads_[child].position = threads_[parent].children.size();
        threads_[parent].children.push_back(child);
    }
}

Id ThreadTable::create(Id rank, Id at, Id parent) {
    const Id id = unused_.back();
    unused_.pop_back();
    Thread& thread = threads_[id];
    thread.at = at;
    thread.isResting = false;
    thread.children.clear();
    occupy(rank, id);
    adopt(parent, id);
    return id;
}

void ThreadTable::move(Id thread, Id rank) {
    vacate(threads_[thread].rank);
    occupy(rank, thread);
}

void ThreadTable::end(Id thread) {
    const Thread& ended = threads_[thread];
    if (ended.parent != kNone) {
        std::vector<Id>& siblings = threads_[ended.parent].children;
        threads_[siblings.back()].position = ended.position;
        siblings[ended.position] = siblings.back();
        siblings.pop_back();
    }
    for (const Id child : ended.children) {
        adopt(ended.parent, child);
    }
    vacate(ended.rank);
    unused_.push_back(thread);
}

void ThreadTable::endDescendants(Id thread) {
    std::vector<Id>& doomed = threads_[thread].children;
    while (!doomed.empty()) {
        const Id id = doomed.back();
        doomed.pop_back();
        doomed.insert(doomed.end(), threads_[id].children.begin(), threads_[id].children.end());
        vacate(threads_[id].rank);
        unused_.push_back(id);
    }
}

void ThreadTable::makeAllReady() {
    ready_ = live_;
    firstReady_ = 0;
}

void ThreadTable::makeReady(Id thread) {
    const Id rank = threads_[thread].rank;
    ready_[rank / 64] |= bitOf(rank);
    firstReady_ = std::min<std::size_t>(firstReady_, rank / 64);
}

void ThreadTable::save(std::vector<std::uint32_t>& state) const {
    forEachBit(live_, [&](Id rank) {
        const Thread& thread = threads_[holders_[rank]];
        state.push_back(priorities_[rank]);
        state.push_back(2 * thread.at + (thread.isResting ? 1 : 0));
        state.push_back(thread.parent == kNone ? 0 : priorities_[threads_[thread.parent].rank]);
    });
}

void ThreadTable::load(std::span<const std::uint32_t> state) {
    holders_.assign(threads_.size(), kNone);
    live_.assign(ready_.size(), 0);
    unused_.clear();
    for (Id id = threads_.size(); id-- > 0;) {
        unused_.push_back(id);
    }
    for (std::size_t index = 0; index < state.size(); index += kWordsPerThread) {
        const Id id = create(rankOf(state[index]), state[index + 1] / 2, kNone);
        threads_[id].isResting = state[index + 1] % 2 != 0;
    }
    for (std::size_t index = 0; index < state.size(); index += kWordsPerThread) {
        if (const std::uint32_t parent = state[index + 2]; parent != 0) {
            adopt(holders_[rankOf(parent)], holders_[rankOf(state[index])]);
        }
    }
}

std::vector<Id> ThreadTable::placesIn(std::span<const std::uint32_t> state) {
    std::vector<Id> places;
    for (std::size_t index = 0; index < state.size(); index += kWordsPerThread) {
        places.push_back(state[index + 1] / 2);
    }
    return places;
}

}  // namespace retick::reaction
