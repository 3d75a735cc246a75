// Runs sorted code. The state is the place at which each thread rests.
#include <algorithm>
#include <bit>

#include "components/reaction/control.h"
#include "components/reaction/sorted_code.h"

namespace retick::reaction {
namespace {

class SortedControl final : public Control {
public:
    SortedControl(const Plan& plan, Effects& effects)
        : Control(plan, effects),
          code_(*plan.sorted),
          places_(code_.places),
          resting_(places_.threads.size(), Places::kEnded),
          loadedAt_(places_.threads.size()),
          ready_(places_.threads.size() + 1),
          due_(code_.plain.turns.size() / 64 + 1),
          busy_(code_.plain.alwaysAwake),
          asleep_(busy_.size()),
          exits_(plan.nodes.size()) {}

private:
    /// Notes and paths must name each test, so a tick that takes them skips none.
    enum class Pace : std::uint8_t { Skipping, Thorough };

    void saveThreads(ControlState& state) const override { save(Places::kRootThread, state); }

    void save(Id thread, ControlState& state) const {
        const Id id = places_.all[resting_[thread]].statement;
        if (id != kNone && plan_.nodes[id].what == Do::Parallel) {
            for (const Id child : plan_.childrenOf(plan_.nodes[id])) {
                save(places_.extents[child].thread, state);
            }
        } else if (id != kNone) {
            state.push_back(id);
        }
    }

    void loadThreads(std::span<const std::uint32_t> threads) override {
        rest(Places::kRootThread, Places::kEnded);
        for (const Id id : threads) {
            load(id);
        }
        if (std::exchange(isInTick_, false)) {
            std::ranges::fill(due_, 0);
            std::ranges::fill(exits_, 0);
        }
    }

    /// The first thread of a Parallel that is loaded ends the others.
    void load(Id id) {
        const Places::Extent& extent = places_.extents[id];
        if (std::exchange(loadedAt_[extent.thread], tick_) == tick_) {
            return;
        }
        if (extent.thread != Places::kRootThread) {
            load(plan_.nodes[places_.threads[extent.thread]].parent);
        }
        if (plan_.nodes[id].what == Do::Parallel) {
            for (const Id child : plan_.childrenOf(plan_.nodes[id])) {
                rest(places_.extents[child].thread, Places::kEnded);
            }
        }
        rest(extent.thread, extent.first);
    }

    void runThreads(bool isFirst) override {
        listing_ = effects_.isWatched() ? &code_.noted(plan_) : &code_.plain;
        const Id first =
            isFirst ? listing_->start : listing_->resumes[resting_[Places::kRootThread]];
        isInTick_ = true;
        readyCount_ = front_ = 0;
        if (effects_.isWatched() || effects_.writesPath()) {
            run<Pace::Thorough>(first);
        } else {
            awake_ = busy_;
            std::ranges::fill(asleep_, 0);
            effects_.forEachGiven([this](Id signal) { wake(signal); });
            run<Pace::Skipping>(first);
        }
        isInTick_ = false;
    }

    template <Pace pace>
    void run(Id at) {
        const Step* const steps = listing_->steps.data();
        for (; at != kNone; at = nextThread()) {
            while (at != Listing::kStop) {
                at = take<pace>(steps[at]);
            }
        }
    }

    /// Gives the thread's next step.
    template <Pace pace>
    Id take(const Step& step) {
        constexpr bool kSkips = pace == Pace::Skipping;
        const Id subject = step.subject;
        const auto choose = [&step](bool holds) { return holds ? step.next : step.other; };
        switch (step.move) {
            // clang-format off
            case Move::NoteStart: effects_.noteStart(subject); break;
            case Move::NoteHolds: effects_.noteTest(subject, step.detail, true); break;
            case Move::NoteFails: effects_.noteTest(subject, step.detail, false); break;

            case Move::Emit: makePresent(subject); announce<pace>(step.detail); break;
            case Move::EmitValue: emit(subject); announce<pace>(step.detail); break;
            case Move::Initialize: initialize(plan_.nodes[subject]); break;
            case Move::Perform: perform(subject); break;
            case Move::Renew: renew(subject); break;
            case Move::Remember: rememberSignalsOf(subject); break;
            case Move::Rest: rest(subject, step.detail); break;
            case Move::Leave: exits_[subject] = std::max(exits_[subject], step.detail); break;
            case Move::Join: return listing_->tables[step.other + join(subject)];

            case Move::IfPresent:
                return choose(kSkips ? signals_[subject].presentAt == tick_ : isPresent(subject));
            case Move::IfAny:
                return kSkips ? listing_->cues[firstAwake(step.detail)] : choose(isPresent(subject));
            case Move::IfWasPresent: return choose(signals_[subject].wasPresent);
            case Move::IfData: return choose(test(subject));
            case Move::IfBefore: return choose(resting_[subject] < step.detail);

            case Move::Start: start(step); return callJoin(step);
            case Move::Resume: resume<pace>(subject, subject + step.detail); return callJoin(step);
            case Move::Wait: return wait(step.next);
            default: __builtin_unreachable();
                // clang-format on
        }
        return step.next;
    }

    /// The step at which the next thread goes on, or kNone.
    Id nextThread() {
        if (readyCount_ != 0) {
            return ready_[--readyCount_];
        }
        for (; front_ < due_.size(); ++front_) {
            if (const std::uint64_t bits = due_[front_]; bits != 0) {
                due_[front_] = bits & (bits - 1);
                return listing_->turns[front_ * 64 + std::countr_zero(bits)];
            }
        }
        return kNone;
    }

    void rest(Id thread, Id place) {
        resting_[thread] = place;
        std::uint64_t& bits = busy_[thread / 64];
        bits = (bits & ~bitOf(thread)) | std::uint64_t{!places_.all[place].isCalm} << (thread % 64);
    }

    void start(const Step& step) {
        for (Id index = step.detail; index-- > 0;) {
            ready_[readyCount_++] = listing_->tables[step.other + index];
        }
    }

    template <Pace pace>
    void resume(Id first, Id end) {
        for (Id word = first / 64; word * 64 < end; ++word) {
            std::uint64_t threads = word == first / 64 ? -bitOf(first) : ~std::uint64_t{0};
            threads &= word == end / 64 ? bitOf(end) - 1 : ~std::uint64_t{0};
            if constexpr (pace == Pace::Skipping) {
                asleep_[word] |= threads & ~awake_[word];
                threads &= awake_[word];
            }
            makeReady({word, threads});
        }
    }

    void makeReady(CueBits threads) {
        for (; threads.bits != 0; threads.bits &= threads.bits - 1) {
            const Id thread = threads.word * 64 + std::countr_zero(threads.bits);
            ready_[readyCount_++] = listing_->resumes[resting_[thread]];
        }
    }

    Id callJoin(const Step& fork) { return fork.next == kNone ? Listing::kStop : wait(fork.next); }

    /// A thread that was woken late may have missed turns. All its tests at those fail.
    Id wait(Id turn) {
        if (turn / 64 < front_) {
            return listing_->turns[turn];
        }
        due_[turn / 64] |= bitOf(turn);
        return Listing::kStop;
    }

    template <Pace pace>
    void announce(Id incarnation) {
        if constexpr (pace == Pace::Skipping) {
            wake(incarnation);
        }
    }

    void wake(Id incarnation) {
        for (const auto [word, bits] : code_.plain.wokenBy(incarnation)) {
            awake_[word] |= bits;
            makeReady({word, asleep_[word] & bits});
            asleep_[word] &= ~bits;
        }
    }

    /// The end of a run is always awake.
    Id firstAwake(Id from) const {
        std::size_t word = from / 64;
        std::uint64_t bits = awake_[word] & -bitOf(from);
        while (bits == 0) {
            bits = awake_[++word];
        }
        return word * 64 + std::countr_zero(bits);
    }

    Code join(Id parallel) {
        if (exits_[parallel] != 0) {
            return std::exchange(exits_[parallel], 0);
        }
        const auto isAlive = [this](Id child) {
            return resting_[places_.extents[child].thread] != Places::kEnded;
        };
        return std::ranges::any_of(plan_.childrenOf(plan_.nodes[parallel]), isAlive) ? kPauses
                                                                                     : kEnds;
    }

    const SortedCode& code_;
    const Places& places_;
    /// The place of each thread. It means nothing while the thread's Parallel is not active.
    std::vector<Id> resting_;
    /// The last tick in which a saved state had the thread alive.
    std::vector<std::uint64_t> loadedAt_;

    const Listing* listing_ = nullptr;
    /// The steps of the threads that need not wait, the next one last.
    std::vector<Id> ready_;
    std::size_t readyCount_ = 0;
    /// A bit for each turn for which a thread waits, and the word that the tick has reached.
    std::vector<std::uint64_t> due_;
    std::size_t front_ = 0;
    /// These three have a bit for each cue. A thread is busy unless its place is calm, and a tick
    /// starts with the busy ones awake. One that a Resume has passed over is asleep.
    std::vector<std::uint64_t> busy_;
    std::vector<std::uint64_t> awake_;
    std::vector<std::uint64_t> asleep_;
    /// For each Parallel, the highest code with which a thread has exited.
    std::vector<Code> exits_;
    /// Stays set if a fault ends the tick.
    bool isInTick_ = false;
};

}  // namespace

std::unique_ptr<Control> makeSorted(const Plan& plan, Effects& effects) {
    return std::make_unique<SortedControl>(plan, effects);
}

}  // namespace retick::reaction
