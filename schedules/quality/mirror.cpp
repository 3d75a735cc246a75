#include "schedules/quality/mirror.h"

#include <fmt/format.h>

#include <algorithm>

namespace retick::quality {
namespace {

bool isPlainlySame(const Signal& signal, Row row) {
    const Kind kind = signal.expected->kind(row);
    if (signal.observed == nullptr) {
        return kind == Kind::Absent;
    }
    return kind == signal.observed->kind(row) && !hasBytes(kind) &&
           (kind <= Kind::Pure || signal.expected->word(row) == signal.observed->word(row));
}

/// Whether the schedule lets the second model do as it likes here.
bool isLeftOpen(const Value& expected, const Comparison& comparison) {
    return expected.kind() == Kind::Any ||
           (expected.kind() == Kind::Absent && comparison.allowsExtra) ||
           (comparison.ignoresUnknowns && expected.kind() == Kind::Logic);
}

Type outputType(const Signal* signal) {
    return signal != nullptr && signal->observed != nullptr ? signal->observed->type() : Type();
}

class Mirror : public Component {
public:
    Mirror(const Frame& recorder, std::shared_ptr<const Rules> rules)
        : recorder_(recorder), rules_(std::move(rules)) {}

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    std::optional<std::string> save() const override { return ""; }
    void restore(std::string_view /*state*/) override {}

    void advance(Rows& rows) override {
        for (const Signal& signal : frame_->signals()) {
            for (Row row = rows.next; signal.comparison && row < rows.end; ++row) {
                if (!isPlainlySame(signal, row) && !judge(signal, *signal.comparison, row)) {
                    break;
                }
            }
        }
        rows.next = rows.end;
    }

private:
    /// False if it has reported a difference.
    bool judge(const Signal& signal, Comparison comparison, Row row) {
        const Value first = signal.expected->value(row);
        const Value second = signal.observed != nullptr ? signal.observed->value(row) : Value();
        const Type secondType = outputType(&signal);
        // What does not match this way round is Validate's to report, or to find in a nearby tick.
        if (isLeftOpen(first, comparison) || !matches(first, second, secondType, comparison)) {
            return true;
        }
        // An array may have unknown digits in some of its elements.
        const bool hasUnknowns = comparison.ignoresUnknowns && first.kind() == Kind::Array;
        const Type firstType = outputType(recorder_.find(signal.name));
        comparison.allowsExtra = false;
        const Tick tick = frame_->tickAt(row);
        if (hasUnknowns || matches(second, first, firstType, comparison) ||
            isSkipped(signal.name, tick)) {
            return true;
        }
        const bool areTyped = firstType.base != Base::Untyped && secondType.base != Base::Untyped;
        std::string detail =
            areTyped && firstType.base != secondType.base
                ? fmt::format("{} against {}", firstType.describe(), secondType.describe())
                : explainMismatch(second, first, firstType, comparison);
        frame_->report(
            {.tick = tick, .signals = {{signal.name, first, second, {}, std::move(detail)}}});
        return false;
    }

    bool isSkipped(const std::string& name, Tick tick) const {
        const SignalRule rule = rules_->ruleFor(name);
        return std::any_of(
            rule.skipped.begin(), rule.skipped.end(),
            [tick](const TickRange& range) { return range.first <= tick && tick <= range.last; });
    }

    const Frame& recorder_;
    std::shared_ptr<const Rules> rules_;
    Frame* frame_ = nullptr;
};

}  // namespace

std::shared_ptr<Component> makeMirror(const Frame& recorder, std::shared_ptr<const Rules> rules) {
    return std::make_shared<Mirror>(recorder, std::move(rules));
}

}  // namespace retick::quality
