// S's discipline: of the threads that are ready, the one with the highest priority runs.
#include <fmt/format.h>

#include <bit>

#include "components/mutants.h"
#include "components/reaction/control.h"
#include "components/reaction/thread_table.h"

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
        : Control(plan, effects), behind_(plan.nodes.size(), kNone), threads_(plan.program) {
        link(plan.program.root, kNone);
        for (const Statement& statement : plan.program.statements) {
            ranks_.push_back(threads_.rankOf(statement.priority));
        }
    }

    std::vector<Id> restingPlaces(std::span<const std::uint32_t> state) const override {
        return ThreadTable::placesIn(threadsOf(state));
    }

private:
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

    void saveThreads(ControlState& state) const override { threads_.save(state); }
    void loadThreads(std::span<const std::uint32_t> threads) override { threads_.load(threads); }

    void runThreads(bool isFirst) override {
        if (isFirst) {
            threads_.create(threads_.rankOf(plan_.program.priority), plan_.program.root, kNone);
        }
        threads_.makeAllReady();
        jumps_ = 0;
        checkpoint_.comparisonsLeft = 0;
        for (Id thread = threads_.takeReady(); thread != kNone; thread = threads_.takeReady()) {
            effects_.setThread(thread);
            run(thread);
        }
    }

    /// Runs a thread to its next scheduling point.
    void run(Id self) {
        ThreadTable::Thread& thread = threads_[self];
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
                    threads_.endDescendants(self);
                    break;
                case Do::End:
                    next = kNone;
                    break;
                case Do::Priority:
                    requireFree(at, self);
                    threads_.move(self, ranks_[at]);
                    thread.at = next;
                    threads_.makeReady(self);
                    return;
                case Do::Yield:
                    countJump(at, self);
                    thread.at = node.target;
                    threads_.makeReady(self);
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
        threads_.end(self);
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

    void fork(Id statement, Id self) {
        requireFree(statement, kNone);
        const Id child = threads_.create(ranks_[statement], plan_.nodes[statement].target, self);
        threads_.makeReady(child);
        countJump(statement, self);
        effects_.noteStart(statement, child);
    }

    /// No thread but `taker` may have the statement's priority.
    void requireFree(Id statement, Id taker) const {
        const Id holder = threads_.holderOf(ranks_[statement]);
        if (holder == kNone || holder == taker) {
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
        state.push_back(kNone);
        forEachBit(threads_.readyRanks(), [&](Id rank) { state.push_back(rank); });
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

    /// Where control goes when a statement has ended.
    std::vector<Id> behind_;
    ThreadTable threads_;
    /// The rank of each statement's priority.
    std::vector<Id> ranks_;

    std::uint64_t jumps_ = 0;
    Checkpoint checkpoint_;
};

}  // namespace

std::unique_ptr<Control> makePrioritized(const Plan& plan, Effects& effects) {
    return std::make_unique<Prioritized>(plan, effects);
}

}  // namespace retick::reaction
