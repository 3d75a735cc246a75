// What a schedule says about single signals: which are compared, and how.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "components/settings.h"
#include "core/column.h"
#include "core/compare.h"

namespace retick {

/// Both ends are included.
struct TickRange {
    Tick first = 0;
    Tick last = 0;

    auto operator<=>(const TickRange&) const = default;
};

struct SignalRule {
    Comparison comparison{};
    /// How many ticks early or late a value may come.
    std::size_t lead = 0;
    std::size_t lag = 0;
    /// In order, and not overlapping.
    std::vector<TickRange> skipped{};
};

/// One object serves all models and threads of a schedule. By default all is compared exactly.
class Rules {
public:
    /// The keys that `readValidation` takes.
    static std::vector<std::string> validationKeys();
    void readValidation(const Settings& link);
    void readIgnored(const Settings& names);
    void readDefaults(const Settings& defaults);
    /// Only so that `unused` can tell of a name that no model has.
    void readRenamed(const Settings& renaming);
    /// Reads the key "x".
    void readUnknowns(const Settings& choice);

    bool ignores(const std::string& name) const;
    /// Whether `ignore` and `only` leave it to be compared.
    bool compares(const std::string& name) const;
    /// Whether `variables` names it, so that it is recorded behind `%%`.
    bool isExtraVariable(const std::string& name) const;
    SignalRule ruleFor(const std::string& name) const;
    /// The setting that gives an input without a column its value. It is left out if there is none.
    Settings defaultFor(const std::string& name) const;
    /// The greatest lead or lag.
    std::size_t longestShift() const { return longestShift_; }
    bool ignoresUnknowns() const { return ignoresUnknowns_; }

    /// Tells the settings that a model has this signal.
    void notice(const std::string& name) const;
    /// An error for each setting that has met no signal so far.
    std::vector<Diagnostic> unused() const;

private:
    enum class Topic : std::uint8_t {
        Renamed,
        Ignore,
        Only,
        Variable,
        Tolerance,
        Volatile,
        Skip,
        Default
    };
    struct Entry {
        Topic topic;
        std::string pattern;
        Settings setting;
        SignalRule rule{};
        mutable std::atomic<bool> isUsed{false};
    };

    Entry& add(Topic topic, const std::string& pattern, const Settings& setting);
    void addNames(Topic topic, const Settings& names);
    /// The entry of just this name, or else the last pattern that matches.
    const Entry* find(Topic topic, const std::string& name) const;

    std::deque<Entry> entries_;
    std::unordered_multimap<std::string, const Entry*> byName_;
    std::vector<const Entry*> patterns_;
    std::size_t longestShift_ = 0;
    /// Some of the names met, to offer in the place of a misspelt one.
    mutable std::set<std::string> noticed_;
    mutable std::mutex noticedMutex_;
    bool hasOnly_ = false;
    bool allowsExtra_ = false;
    bool ignoresUnknowns_ = false;
};

}  // namespace retick
