#include "components/links/rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "components/glob.h"

namespace retick {
namespace {

constexpr std::uint64_t kMaxShift = 1000;

double bound(const Settings& setting) {
    if (setting.number(0) < 0) {
        setting.fail("a tolerance cannot be negative");
    }
    return setting.number(0);
}

std::size_t shift(const Settings& setting) {
    if (setting.count(0) > kMaxShift) {
        setting.fail(fmt::format("'{}' is past the limit of {} ticks", setting.key(), kMaxShift));
    }
    return setting.count(0);
}

void requireToleranceForm(const Settings& setting) {
    if (setting && !setting.isObject()) {
        setting.fail("a tolerance names its signal and its kind of bound",
                     R"(as in "tolerance": {"speed": {"abs": 0.01}}; "*" stands for all signals)");
    }
}

SignalRule toleranceOf(const Settings& setting) {
    requireToleranceForm(setting);
    setting.allowOnly({"abs", "rel", "lead", "lag"});
    return {.comparison = {.absolute = bound(setting["abs"]), .relative = bound(setting["rel"])},
            .lead = shift(setting["lead"]),
            .lag = shift(setting["lag"])};
}

/// One range as [first, last], or a list of them.
std::vector<TickRange> rangesOf(const Settings& setting) {
    const std::vector<Settings> items = setting.items();
    std::vector<TickRange> ranges;
    for (const Settings& range :
         !items.empty() && items[0].isList() ? items : std::vector{setting}) {
        const std::vector<Settings> ends = range.items();
        if (ends.size() != 2 || ends[0].count() > ends[1].count()) {
            range.fail("a range of ticks is [first, last]");
        }
        ranges.push_back({ends[0].count(), ends[1].count()});
    }
    return ranges;
}

std::vector<TickRange> joined(std::vector<TickRange> ranges) {
    std::sort(ranges.begin(), ranges.end(),
              [](TickRange a, TickRange b) { return a.first < b.first; });
    std::vector<TickRange> result;
    for (const TickRange& range : ranges) {
        if (!result.empty() && range.first <= result.back().last) {
            result.back().last = std::max(result.back().last, range.last);
        } else {
            result.push_back(range);
        }
    }
    return result;
}

}  // namespace

std::vector<std::string> Rules::validationKeys() {
    return {"ignore", "only", "ignore_extra", "tolerance", "volatile", "skip", "variables"};
}

void Rules::readValidation(const Settings& link) {
    using Volatility = Comparison::Volatility;
    readIgnored(link["ignore"]);
    addNames(Topic::Only, link["only"]);
    addNames(Topic::Variable, link["variables"]);
    hasOnly_ = bool{link["only"]};
    if (hasOnly_ && link["only"].texts().empty()) {
        link["only"].fail("an empty 'only' leaves nothing to compare");
    }
    allowsExtra_ = link["ignore_extra"].flag(false);
    requireToleranceForm(link["tolerance"]);
    for (const Settings& signal : link["tolerance"].members()) {
        const SignalRule& rule = add(Topic::Tolerance, signal.key(), signal).rule =
            toleranceOf(signal);
        longestShift_ = std::max({longestShift_, rule.lead, rule.lag});
    }
    if (link["volatile"].isObject()) {
        for (const Settings& signal : link["volatile"].members()) {
            add(Topic::Volatile, signal.key(), signal).rule.comparison.volatility =
                signal.choice({"any", "differs"}) == "any" ? Volatility::AnyValue
                                                           : Volatility::OtherValue;
        }
    } else {
        for (const std::string& name : link["volatile"].texts()) {
            add(Topic::Volatile, name, link["volatile"]).rule.comparison.volatility =
                Volatility::AnyValue;
        }
    }
    if (link["skip"].isList()) {
        add(Topic::Skip, "*", link["skip"]).rule.skipped = rangesOf(link["skip"]);
    } else {
        for (const Settings& signal : link["skip"].members()) {
            add(Topic::Skip, signal.key(), signal).rule.skipped = rangesOf(signal);
        }
    }
}

void Rules::readIgnored(const Settings& names) {
    addNames(Topic::Ignore, names);
}

void Rules::readRenamed(const Settings& renaming) {
    for (const Settings& name : renaming.members()) {
        add(Topic::Renamed, name.text(), name);
    }
}

void Rules::readDefaults(const Settings& defaults) {
    for (const Settings& input : defaults.members()) {
        input.value();
        add(Topic::Default, input.key(), input);
    }
}

void Rules::readUnknowns(const Settings& choice) {
    ignoresUnknowns_ = choice.choice({"exact", "ignore"}) == "ignore" || ignoresUnknowns_;
}

Rules::Entry& Rules::add(Topic topic, const std::string& pattern, const Settings& setting) {
    Entry& entry = entries_.emplace_back();
    entry.topic = topic;
    entry.pattern = pattern;
    entry.setting = setting;
    if (pattern.find_first_of("*?") == std::string::npos) {
        byName_.emplace(pattern, &entry);
    } else {
        patterns_.push_back(&entry);
    }
    return entry;
}

void Rules::addNames(Topic topic, const Settings& names) {
    for (const Settings& name : names.isText() ? std::vector{names} : names.items()) {
        add(topic, name.text(), name);
    }
}

const Rules::Entry* Rules::find(Topic topic, const std::string& name) const {
    for (auto [next, end] = byName_.equal_range(name); next != end; ++next) {
        if (next->second->topic == topic) {
            return next->second;
        }
    }
    const auto found = std::find_if(patterns_.rbegin(), patterns_.rend(), [&](const Entry* entry) {
        return entry->topic == topic && matchesName(entry->pattern, name);
    });
    return found == patterns_.rend() ? nullptr : *found;
}

bool Rules::ignores(const std::string& name) const {
    return find(Topic::Ignore, name) != nullptr;
}

bool Rules::compares(const std::string& name) const {
    return !ignores(name) && (!hasOnly_ || find(Topic::Only, name) != nullptr);
}

bool Rules::isExtraVariable(const std::string& name) const {
    return find(Topic::Variable, name) != nullptr;
}

SignalRule Rules::ruleFor(const std::string& name) const {
    const Entry* tolerance = find(Topic::Tolerance, name);
    SignalRule rule = tolerance != nullptr ? tolerance->rule : SignalRule();
    if (const Entry* entry = find(Topic::Volatile, name)) {
        rule.comparison.volatility = entry->rule.comparison.volatility;
    }
    if (const Entry* entry = find(Topic::Skip, name)) {
        rule.skipped = joined(entry->rule.skipped);
    }
    rule.comparison.allowsExtra = allowsExtra_;
    rule.comparison.ignoresUnknowns = ignoresUnknowns_;
    return rule;
}

Settings Rules::defaultFor(const std::string& name) const {
    const Entry* entry = find(Topic::Default, name);
    return entry != nullptr ? entry->setting : Settings();
}

void Rules::notice(const std::string& name) const {
    constexpr std::size_t kMostNoticed = 1000;
    if (entries_.empty()) {
        return;
    }
    if (const std::lock_guard lock(noticedMutex_); noticed_.size() < kMostNoticed) {
        noticed_.insert(name);
    }
    for (auto [next, end] = byName_.equal_range(name); next != end; ++next) {
        next->second->isUsed = true;
    }
    for (const Entry* entry : patterns_) {
        if (!entry->isUsed && matchesName(entry->pattern, name)) {
            entry->isUsed = true;
        }
    }
}

std::vector<Diagnostic> Rules::unused() const {
    const std::lock_guard lock(noticedMutex_);
    const std::vector<std::string> names(noticed_.begin(), noticed_.end());
    std::vector<Diagnostic> errors;
    for (const Entry& entry : entries_) {
        if (!entry.isUsed) {
            std::string message =
                fmt::format("no model of this schedule has a signal '{}'",
                            entry.topic == Topic::Renamed ? entry.setting.key() : entry.pattern);
            errors.push_back(
                entry.setting.key() == entry.pattern
                    ? entry.setting.keyDiagnostic(std::move(message), suggest(entry.pattern, names))
                    : entry.setting.diagnostic(std::move(message), suggest(entry.pattern, names)));
        }
    }
    return errors;
}

}  // namespace retick
