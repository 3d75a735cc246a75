#include "schedules/quality/input_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace retick::quality {
namespace {

constexpr std::size_t kMostLetters = 1 << 16;
constexpr std::size_t kSampledLetters = 96;

bool has(const Letter& letter, std::uint32_t input) {
    return std::ranges::binary_search(letter, input, {}, &Given::input);
}

template <typename Items>
const auto& anyOf(const Items& items, Random& random) {
    return items[random() % items.size()];
}

/// The letter does not have that input yet.
void give(Letter& letter, std::uint32_t input, Value value) {
    const auto place = std::ranges::lower_bound(letter, input, {}, &Given::input);
    letter.insert(place, {input, std::move(value)});
}

Tick longestFor(const Interface& interface) {
    constexpr std::uint64_t kMostWords = 1 << 20;
    return std::clamp<Tick>(kMostWords / (interface.tickWords + 1), 16, 1 << 15);
}

}  // namespace

/// Chances are in sixteenths.
struct InputSpace::Manner {
    enum class Values : std::uint8_t { Named, Choices, Any };

    /// For each input. Empty if each tick has just one.
    std::vector<unsigned> presence;
    unsigned steadiness;
    Values values;
};

void InputSpace::findDomains(const std::vector<Value>& hints) {
    std::unordered_map<std::string, std::shared_ptr<const Domain>> known;
    // With more values than this, no search can try all letters anyway.
    std::size_t listable = 4 * kMostLetters;
    for (const Port& port : ports_) {
        const Range range = port.range.value_or(Range{});
        std::shared_ptr<const Domain>& domain =
            known[fmt::format("{} {} {} {}", port.type.describe(), port.type.isVariable,
                              literal(range.low), literal(range.high))];
        if (!domain) {
            domain =
                std::make_shared<Domain>(domainOf(port, hints, std::min(listable, kMostLetters)));
            listable -= domain->isComplete ? std::min(listable, domain->choices.size()) : 0;
        }
        domains_.push_back(domain);
        if (!domain->mayRest && domain->choices.empty()) {
            throw Error(fmt::format("no value in the range of '{}' is {}", port.name,
                                    port.type.describe()));
        }
        if (!domain->isComplete && whyIncomplete_.empty()) {
            whyIncomplete_ = fmt::format("the input '{}' has too many values{}", port.name,
                                         port.type.base == Base::Integer && port.type.shape.empty()
                                             ? R"(; a "range" under "signals" narrows it)"
                                             : "");
        }
    }
}

InputSpace::InputSpace(const Interface& interface)
    : ports_(interface.inputs), longestStimulus_(longestFor(interface)) {
    findDomains(interface.hints);
    for (std::uint32_t input = 0; input < ports_.size(); ++input) {
        numbers_.emplace(ports_[input].name, input);
    }
    for (const Relation& relation : interface.relations) {
        Bond bond{relation.form, {}};
        for (const std::string& name : relation.names) {
            if (const auto input = numbers_.find(name);
                input != numbers_.end() && !choices(input->second).empty()) {
                bond.inputs.push_back(input->second);
            }
        }
        if (bond.inputs.size() > 1) {
            bonds_.push_back(std::move(bond));
        }
    }
    if (interface.isOpen) {
        whyIncomplete_ = "the simulator does not declare its inputs";
    }
    Letter letter;
    if (std::size_t steps = 0; isComplete() && !enumerate(letter, 0, steps)) {
        whyIncomplete_ =
            fmt::format("one tick has more than {} combinations of inputs", kMostLetters);
    }
    if (!isComplete()) {
        sample();
    }
    std::stable_sort(letters_.begin(), letters_.end(),
                     [](const Letter& a, const Letter& b) { return a.size() < b.size(); });
}

bool InputSpace::isRestricted() const {
    return !bonds_.empty() || std::any_of(ports_.begin(), ports_.end(),
                                          [](const Port& port) { return port.range.has_value(); });
}

/// Adds every letter that has more inputs from `first` on. False if they are too many.
bool InputSpace::enumerate(Letter& letter, std::uint32_t first, std::size_t& steps) {
    constexpr std::size_t kMostTogether = 20;
    if (brokenBond(letter, true) != nullptr) {
        return true;
    }
    if (allows(letter)) {
        letters_.push_back(letter);
    }
    if (letters_.size() > kMostLetters || letter.size() > kMostTogether ||
        ++steps > 4 * kMostLetters) {
        return false;
    }
    for (std::uint32_t input = first; input < ports_.size(); ++input) {
        for (const Value& value : choices(input)) {
            letter.push_back({input, value});
            if (!enumerate(letter, input + 1, steps)) {
                return false;
            }
            letter.pop_back();
        }
    }
    return true;
}

void InputSpace::sample() {
    letters_.clear();
    Random random;
    const auto add = [&](Letter letter) {
        mend(letter, random);
        if (std::find(letters_.begin(), letters_.end(), letter) == letters_.end()) {
            letters_.push_back(std::move(letter));
        }
    };
    add({});
    for (std::uint32_t input = 0; input < std::min(ports_.size(), 4 * kSampledLetters); ++input) {
        const Domain& domain = *domains_[input];
        std::vector<Value> values = domain.isComplete ? domain.named : std::vector<Value>();
        values.insert(values.end(), domain.choices.begin(),
                      domain.choices.begin() + std::min(domain.choices.size(), kSampledLetters));
        values.resize(std::min(values.size(), 1 + 2 * kSampledLetters / ports_.size()));
        for (Value& value : values) {
            add({{input, std::move(value)}});
        }
    }
    Stimulus drawn;
    while (drawn.size() < kSampledLetters) {
        extend(drawn, 1, random);
        add(drawn.back());
    }
}

const InputSpace::Bond* InputSpace::brokenBond(const Letter& letter, bool onlyExclusive) const {
    const auto isGiven = [&](std::uint32_t input) { return has(letter, input); };
    for (const Bond& bond : bonds_) {
        if (bond.form == Relation::Form::Exclusive
                ? std::count_if(bond.inputs.begin(), bond.inputs.end(), isGiven) > 1
                : !onlyExclusive && isGiven(bond.inputs[0]) && !isGiven(bond.inputs[1])) {
            return &bond;
        }
    }
    return nullptr;
}

bool InputSpace::allows(const Letter& letter) const {
    for (std::uint32_t input = 0; input < ports_.size(); ++input) {
        if (!domains_[input]->mayRest && !has(letter, input)) {
            return false;
        }
    }
    return brokenBond(letter) == nullptr;
}

void InputSpace::mend(Letter& letter, Random& random) const {
    // After some rounds inputs are only dropped, which always ends.
    std::size_t round = 0;
    while (const Bond* bond = brokenBond(letter)) {
        const bool isImplication = bond->form == Relation::Form::Implies;
        if (isImplication && ++round <= bonds_.size()) {
            give(letter, bond->inputs[1], anyOf(choices(bond->inputs[1]), random));
        } else {
            const std::uint32_t dropped =
                isImplication ? bond->inputs[0] : anyOf(bond->inputs, random);
            std::erase_if(letter, [dropped](const Given& given) { return given.input == dropped; });
        }
    }
    Letter missing;
    for (std::uint32_t input = 0; input < ports_.size(); ++input) {
        if (!domains_[input]->mayRest && !has(letter, input)) {
            missing.push_back({input, anyOf(choices(input), random)});
        }
    }
    const auto added = letter.insert(letter.end(), missing.begin(), missing.end());
    std::ranges::inplace_merge(letter, added, {}, &Given::input);
}

Letter InputSpace::draw(const Manner& manner, const Letter& last, Random& random) const {
    Letter letter;
    const std::size_t only = random() % (ports_.size() + 1);
    auto before = last.begin();
    for (std::uint32_t input = 0; input < ports_.size(); ++input) {
        const Domain& domain = *domains_[input];
        const Given* was = before != last.end() && before->input == input ? &*before++ : nullptr;
        if (random() % 16 < manner.steadiness) {
            if (was != nullptr) {
                letter.push_back(*was);
            }
        } else if (!domain.choices.empty() &&
                   (manner.presence.empty() ? input == only
                                            : random() % 16 < manner.presence[input])) {
            const bool isNamed = manner.values == Manner::Values::Named && !domain.named.empty();
            const bool isDrawn = manner.values == Manner::Values::Any && !domain.isComplete;
            letter.push_back({input, isDrawn
                                         ? randomValue(ports_[input], random)
                                         : anyOf(isNamed ? domain.named : domain.choices, random)});
        }
    }
    mend(letter, random);
    return letter;
}

void InputSpace::extend(Stimulus& stimulus, Tick ticks, Random& random) const {
    constexpr std::array kChances = {0U, 1U, 4U, 8U, 8U, 12U, 15U, 16U};
    constexpr std::array kSteadiness = {0U, 0U, 0U, 8U, 14U};
    const std::size_t end = stimulus.size() + ticks;
    while (stimulus.size() < end) {
        Manner manner{{}, anyOf(kSteadiness, random), static_cast<Manner::Values>(random() % 3)};
        const unsigned common = kChances[1 + random() % (kChances.size() - 2)];
        const std::uint64_t style = random() % 5;
        for (std::size_t input = 0; input < ports_.size() && style > 0; ++input) {
            manner.presence.push_back(style == 1   ? 8
                                      : style == 2 ? common
                                                   : anyOf(kChances, random));
        }
        const std::size_t until =
            std::min<std::size_t>(end, stimulus.size() + 1 + random() % (2 * ticks));
        while (stimulus.size() < until) {
            stimulus.push_back(draw(manner, stimulus.empty() ? Letter() : stimulus.back(), random));
        }
    }
}

void InputSpace::write(std::span<const Letter> stimulus, TraceBuffer& trace) const {
    trace.truncate(0);
    trace.statesExpectations = false;
    for (std::size_t input = trace.names().size(); input < ports_.size(); ++input) {
        trace.name(ports_[input].name, Side::Input);
    }
    for (const Letter& letter : stimulus) {
        trace.addTick();
        for (const Given& given : letter) {
            trace.add(given.input, given.value);
        }
    }
}

Stimulus InputSpace::read(const TraceBuffer& trace) const {
    std::vector<std::uint32_t> inputs;
    for (const TraceBuffer::Name& name : trace.names()) {
        const auto found = name.side == Side::Input ? numbers_.find(name.text) : numbers_.end();
        inputs.push_back(found != numbers_.end() ? found->second : ports_.size());
    }
    Stimulus stimulus(trace.size());
    for (Tick tick = 0; tick < trace.size(); ++tick) {
        for (const TraceBuffer::Cell& cell : trace.cells(tick)) {
            if (const std::uint32_t input = inputs[cell.name]; input < ports_.size()) {
                const Type& type = ports_[input].type;
                const Value given = trace.value(cell);
                if (Value value = type.fit(given).value_or(given); value != type.rest()) {
                    stimulus[tick].push_back({input, std::move(value)});
                }
            }
        }
        std::ranges::sort(stimulus[tick], {}, &Given::input);
    }
    return stimulus;
}

}  // namespace retick::quality
