// A tick more makes most points run once more, which says little. So the search goes on first from
// the stimuli whose news is about a point that few of the last ticks have reached.
#include "schedules/quality/frontier.h"

#include <fmt/format.h>

#include <bit>
#include <map>

#include "schedules/results/failure_text.h"

namespace retick::quality {
namespace {

constexpr std::size_t kMostStimuli = 4096;

/// Small counts are told apart, and large ones by their order of magnitude.
std::uint64_t gradeOf(std::uint64_t count) {
    constexpr std::uint64_t kExact = 16;
    return count < kExact ? count : kExact + std::bit_width(count);
}

class Frontier {
public:
    Frontier(const Subject& subject, const InputSpace& inputs)
        : inputs_(inputs),
          probe_(subject.instrumented->startProbe()),
          rig_(subject, {.job = Rig::Job::Run, .substitute = probe_}),
          totals_(subject.instrumented->points().size()),
          grades_(totals_.size()),
          reaching_(totals_.size()) {}

    /// Tries each letter behind the most promising stimulus. False if none is left.
    bool expand(const std::function<bool(Tick)>& goesOn) {
        if (waiting_.empty() || found.size() >= kMostStimuli) {
            return false;
        }
        Stimulus stimulus = std::move(waiting_.extract(waiting_.begin()).mapped());
        const std::vector<std::uint64_t> before =
            run(stimulus).value_or(std::vector<std::uint64_t>(totals_.size()));
        std::vector<std::pair<Stimulus, std::vector<std::size_t>>> news;
        stimulus.emplace_back();
        bool isWithinBudget = true;
        for (auto letter = inputs_.letters().begin();
             letter != inputs_.letters().end() && isWithinBudget; ++letter) {
            stimulus.back() = *letter;
            const std::optional<std::vector<std::uint64_t>> counts = run(stimulus);
            if (std::vector<std::size_t> points =
                    counts ? note(*counts, before) : std::vector<std::size_t>();
                !points.empty()) {
                news.emplace_back(stimulus, std::move(points));
            }
            isWithinBudget = goesOn(stimulus.size());
        }
        for (auto& [longer, points] : news) {
            const std::size_t rarest = *std::min_element(
                points.begin(), points.end(),
                [this](std::size_t a, std::size_t b) { return reaching_[a] < reaching_[b]; });
            found.push_back(longer);
            waiting_.emplace(reaching_[rarest], std::move(longer));
        }
        return isWithinBudget;
    }

    std::vector<Stimulus> found;

private:
    /// How often each point ran, unless the model failed.
    std::optional<std::vector<std::uint64_t>> run(const Stimulus& stimulus) {
        inputs_.write(stimulus, trace_);
        const bool fails = isFault(rig_.run(trace_));
        const std::span<const std::uint64_t> totals = probe_->counts();
        std::vector<std::uint64_t> counts(totals.size());
        for (std::size_t point = 0; point < totals.size(); ++point) {
            counts[point] = totals[point] - std::exchange(totals_[point], totals[point]);
        }
        return fails ? std::nullopt : std::optional(std::move(counts));
    }

    /// Tells the points that ran more often than ever.
    std::vector<std::size_t> note(const std::vector<std::uint64_t>& counts,
                                  const std::vector<std::uint64_t>& before) {
        std::vector<std::size_t> points;
        for (std::size_t point = 0; point < counts.size(); ++point) {
            reaching_[point] += counts[point] > before[point] ? 1 : 0;
            if (gradeOf(counts[point]) > grades_[point]) {
                grades_[point] = gradeOf(counts[point]);
                points.push_back(point);
            }
        }
        return points;
    }

    const InputSpace& inputs_;
    std::shared_ptr<Probe> probe_;
    Rig rig_;
    TraceBuffer trace_;
    std::vector<std::uint64_t> totals_;
    std::vector<std::uint64_t> grades_;
    /// For each point, in how many stimuli the last tick reached it.
    std::vector<std::uint64_t> reaching_;
    std::multimap<std::uint64_t, Stimulus> waiting_{{0, Stimulus()}};
};

}  // namespace

std::vector<Stimulus> findFrontier(const Subject& subject, const InputSpace& inputs,
                                   std::uint64_t ticks, Budget& budget, const Effort& effort) {
    Frontier frontier(subject, inputs);
    const std::uint64_t reserve = budget.left() - std::min(budget.left(), ticks);
    const auto goesOn = [&](Tick length) {
        budget.spend(subject.costOf(length));
        effort.onProgress([&] {
            return fmt::format("{}: {} into the source", subject.name(),
                               counted(frontier.found.size(), "way"));
        });
        return budget.left() > reserve && !budget.isCutShort();
    };
    while (frontier.expand(goesOn)) {
    }
    return std::move(frontier.found);
}

}  // namespace retick::quality
