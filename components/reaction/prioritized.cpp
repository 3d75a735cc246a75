// S's discipline: of the threads that are ready, the one with the highest priority runs.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "components/mutants.h"
#include "components/reaction/control.h"

namespace retick::reaction {
namespace {

/// From so many jumps on, a tick is watched for a state that comes again.
constexpr std::uint64_t kFirstCheckpoint = 1024;
constexpr std::size_t kComparisonsPerCheckpoint = 64;
/// How often a tick looks at the clock.
constexpr std::uint64_t kJumpsPerGlance = 256;

class Prioritized final : public Control {
public:
    Prioritized(const Plan& plan, Effects& effects)
        : Control(plan, effects), behind_(plan.nodes.size(), kNone), ranks_(plan.nodes.size()) {
        link(plan.program.root, kNone);
        priorities_.push_back(plan.program.priority);
        for (const Statement& statement : plan.program.statements) {
            if (statement.what == Do::Fork || statement.what == Do::Priority) {
                priorities_.push_back(statement.priority);
            }
        }
        std::sort(priorities_.begin(), priorities_.end(), std::greater<>());
        priorities_.erase(std::unique(priorities_.begin(), priorities_.end()), priorities_.end());
        for (Id id = 0; id < ranks_.size(); ++id) {
            ranks_[id] = rankOf(plan.program.statements[id].priority);
        }
        threads_.resize(priorities_.size());
        holders_.resize(priorities_.size(), kNone);
        ready_.resize((priorities_.size() + 63) / 64);
        live_.resize(ready_.size());
        removeAll();
    }

    std::vector<Id> restingPlaces(std::span<const std::uint32_t> state) const override {
        std::vector<Id> places;
        const auto threads = threadsOf(state);
        for (std::size_t index = 0; index < threads.size(); index += kWordsPerThread) {
            places.push_back(threads[index + 1] / 2);
        }
        return places;
    }

private:
    static constexpr std::size_t kWordsPerThread = 3;

    struct Thread {
        /// The place of its priority among all, the highest first.
        Id rank = kNone;
        Id at = kNone;
        /// Whether the statement at which it stands began in an earlier tick.
        bool isResting = false;
        Id parent = kNone;
        /// Its place among its parent's children.
        std::size_t position = 0;
        std::vector<Id> children;
    };

    struct Checkpoint {
        Id jump = kNone;
        ControlState control;
        std::vector<std::uint64_t> words;
        std::size_t comparisonsLeft = 0;
    };

    void link(Id id, Id next) {
        behind_[id] = next;
        const Node& node = plan_.nodes[id];
        const std::span<const Id> children = plan_.childrenOf(node);
        for (std::uint32_t index = 0; index < node.childCount; ++index) {
            const bool hasNext = node.what == Do::Sequence && index + 1 < node.childCount;
            link(children[index], hasNext ? children[index + 1] : next);
        }
    }

    Id rankOf(std::uint32_t priority) const {
        return std::lower_bound(priorities_.begin(), priorities_.end(), priority,
                                std::greater<>()) -
               priorities_.begin();
    }

    static void setBit(std::vector<std::uint64_t>& bits, Id rank, bool value) {
        const std::uint64_t bit = std::uint64_t{1} << (rank % 64);
        bits[rank / 64] = value ? bits[rank / 64] | bit : bits[rank / 64] & ~bit;
    }

    template <typename Visit>
    void forEachLive(const Visit& visit) const {
        for (std::size_t word = 0; word < live_.size(); ++word) {
            for (std::uint64_t bits = live_[word]; bits != 0; bits &= bits - 1) {
                visit(holders_[word * 64 + std::countr_zero(bits)]);
            }
        }
    }

    void runThreads(bool isFirst) override {
        if (isFirst) {
            create(rankOf(plan_.program.priority), plan_.program.root);
        }
        ready_ = live_;
        jumps_ = 0;
        checkpoint_.comparisonsLeft = 0;
        for (firstReady_ = 0; firstReady_ < ready_.size();) {
            std::uint64_t& bits = ready_[firstReady_];
            if (bits == 0) {
                ++firstReady_;
                continue;
            }
            const Id thread = holders_[firstReady_ * 64 + std::countr_zero(bits)];
            bits &= bits - 1;
            effects_.setThread(thread);
            run(thread);
        }
    }

    /// Runs a thread to its next scheduling point.
    void run(Id self) {
        Thread& thread = threads_[self];
        if (thread.isResting && !wake(thread.at)) {
            return;
        }
        Id at = std::exchange(thread.isResting, false) ? behind_[thread.at] : thread.at;
        while (at != kNone) {
            const Node& node = plan_.nodes[at];
            Id next = behind_[at];
            if (node.what != Do::Fork) {
                effects_.noteStart(at);
            }
            switch (node.what) {
                case Do::Sequence:
                    next = node.childCount == 0 ? next : plan_.childrenOf(node)[0];
                    break;
                case Do::If: {
                    const std::uint32_t branch = decide(at) ? 0 : 1;
                    next = branch < node.childCount ? plan_.childrenOf(node)[branch] : next;
                    break;
                }
                case Do::Emit:
                    emit(at);
                    break;
                case Do::Assign:
                    perform(node.action);
                    break;
                case Do::Clear:
                    signals_[node.target].askedAt = tick_;
                    signals_[node.target].presentAt = signals_[node.target].valuedAt = 0;
                    perform(node.action);
                    break;
                case Do::Goto:
                    countJump(at, self);
                    next = node.target;
                    break;
                case Do::Fork:
                    fork(at, self);
                    break;
                case Do::Kill:
                    removeDescendants(self);
                    break;
                case Do::End:
                    next = kNone;
                    break;
                case Do::Priority:
                    changeRank(at, self);
                    thread.at = next;
                    makeReady(thread.rank);
                    return;
                case Do::Yield:
                    countJump(at, self);
                    thread.at = node.target;
                    makeReady(thread.rank);
                    return;
                case Do::Join:
                    if (thread.children.empty()) {
                        break;
                    }
                    thread.at = node.target;
                    return;
                case Do::Pause:
                case Do::Halt:
                case Do::Await:
                    thread.at = at;
                    thread.isResting = true;
                    return;
                default:
                    break;
            }
            at = next;
        }
        end(self);
    }

    bool wake(Id at) {
        const Do what = plan_.nodes[at].what;
        return what == Do::Await ? decide(at) : what != Do::Halt;
    }

    bool decide(Id statement) {
        const bool result = holds(plan_.triggers[plan_.nodes[statement].firstTrigger].condition);
        effects_.noteTest(statement, 0, result);
        return result;
    }

    bool holds(Id id) {
        const auto [form, left, right] = plan_.conditions[id];
        switch (form) {
            case Condition::Form::Present:
                return isPresent(left);
            case Condition::Form::WasPresent:
                return signals_[left].wasPresent;
            case Condition::Form::Not:
                return !holds(left);
            case Condition::Form::And:
                return holds(left) && holds(right);
            case Condition::Form::Or:
                return holds(left) || holds(right);
            case Condition::Form::Data:
                return test(left);
            default:
                return form == Condition::Form::True;
        }
    }

    void makeReady(Id rank) {
        setBit(ready_, rank, true);
        firstReady_ = std::min<std::size_t>(firstReady_, rank / 64);
    }

    void occupy(Id rank, Id thread) {
        threads_[thread].rank = rank;
        holders_[rank] = thread;
        setBit(live_, rank, true);
    }

    void vacate(Id rank) {
        holders_[rank] = kNone;
        setBit(live_, rank, false);
        setBit(ready_, rank, false);
    }

    Id create(Id rank, Id at) {
        const Id id = unused_.back();
        unused_.pop_back();
        Thread& thread = threads_[id];
        thread.at = at;
        thread.isResting = false;
        thread.parent = kNone;
        thread.children.clear();
        occupy(rank, id);
        return id;
    }

    void adopt(Id parent, Id child) {
        threads_[child].parent = parent;
        if (parent != kNone) {
            threads_[child].position = threads_[parent].children.size();
            threads_[parent].children.push_back(child);
        }
    }

    void fork(Id statement, Id self) {
        requireFree(statement);
        const Id child = create(ranks_[statement], plan_.nodes[statement].target);
        adopt(self, child);
        makeReady(ranks_[statement]);
        countJump(statement, self);
        effects_.noteStart(statement, child);
    }

    void changeRank(Id statement, Id self) {
        vacate(threads_[self].rank);
        requireFree(statement);
        occupy(ranks_[statement], self);
    }

    void requireFree(Id statement) const {
        const Id holder = holders_[ranks_[statement]];
        if (holder == kNone) {
            return;
        }
        const Program& program = plan_.program;
        Diagnostic diagnostic = program.at(program.statements[statement].span,
                                           fmt::format("a live thread already has priority {}",
                                                       program.statements[statement].priority));
        if (const Id at = threads_[holder].at;
            at != kNone && !program.statements[at].span.empty()) {
            diagnostic.notes.push_back(
                program.at(program.statements[at].span, "that thread last stood here"));
        }
        throw Error(std::move(diagnostic));
    }

    /// Its descendants stay those of its ancestors.
    void end(Id self) {
        const Thread& thread = threads_[self];
        if (thread.parent != kNone) {
            std::vector<Id>& siblings = threads_[thread.parent].children;
            threads_[siblings.back()].position = thread.position;
            siblings[thread.position] = siblings.back();
            siblings.pop_back();
        }
        for (const Id child : thread.children) {
            adopt(thread.parent, child);
        }
        vacate(thread.rank);
        unused_.push_back(self);
    }

    void removeDescendants(Id self) {
        std::vector<Id>& doomed = threads_[self].children;
        while (!doomed.empty()) {
            const Id id = doomed.back();
            doomed.pop_back();
            doomed.insert(doomed.end(), threads_[id].children.begin(), threads_[id].children.end());
            vacate(threads_[id].rank);
            unused_.push_back(id);
        }
    }

    void removeAll() {
        std::fill(holders_.begin(), holders_.end(), kNone);
        std::fill(live_.begin(), live_.end(), 0);
        unused_.clear();
        for (Id id = threads_.size(); id-- > 0;) {
            unused_.push_back(id);
        }
    }

    /// Brent's search for a cycle finds most endless ticks long before the limit does.
    void countJump(Id jump, Id self) {
        if (++jumps_ % kJumpsPerGlance == 0) {
            effects_.patience().checkLongTick(tick_, plan_.program,
                                              plan_.program.statements[jump].span);
        }
        if (jumps_ < kFirstCheckpoint || effects_.isCatchingUp()) {
            return;
        }
        const std::vector<std::uint64_t>& words = effects_.store().words;
        if (jumps_ > plan_.program.mostJumps) {
            failEndless(jump, fmt::format("the tick has not ended after {} jumps",
                                          plan_.program.mostJumps));
        }
        if (std::has_single_bit(jumps_)) {
            checkpoint_ = {jump, midTickState(self), words, kComparisonsPerCheckpoint};
        } else if (jump == checkpoint_.jump && checkpoint_.comparisonsLeft > 0) {
            --checkpoint_.comparisonsLeft;
            if (words == checkpoint_.words && midTickState(self) == checkpoint_.control) {
                failEndless(jump, "the tick never ends");
            }
        }
    }

    ControlState midTickState(Id self) const {
        ControlState state{threads_[self].rank};
        saveThreads(state);
        forEachLive([&](Id id) { state.push_back(bitAt(ready_.data(), threads_[id].rank)); });
        for (const SignalState& signal : signals_) {
            state.push_back((signal.presentAt == tick_ ? 1 : 0) |
                            (signal.valuedAt == tick_ ? 2 : 0));
        }
        return state;
    }

    [[noreturn]] void failEndless(Id jump, std::string message) const {
        Diagnostic diagnostic =
            plan_.program.at(plan_.program.statements[jump].span, std::move(message));
        diagnostic.help = "each way round a loop needs a pause";
        throw EndlessTick(std::move(diagnostic));
    }

    void saveThreads(ControlState& state) const override {
        forEachLive([&](Id id) {
            const Thread& thread = threads_[id];
            state.push_back(priorities_[thread.rank]);
            state.push_back(2 * thread.at + (thread.isResting ? 1 : 0));
            state.push_back(thread.parent == kNone ? 0 : priorities_[threads_[thread.parent].rank]);
        });
    }

    void loadThreads(std::span<const std::uint32_t> threads) override {
        removeAll();
        for (std::size_t index = 0; index < threads.size(); index += kWordsPerThread) {
            const Id id = create(rankOf(threads[index]), threads[index + 1] / 2);
            threads_[id].isResting = threads[index + 1] % 2 != 0;
        }
        for (std::size_t index = 0; index < threads.size(); index += kWordsPerThread) {
            if (const std::uint32_t parent = threads[index + 2]; parent != 0) {
                adopt(holders_[rankOf(parent)], holders_[rankOf(threads[index])]);
            }
        }
    }

    /// Where control goes when a statement has ended.
    std::vector<Id> behind_;
    std::vector<std::uint32_t> priorities_;
    /// The rank of each statement's priority.
    std::vector<Id> ranks_;

    std::vector<Thread> threads_;
    std::vector<Id> unused_;
    /// By rank.
    std::vector<Id> holders_;
    std::vector<std::uint64_t> live_;
    std::vector<std::uint64_t> ready_;
    /// No word of `ready_` before this one has a bit.
    std::size_t firstReady_ = 0;

    std::uint64_t jumps_ = 0;
    Checkpoint checkpoint_;
};

}  // namespace

std::unique_ptr<Control> makePrioritized(const Plan& plan, Effects& effects) {
    return std::make_unique<Prioritized>(plan, effects);
}

}  // namespace retick::reaction
