// The threads of an S program: who has which priority, who is whose child, and who may run.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "components/reaction/program.h"

namespace retick::reaction {

/// A rank is the place of a priority among all that the program names, the highest first.
class ThreadTable {
public:
    struct Thread {
        Id rank = kNone;
        Id at = kNone;
        /// Whether the statement at which it stands began in an earlier tick.
        bool isResting = false;
        Id parent = kNone;
        /// Its place among its parent's children.
        std::size_t position = 0;
        std::vector<Id> children;
    };

    explicit ThreadTable(const Program& program);

    Thread& operator[](Id thread) { return threads_[thread]; }
    const Thread& operator[](Id thread) const { return threads_[thread]; }
    Id rankOf(std::uint32_t priority) const;
    /// The thread that has the rank, or kNone.
    Id holderOf(Id rank) const { return holders_[rank]; }

    /// The rank must be free, as for `move`. `parent` may be kNone.
    Id create(Id rank, Id at, Id parent);
    void move(Id thread, Id rank);
    /// Its descendants stay those of its ancestors.
    void end(Id thread);
    void endDescendants(Id thread);

    void makeAllReady();
    void makeReady(Id thread);
    /// The ready thread with the highest priority, which is then no longer ready; or kNone.
    Id takeReady() {
        for (; firstReady_ < ready_.size(); ++firstReady_) {
            if (const std::uint64_t bits = ready_[firstReady_]; bits != 0) {
                ready_[firstReady_] = bits & (bits - 1);
                return holders_[firstReady_ * 64 + std::countr_zero(bits)];
            }
        }
        return kNone;
    }
    const std::vector<std::uint64_t>& readyRanks() const { return ready_; }

    /// Appends the live threads, in one spelling for each state.
    void save(std::vector<std::uint32_t>& state) const;
    void load(std::span<const std::uint32_t> state);
    /// The statements at which the threads of a saved state stand.
    static std::vector<Id> placesIn(std::span<const std::uint32_t> state);

private:
    void occupy(Id rank, Id thread);
    void vacate(Id rank);
    void adopt(Id parent, Id child);

    std::vector<std::uint32_t> priorities_;
    std::vector<Thread> threads_;
    std::vector<Id> unused_;
    /// By rank; the last two have a bit for each.
    std::vector<Id> holders_;
    std::vector<std::uint64_t> live_;
    std::vector<std::uint64_t> ready_;
    /// No word of `ready_` before this one has a bit.
    std::size_t firstReady_ = 0;
};

}  // namespace retick::reaction
