// Runs sorted code.
#include <algorithm>
#include <bit>

#include "components/reaction/sorted_code.h"

namespace retick::reaction {
namespace {

class SortedControl final : public TreeControl {
public:
    SortedControl(const Plan& plan, Effects& effects)
        : TreeControl(plan, effects),
          code_(*plan.sorted),
          armed_(code_.plain.byRank.size() / 64 + 1),
          spawned_(code_.noted.steps.size()),
          exits_(plan.nodes.size()) {
        for (Id id = 0; id < positions_.size(); ++id) {
            positions_[id].child = code_.onlyChildren[id];
        }
    }

private:
    void loadThreads(std::span<const std::uint32_t> threads) override {
        TreeControl::loadThreads(threads);
        if (std::exchange(isInTick_, false)) {
            std::fill(armed_.begin(), armed_.end(), 0);
            std::fill(exits_.begin(), exits_.end(), 0);
        }
    }

    void runThreads(bool isFirst) override {
        if (isFirst || !hasEnded_) {
            const Listing& listing = effects_.isWatched() ? code_.noted : code_.plain;
            hasEnded_ = false;
            isInTick_ = true;
            run(listing, isFirst ? listing.start : listing.resume);
            isInTick_ = false;
        }
    }

    void run(const Listing& listing, Id at) {
        const Step* const steps = listing.steps.data();
        std::uint64_t* const armed = armed_.data();
        const auto arm = [armed](Id rank) { armed[rank / 64] |= std::uint64_t{1} << (rank % 64); };
        Id* spawned = spawned_.data();
        std::size_t word = 0;
        for (;;) {
            const Step& step = steps[at];
            const Id subject = step.subject;
            at = step.next;
            // A case that does not continue ends the thread's turn.
            switch (step.move) {
                // clang-format off
                case Move::Pass: continue;
                case Move::NoteStart: effects_.noteStart(subject); continue;
                case Move::NoteHolds: effects_.noteTest(subject, step.detail, true); continue;
                case Move::NoteFails: effects_.noteTest(subject, step.detail, false); continue;

                case Move::Act: act(subject); continue;
                case Move::Emit: makePresent(subject); continue;
                case Move::Perform: perform(subject); continue;
                case Move::Renew: renew(subject); continue;
                case Move::Remember: rememberSignalsOf(subject); continue;
                case Move::Select: positions_[subject].child = step.detail; continue;
                case Move::Revive: positions_[subject].code = kPauses; continue;

                case Move::IfPresent: at = isPresent(subject) ? at : step.other; continue;
                case Move::IfWasPresent: at = signals_[subject].wasPresent ? at : step.other; continue;
                case Move::IfData: at = test(subject) ? at : step.other; continue;
                case Move::IfAlive: at = positions_[subject].code == kPauses ? at : step.other; continue;
                case Move::IfBegun: at = positions_[subject].child == 0 ? at : step.other; continue;
                case Move::Switch: at = listing.tables[step.other + positions_[subject].child]; continue;

                case Move::Spawn: *spawned++ = step.other; continue;
                case Move::Arm: arm(step.other); continue;
                case Move::Join: at = listing.tables[step.other + join(subject)]; continue;

                case Move::Stop: break;
                case Move::Wait: arm(at); break;
                case Move::End: positions_[subject].code = kEnds; arm(at); break;
                case Move::Leave: exits_[subject] = std::max(exits_[subject], step.detail); arm(at); break;
                case Move::Finish: hasEnded_ = true; break;
                    // clang-format on
            }
            if (spawned != spawned_.data()) {
                at = *--spawned;
                continue;
            }
            while (armed[word] == 0) {
                if (++word == armed_.size()) {
                    return;
                }
            }
            at = listing.byRank[word * 64 + std::countr_zero(armed[word])];
            armed[word] &= armed[word] - 1;
        }
    }

    Code join(Id parallel) {
        if (exits_[parallel] != 0) {
            return std::exchange(exits_[parallel], 0);
        }
        const Node& node = plan_.nodes[parallel];
        const Id* branches = plan_.childrenOf(node);
        const auto isAlive = [this](Id branch) { return positions_[branch].code == kPauses; };
        return std::any_of(branches, branches + node.childCount, isAlive) ? kPauses : kEnds;
    }

    const SortedCode& code_;
    /// A bit for each rank at which a thread waits, and the threads that need not wait.
    std::vector<std::uint64_t> armed_;
    std::vector<Id> spawned_;
    /// For each Parallel, the highest code with which a branch has exited.
    std::vector<Code> exits_;
    /// Stays set if a fault ends the tick.
    bool isInTick_ = false;
};

}  // namespace

std::unique_ptr<Control> makeSorted(const Plan& plan, Effects& effects) {
    return std::make_unique<SortedControl>(plan, effects);
}

}  // namespace retick::reaction
