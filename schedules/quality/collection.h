// The stimuli that have met a goal, kept few and short.
#pragma once

#include <string>
#include <vector>

#include "schedules/quality/goals.h"

namespace retick::quality {

struct Candidate {
    /// Runs without a fault.
    Stimulus stimulus{};
    Profile profile{};
    std::vector<Hit> hits{};
};

class Collection {
public:
    /// It raises the levels of `goals` as they are met. Shrinking is paid from `budget`.
    Collection(const Subject& subject, const InputSpace& inputs, std::vector<Goal>& goals,
               Budget& budget, const Effort& effort, std::function<std::string()> describe)
        : subject_(subject),
          inputs_(inputs),
          goals_(goals),
          before_(goals),
          budget_(budget),
          effort_(effort),
          describe_(std::move(describe)) {}

    const std::vector<Candidate>& kept() const { return kept_; }

    /// Keeps and shrinks those that meet an open goal, and tells whether there were any. Running
    /// them on the mutants is paid from `searchBudget`.
    bool offer(std::vector<Candidate> candidates, Budget& searchBudget);
    /// Shrinks each again for the goals that no other meets, and drops it if there are none.
    void trim();
    /// Cuts off the ends that meet the fewest goals for their ticks, until all together are short
    /// enough. A goal that is lost that way is marked.
    void limit(Tick mostTicks);

private:
    void judgeAll(std::vector<Candidate>& candidates,
                  const std::function<bool(std::size_t)>& isMeant, Budget& budget) const;
    bool keepBest(std::vector<Candidate>& candidates);
    /// Shrinks those from `first` on, with so many ticks for all.
    void shrinkFrom(std::size_t first, std::uint64_t ticks);
    void cutWorstEnd();
    void takeLevelsFromHits();

    const Subject& subject_;
    const InputSpace& inputs_;
    std::vector<Goal>& goals_;
    const std::vector<Goal> before_;
    Budget& budget_;
    const Effort& effort_;
    std::function<std::string()> describe_;
    std::vector<Candidate> kept_;
};

}  // namespace retick::quality
