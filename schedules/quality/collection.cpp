#include "schedules/quality/collection.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "schedules/quality/shrink.h"

namespace retick::quality {
namespace {

Tick ticksFor(const std::vector<Hit>& hits) {
    return std::accumulate(hits.begin(), hits.end(), Tick{0},
                           [](Tick most, const Hit& hit) { return std::max(most, hit.ticks); });
}

void cutBehindHits(Candidate& candidate) {
    candidate.stimulus.resize(ticksFor(candidate.hits));
    candidate.profile.trace.truncate(candidate.stimulus.size());
}

}  // namespace

/// Gives each candidate its hits among the goals that `isMeant`.
void Collection::judgeAll(std::vector<Candidate>& candidates,
                          const std::function<bool(std::size_t)>& isMeant, Budget& budget) const {
    std::vector<std::size_t> meant;
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        if (isMeant(goal)) {
            meant.push_back(goal);
        }
    }
    std::vector<std::vector<Hit>> hits(meant.size());
    std::atomic<std::uint64_t> spent{0};
    const auto judgeOne = [&](std::size_t position) {
        Judge judge(subject_, inputs_, goals_);
        for (const Candidate& candidate : candidates) {
            if (budget.isCutShort() ||
                (!hits[position].empty() && hits[position].back().level == Fate::Endless)) {
                break;
            }
            hits[position].push_back(judge.test(meant[position], candidate.profile));
        }
        spent += judge.spent();
    };
    effort_.forEach(meant.size(), judgeOne, [&](std::size_t) { return describe_(); });
    budget.spend(spent);
    for (const std::vector<Hit>& ofGoal : hits) {
        for (std::size_t index = 0; index < ofGoal.size(); ++index) {
            if (ofGoal[index].level > Fate::Survived) {
                candidates[index].hits.push_back(ofGoal[index]);
            }
        }
    }
}

bool Collection::offer(std::vector<Candidate> candidates, Budget& searchBudget) {
    judgeAll(
        candidates, [&](std::size_t goal) { return goals_[goal].isOpen(); }, searchBudget);
    const std::size_t first = kept_.size();
    while (keepBest(candidates)) {
    }
    shrinkFrom(first, budget_.left() / 4);
    return kept_.size() > first;
}

bool Collection::keepBest(std::vector<Candidate>& candidates) {
    for (Candidate& candidate : candidates) {
        std::erase_if(candidate.hits,
                      [&](const Hit& hit) { return hit.level <= goals_[hit.goal].level; });
    }
    const auto best = std::max_element(candidates.begin(), candidates.end(),
                                       [](const Candidate& a, const Candidate& b) {
                                           return std::pair(a.hits.size(), ticksFor(b.hits)) <
                                                  std::pair(b.hits.size(), ticksFor(a.hits));
                                       });
    if (best == candidates.end() || best->hits.empty()) {
        return false;
    }
    for (const Hit& hit : best->hits) {
        goals_[hit.goal].level = hit.level;
    }
    cutBehindHits(*best);
    kept_.push_back(std::exchange(*best, {}));
    return true;
}

void Collection::shrinkFrom(std::size_t first, std::uint64_t ticks) {
    const std::size_t count = kept_.size() - first;
    std::atomic<std::uint64_t> spent{0};
    const auto shrinkOne = [&](std::size_t index) {
        // On Ctrl-C the one that is kept must still be whole.
        Candidate smaller = kept_[first + index];
        Judge judge(subject_, inputs_, goals_);
        shrink(
            smaller.stimulus, inputs_,
            [&](const Stimulus& stimulus) { return judge.keeps(stimulus, smaller.hits); },
            [&] { return judge.spent() < ticks / count && !budget_.isCutShort(); });
        judge.record(smaller.stimulus, smaller.profile);
        spent += judge.spent();
        kept_[first + index] = std::move(smaller);
    };
    effort_.forEach(count, shrinkOne, [&](std::size_t) { return describe_(); });
    budget_.spend(spent);
}

void Collection::trim() {
    std::vector<Candidate> all = kept_;
    for (Candidate& candidate : all) {
        candidate.hits.clear();
    }
    judgeAll(
        all, [&](std::size_t goal) { return goals_[goal].level > before_[goal].level; }, budget_);
    if (budget_.isCutShort()) {
        return;
    }
    // Shrinking for one goal may by chance have met another better.
    for (const Candidate& candidate : all) {
        for (const Hit& hit : candidate.hits) {
            goals_[hit.goal].level = std::max(goals_[hit.goal].level, hit.level);
        }
    }
    std::vector<std::size_t> meeting(goals_.size());
    for (Candidate& candidate : all) {
        std::erase_if(candidate.hits,
                      [&](const Hit& hit) { return hit.level != goals_[hit.goal].level; });
        for (const Hit& hit : candidate.hits) {
            ++meeting[hit.goal];
        }
    }
    kept_ = std::move(all);
    // Goals gather in the traces that meet most, so that the others can go.
    std::stable_sort(kept_.begin(), kept_.end(), [](const Candidate& a, const Candidate& b) {
        return a.hits.size() > b.hits.size();
    });
    for (std::size_t index = kept_.size(); index-- > 0;) {
        std::erase_if(kept_[index].hits, [&](const Hit& hit) { return meeting[hit.goal]-- > 1; });
    }
    std::erase_if(kept_, [](const Candidate& candidate) { return candidate.hits.empty(); });
    shrinkFrom(0, budget_.left());
}

void Collection::cutWorstEnd() {
    double worst = std::numeric_limits<double>::infinity();
    std::pair<Candidate*, std::size_t> cut{&kept_.front(), 0};
    for (Candidate& candidate : kept_) {
        std::vector<Hit>& hits = candidate.hits;
        std::stable_sort(hits.begin(), hits.end(),
                         [](const Hit& a, const Hit& b) { return a.ticks < b.ticks; });
        for (std::size_t left = 0; left < hits.size(); ++left) {
            const Tick saved = candidate.stimulus.size() - (left > 0 ? hits[left - 1].ticks : 0);
            if (const double loss =
                    static_cast<double>(hits.size() - left) / static_cast<double>(saved);
                loss < worst) {
                worst = loss;
                cut = {&candidate, left};
            }
        }
    }
    cut.first->hits.resize(cut.second);
    cutBehindHits(*cut.first);
    std::erase_if(kept_, [](const Candidate& candidate) { return candidate.hits.empty(); });
}

void Collection::takeLevelsFromHits() {
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        goals_[goal].level = before_[goal].level;
    }
    for (Candidate& candidate : kept_) {
        std::erase_if(candidate.hits,
                      [&](const Hit& hit) { return hit.level <= goals_[hit.goal].level; });
        for (const Hit& hit : candidate.hits) {
            goals_[hit.goal].level = hit.level;
        }
    }
}

void Collection::limit(Tick mostTicks) {
    const auto add = [](Tick sum, const Candidate& candidate) {
        return sum + candidate.stimulus.size();
    };
    const std::vector<Goal> met = goals_;
    while (std::accumulate(kept_.begin(), kept_.end(), Tick{0}, add) > mostTicks) {
        cutWorstEnd();
    }
    takeLevelsFromHits();
    // What is left may meet a lost goal too.
    const auto isLost = [&](std::size_t goal) { return goals_[goal].level < met[goal].level; };
    if (!budget_.isCutShort()) {
        Judge judge(subject_, inputs_, goals_);
        for (Candidate& candidate : kept_) {
            Profile profile;
            judge.record(candidate.stimulus, profile);
            candidate.profile = std::move(profile);
        }
        judgeAll(kept_, isLost, budget_);
        takeLevelsFromHits();
    }
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        goals_[goal].isLeftOut = isLost(goal);
    }
}

}  // namespace retick::quality
