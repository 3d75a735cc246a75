// The link that compares the outputs with what the trace expects.
#pragma once

#include <memory>
#include <vector>

#include "components/links/rules.h"
#include "core/component.h"

namespace retick {

/// Reports the earliest divergence to the frame. To see every one, run a tick at a time and clear
/// the frame's divergence in between.
class Validate : public Component {
public:
    explicit Validate(std::shared_ptr<const Rules> rules = {});

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override;
    void reset() override;
    void advance(Rows& rows) override;
    void finish() override;
    std::optional<std::string> save() const override;

private:
    struct Check {
        Signal* signal;
        bool isCompared;
        SignalRule rule;
        /// A simulator that declares nothing has countless silent outputs, which are not counted.
        bool countsSilence = false;
        std::size_t group = 0;
        /// Whether a simulator that declares nothing gave it a value in this trace that nothing
        /// judged. It may have no column, or a bare name that was recorded from a `true`.
        bool hasValueUnchecked = false;

        /// How many ticks it is judged late.
        std::size_t reach() const { return std::max(rule.lead, rule.lag); }
    };

    /// Checks that count alike, so that those with idle columns are counted all at once.
    struct Group {
        const Check* sample;
        std::size_t size = 0;
        std::size_t awake = 0;
    };

    void bind();
    void groupChecks();
    void noteUnstated(const Rows& rows);
    void judgeAll(Tick first, bool isLast);
    void judge(Check& check, Tick first, Tick end);
    void count(const Check& check, const Column& stating, const Column& observing,
               std::size_t times, Tick first, Tick end);
    bool isWithinReach(const Check& check, Tick tick) const;
    void report(const Check& check, Tick tick);
    const Column& observed(const Check& check) const;

    std::shared_ptr<const Rules> rules_;
    Frame* frame_ = nullptr;
    /// Stands for an output that the simulator lacks.
    const Column* nothing_ = nullptr;
    /// One for each signal of the frame, and those among them that have an expectation.
    std::deque<Check> checks_;
    std::vector<Check*> active_;
    AwakeList awake_;
    std::vector<Group> groups_;
    /// The undeclared outputs that the trace has no column for.
    std::vector<Check*> unstated_;
    std::size_t columnsSeen_ = 0;
    /// Behind the last tick that has run.
    Tick end_ = 0;
};

}  // namespace retick
