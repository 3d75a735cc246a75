#include "components/links/validate.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/compare.h"

namespace retick {
namespace {

/// Each one looks at every signal, so a tick with many unknown names gets only a few.
constexpr std::size_t kMostSuggestions = 20;

std::string suggestOutput(Frame& frame, const std::string& name) {
    std::vector<std::string> outputs;
    for (const Signal& signal : frame.signals()) {
        if (signal.observed != nullptr) {
            outputs.push_back(signal.name);
        }
    }
    return suggest(name, outputs);
}

/// Such an output stays in the frame, also for later traces in which it never comes.
bool isUndeclared(const Frame& frame, const Signal& signal) {
    return frame.hasOpenOutputs && signal.observed != nullptr &&
           signal.observed->type().base == Base::Untyped;
}

Tick before(Tick tick, std::size_t distance) {
    return tick - std::min<Tick>(tick, distance);
}

/// Calls `visit` for each run of rows within the ticks [first, end) that is neither skipped nor
/// behind the divergence.
template <typename Visit>
void forComparedRows(const Frame& frame, const std::vector<TickRange>& skipped, Tick first,
                     Tick end, Visit visit) {
    if (frame.outcome.divergence) {
        end = std::min(end, frame.outcome.divergence->tick + 1);
    }
    for (const TickRange& range : skipped) {
        if (first < end && range.last >= first) {
            visit(frame.rowOf(first), frame.rowOf(std::clamp(range.first, first, end)));
            first = std::min(range.last, end - 1) + 1;
        }
    }
    if (first < end) {
        visit(frame.rowOf(first), frame.rowOf(end));
    }
}

}  // namespace

Validate::Validate(std::shared_ptr<const Rules> rules)
    : rules_(rules ? std::move(rules) : std::make_shared<Rules>()) {}

void Validate::connect(Wiring& wiring) {
    frame_ = &wiring.frame();
    frame_->delay = std::max(frame_->delay, rules_->longestShift());
    nothing_ = &frame_->addColumn({});
}

void Validate::reset() {
    for (Check& check : checks_) {
        check.hasValueUnchecked = false;
    }
    end_ = 0;
}

std::optional<std::string> Validate::save() const {
    return frame_->delay == 0 ? std::optional<std::string>("") : std::nullopt;
}

void Validate::bind() {
    std::deque<Signal>& signals = frame_->signals();
    while (checks_.size() < signals.size()) {
        Signal& signal = signals[checks_.size()];
        rules_->notice(signal.name);
        checks_.push_back({&signal, rules_->compares(signal.name), rules_->ruleFor(signal.name)});
    }
    active_.clear();
    unstated_.clear();
    awake_ = {};
    for (Check& check : checks_) {
        Signal& signal = *check.signal;
        signal.isExtra =
            signal.isExtra || (rules_->isExtraVariable(signal.name) && signal.observed != nullptr);
        if (!check.isCompared || (signal.isAsserted && !signal.isStated)) {
            continue;
        }
        if (signal.expected == nullptr && signal.observed != nullptr && !signal.isExtra &&
            frame_->listsWhatIsPresent) {
            signal.expected = &frame_->addColumn(signal.observed->type());
        }
        if (signal.expected != nullptr) {
            // A tick that does not state an extra variable says nothing about it.
            check.rule.comparison.allowsExtra = check.rule.comparison.allowsExtra || signal.isExtra;
            signal.comparison = check.rule.comparison;
            check.countsSilence = observed(check).type().base != Base::Untyped;
            active_.push_back(&check);
            awake_.add(signal.expected, signal.observed);
        } else if (isUndeclared(*frame_, signal) && !signal.isExtra) {
            unstated_.push_back(&check);
        }
    }
    groupChecks();
    columnsSeen_ = frame_->columnCount();
}

void Validate::groupChecks() {
    const auto traitsOf = [](const Check* check) {
        const SignalRule& rule = check->rule;
        return std::tie(check->countsSilence, rule.comparison.allowsExtra, rule.lead, rule.lag,
                        rule.skipped);
    };
    std::map<decltype(traitsOf(nullptr)), std::size_t> numbers;
    groups_.clear();
    for (Check* check : active_) {
        check->group = numbers.try_emplace(traitsOf(check), groups_.size()).first->second;
        if (check->group == groups_.size()) {
            groups_.push_back({check});
        }
        ++groups_[check->group].size;
    }
}

const Column& Validate::observed(const Check& check) const {
    return check.signal->observed != nullptr ? *check.signal->observed : *nothing_;
}

void Validate::advance(Rows& rows) {
    if (columnsSeen_ != frame_->columnCount()) {
        bind();
    }
    const Tick first = frame_->tickAt(rows.next);
    end_ = frame_->tickAt(rows.end);
    judgeAll(first, false);
    noteUnstated(rows);
    rows.next = rows.end;
}

void Validate::noteUnstated(const Rows& rows) {
    for (Check* check : unstated_) {
        const Column& column = *check->signal->observed;
        for (Row row = rows.next; row < rows.end && !check->hasValueUnchecked && !column.isIdle();
             ++row) {
            check->hasValueUnchecked = column.present(row);
        }
    }
}

/// The ticks from `first` on have just run. A check that looks ahead stays behind, until the last.
void Validate::judgeAll(Tick first, bool isLast) {
    const auto from = [&](const Check& check) { return before(first, check.reach()); };
    const auto to = [&](const Check& check) { return before(end_, isLast ? 0 : check.reach()); };
    const std::span<const std::uint32_t> awake = awake_.items();
    for (const std::uint32_t number : awake) {
        Check& check = *active_[number];
        judge(check, from(check), to(check));
    }
    for (const std::uint32_t number : awake) {
        const Check& check = *active_[number];
        count(check, *check.signal->expected, observed(check), 1, from(check), to(check));
        ++groups_[check.group].awake;
    }
    for (Group& group : groups_) {
        if (const std::size_t idle = group.size - std::exchange(group.awake, 0); idle > 0) {
            const Check& sample = *group.sample;
            count(sample, *nothing_, *nothing_, idle, from(sample), to(sample));
        }
    }
}

void Validate::judge(Check& check, Tick first, Tick end) {
    const Column& expected = *check.signal->expected;
    const Column& actual = observed(check);
    const Comparison& comparison = check.rule.comparison;
    const bool sameIsFine = comparison.volatility != Comparison::Volatility::OtherValue;
    forComparedRows(*frame_, check.rule.skipped, first, end, [&](Row row, Row last) {
        for (; (row = sameIsFine ? skipSameCells(expected, actual, row, last) : row) < last;
             ++row) {
            if (expected.kind(row) != Kind::Any &&
                !matches(expected.value(row), actual.value(row), actual.type(), comparison) &&
                !isWithinReach(check, frame_->tickAt(row))) {
                report(check, frame_->tickAt(row));
                break;
            }
            if (expected.kind(row) == Kind::Pure && actual.kind(row) > Kind::Bool &&
                actual.type().base == Base::Untyped) {
                check.hasValueUnchecked = true;
            }
        }
    });
}

void Validate::count(const Check& check, const Column& stating, const Column& observing,
                     std::size_t times, Tick first, Tick end) {
    const Kind* expected = stating.kinds();
    const Kind* actual = observing.kinds();
    const Comparison& comparison = check.rule.comparison;
    const std::uint64_t* words = stating.words();
    const Kind leastStated = comparison.allowsExtra ? Kind::Any : Kind::Absent;
    Outcome& outcome = frame_->outcome;
    std::uint64_t open = end - first;
    forComparedRows(*frame_, check.rule.skipped, first, end, [&](Row row, Row last) {
        std::uint32_t stated = 0;
        std::uint32_t silent = 0;
        for (Row at = row; at < last; ++at) {
            stated +=
                static_cast<unsigned>((expected[at] != Kind::Any) & (expected[at] >= leastStated));
        }
        for (Row at = row; at < last && !check.countsSilence; ++at) {
            const bool isNone = ((expected[at] == Kind::Absent) & !comparison.allowsExtra) |
                                ((expected[at] == Kind::Bool) & (words[at] == 0));
            silent += static_cast<unsigned>(isNone & (actual[at] == Kind::Absent));
        }
        for (Row at = row; at < last && comparison.ignoresUnknowns; ++at) {
            if (expected[at] == Kind::Logic) {
                ++outcome.unknownsIgnored;
                // With no known digit it says as little as a don't-care.
                stated -= static_cast<unsigned>(stating.bytes(at).find_first_of("01") ==
                                                std::string_view::npos);
            }
        }
        open -= stated;
        outcome.valuesCompared += times * (stated - silent);
    });
    outcome.leavesValuesOpen = outcome.leavesValuesOpen || open > 0;
}

/// Both sides need a partner, or a lost pulse and an extra one would match the silence beside them.
bool Validate::isWithinReach(const Check& check, Tick tick) const {
    const Column& actual = observed(check);
    const auto anyMatch = [&](std::size_t earlier, std::size_t later, bool movesObserved) {
        // Before the trace and behind it there is silence, so a pulse in its first tick may move
        // too.
        const Column& fixed = movesObserved ? *check.signal->expected : actual;
        if (fixed.kind(frame_->rowOf(tick)) == Kind::Absent && !actual.type().isVariable &&
            (tick < earlier || tick + later >= end_)) {
            return true;
        }
        for (Tick other = before(tick, earlier); other <= tick + later && other < end_; ++other) {
            if (other != tick &&
                matches(check.signal->expected->value(frame_->rowOf(movesObserved ? tick : other)),
                        actual.value(frame_->rowOf(movesObserved ? other : tick)), actual.type(),
                        check.rule.comparison)) {
                return true;
            }
        }
        return false;
    };
    const SignalRule& rule = check.rule;
    return anyMatch(rule.lead, rule.lag, true) && anyMatch(rule.lag, rule.lead, false);
}

void Validate::report(const Check& check, Tick tick) {
    const Row row = frame_->rowOf(tick);
    const Column& expected = *check.signal->expected;
    const Column& actual = observed(check);
    const Type& type = actual.type();
    Difference difference{check.signal->name, expected.value(row), actual.value(row)};
    if (expected.kind(row) == Kind::Absent) {
        difference.expected = type.rest();
    } else {
        difference.place = expected.place(row);
    }
    difference.detail =
        explainMismatch(difference.expected, difference.observed, type, check.rule.comparison);
    if (difference.expected.kind() != Kind::Pure) {
        difference.expected = type.fit(difference.expected).value_or(difference.expected);
    }
    if (check.signal->observed == nullptr && !frame_->hasOpenOutputs) {
        difference.detail = "the simulator has no such output";
        const std::optional<Divergence>& known = frame_->outcome.divergence;
        const bool isAmongFirst =
            !known || known->tick != tick || known->signals.size() < kMostSuggestions;
        if (const std::string near = isAmongFirst ? suggestOutput(*frame_, difference.name) : "";
            !near.empty()) {
            difference.detail += "; " + near;
        }
    }
    frame_->report({.tick = tick, .signals = {std::move(difference)}});
}

void Validate::finish() {
    if (end_ == 0) {
        return;
    }
    Outcome& outcome = frame_->outcome;
    judgeAll(end_, true);
    for (const Check& check : checks_) {
        const Signal& signal = *check.signal;
        if (signal.observed != nullptr && !signal.comparison && !signal.isExtra) {
            outcome.leavesValuesOpen = true;
        }
        if (!check.isCompared || signal.isAsserted) {
            continue;
        }
        if (check.hasValueUnchecked || (signal.observed != nullptr && signal.expected == nullptr &&
                                        (signal.isExtra ? rules_->isExtraVariable(signal.name)
                                                        : !isUndeclared(*frame_, signal)))) {
            outcome.unchecked.push_back(signal.name);
        }
        if (signal.observed == nullptr && signal.expected != nullptr && !frame_->hasOpenOutputs &&
            !frame_->listsWhatIsPresent) {
            throw Error(
                fmt::format("the trace has a column '{}', but the simulator has no such output",
                            signal.name),
                R"(to leave the column out, list it under "ignore" in the validate link)");
        }
    }
    // The order in which an open link meets its names depends on the traces that it ran before.
    if (frame_->hasOpenOutputs) {
        std::sort(outcome.unchecked.begin(), outcome.unchecked.end());
    }
}

}  // namespace retick
