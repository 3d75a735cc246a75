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
        const Id* const tables = listing.tables.data();
        const SignalState* const signals = signals_.data();
        const Position* const positions = positions_.data();
        const std::uint64_t tick = tick_;
        Id* const noneSpawned = spawned_.data();
        Id* spawned = noneSpawned;
        std::size_t word = 0;
        for (;;) {
            // The usual steps are told apart by plain branches, which are predicted better.
            while (at < Listing::kAtRank) {
                const Step& step = steps[at];
                if (step.move == Move::IfPresent && !signals[step.subject].isInput) {
                    at = signals[step.subject].presentAt == tick ? step.next : step.other;
                } else if (step.move == Move::Switch) {
                    at = tables[step.other + positions[step.subject].child];
                } else if (step.move == Move::Spawn) {
                    *spawned++ = step.other;
                    at = step.next;
                } else {
                    at = take(step, tables);
                }
            }
            if (at != Listing::kStop) {
                arm(at);
            }
            if (spawned != noneSpawned) {
                at = *--spawned;
                continue;
            }
            while (armed_[word] == 0) {
                if (++word == armed_.size()) {
                    return;
                }
            }
            at = listing.byRank[word * 64 + std::countr_zero(armed_[word])];
            armed_[word] &= armed_[word] - 1;
        }
    }

    /// Gives the next step.
    Id take(const Step& step, const Id* tables) {
        const Id subject = step.subject;
        const auto choose = [&step](bool holds) { return holds ? step.next : step.other; };
        switch (step.move) {
            // clang-format off
            case Move::NoteStart: effects_.noteStart(subject); break;
            case Move::NoteHolds: effects_.noteTest(subject, step.detail, true); break;
            case Move::NoteFails: effects_.noteTest(subject, step.detail, false); break;

            case Move::Act: act(subject); break;
            case Move::Emit: makePresent(subject); break;
            case Move::Perform: perform(subject); break;
            case Move::Renew: renew(subject); break;
            case Move::Remember: rememberSignalsOf(subject); break;
            case Move::Select: positions_[subject].child = step.detail; break;
            case Move::Revive: positions_[subject].code = kPauses; break;

            case Move::IfPresent: return choose(isPresent(subject));
            case Move::IfWasPresent: return choose(signals_[subject].wasPresent);
            case Move::IfData: return choose(test(subject));
            case Move::IfAlive: return choose(positions_[subject].code == kPauses);
            case Move::IfBegun: return choose(positions_[subject].child == 0);

            case Move::Arm: arm(step.other); break;
            case Move::Join: return tables[step.other + join(subject)];
            case Move::End: positions_[subject].code = kEnds; break;
            case Move::Leave: exits_[subject] = std::max(exits_[subject], step.detail); break;
            case Move::Finish: hasEnded_ = true; break;
            default: break;
                // clang-format on
        }
        return step.next;
    }

    void arm(Id atRank) {
        const Id rank = atRank - Listing::kAtRank;
        armed_[rank / 64] |= std::uint64_t{1} << (rank % 64);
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
