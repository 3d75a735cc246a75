#include "schedules/quality/input_space.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace retick::quality {
namespace {

constexpr std::size_t kMostLetters = 1 << 16;
constexpr std::size_t kSampledLetters = 96;

bool isBelow(const Value& left, const Value& right) {
    if (isInteger(left.kind()) && isInteger(right.kind())) {
        return !difference(left, right).fitsIn(kMaxValueWidth + 1, false);
    }
    return left.asReal() < right.asReal();
}

bool isWithin(const std::optional<Range>& range, const Value& value) {
    if (range && value.kind() == Kind::Array) {
        const std::vector<Value> elements = value.elements();
        return std::all_of(elements.begin(), elements.end(),
                           [&](const Value& element) { return isWithin(range, element); });
    }
    const bool isNumber = isInteger(value.kind()) || isReal(value.kind());
    return !range || !isNumber || !(isBelow(value, range->low) || isBelow(range->high, value));
}

/// The ends of an integer input, where they are worth a try.
std::optional<Range> endsOf(const Port& port) {
    const Type& type = port.type;
    if (port.range || type.base != Base::Integer || type.width > 32 ||
        (type.isSigned && type.width == 32)) {
        return port.range;
    }
    const std::int64_t count = std::int64_t{1} << type.width;
    return type.isSigned ? Range{Value::integer(-count / 2), Value::integer(count / 2 - 1)}
                         : Range{Value::integer(0), Value::integer(count - 1)};
}

bool has(const Letter& letter, std::uint32_t input) {
    return std::any_of(letter.begin(), letter.end(),
                       [input](const Given& given) { return given.input == input; });
}

template <typename Items>
const auto& anyOf(const Items& items, Random& random) {
    return items[random() % items.size()];
}

void give(Letter& letter, std::uint32_t input, Value value) {
    std::erase_if(letter, [input](const Given& given) { return given.input == input; });
    letter.insert(std::find_if(letter.begin(), letter.end(),
                               [input](const Given& given) { return given.input > input; }),
                  {input, std::move(value)});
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

InputSpace::Domain InputSpace::domainOf(const Port& port, const std::vector<Value>& hints) {
    const Type& type = port.type;
    Domain domain{.mayRest = isWithin(port.range, type.rest())};
    const auto offer = [&](std::vector<Value>& to, const Value& value) {
        const std::optional<Value> fitted = type.fit(value);
        if (fitted && fitted->present() && *fitted != type.rest() &&
            isWithin(port.range, *fitted) && std::find(to.begin(), to.end(), *fitted) == to.end()) {
            to.push_back(*fitted);
        }
    };
    const bool isScalar = type.shape.empty();
    if (isScalar && (type.base == Base::Pure || (type.base == Base::Untyped && !port.range))) {
        return {{Value::pure()}, {}, type.base == Base::Pure};
    }
    if (isScalar && type.base == Base::Bool) {
        offer(domain.choices, Value::boolean(true));
        offer(domain.choices, Value::boolean(false));
        domain.isComplete = true;
        return domain;
    }
    const std::optional<Range> ends = endsOf(port);
    const bool isWhole = isScalar && type.base == Base::Integer && ends &&
                         ends->low.kind() == Kind::Int && ends->high.kind() == Kind::Int;
    for (const Value& hint : isScalar ? hints : std::vector<Value>()) {
        offer(domain.named, hint);
    }
    if (isWhole && isBelow(distance(ends->high, ends->low), Value::integer(kMostLetters))) {
        for (std::int64_t offset = 0; offset <= ends->high.asInteger() - ends->low.asInteger();
             ++offset) {
            if (const Value value = Value::integer(ends->low.asInteger() + offset);
                value != type.rest() && type.fit(value)) {
                domain.choices.push_back(value);
            }
        }
        std::stable_sort(domain.choices.begin(), domain.choices.end(),
                         [](const Value& a, const Value& b) {
                             return std::abs(a.asReal()) < std::abs(b.asReal());
                         });
        domain.isComplete = true;
        return domain;
    }
    std::vector<Value> near{Value::integer(0), Value::integer(1), Value::string("")};
    near.insert(near.end(), domain.named.begin(), domain.named.end());
    for (const Value& named : domain.named) {
        for (const int step : {-1, 1}) {
            near.push_back(isInteger(named.kind()) ? difference(named, Value::integer(step))
                           : isReal(named.kind())  ? Value::real(named.asReal() - step * 0.5)
                                                   : named);
        }
    }
    near.insert(near.end(),
                {Value::integer(-1), ends ? ends->low : Value(), ends ? ends->high : Value()});
    for (const Value& value : isScalar ? near : std::vector<Value>()) {
        offer(domain.choices, value);
    }
    Random random;
    for (int round = 0; round < 4 && domain.choices.size() < 4; ++round) {
        offer(domain.choices, randomValue(port, random));
    }
    return domain;
}

InputSpace::InputSpace(const Interface& interface) : ports_(interface.inputs) {
    for (const Port& port : ports_) {
        domains_.push_back(domainOf(port, interface.hints));
        if (!domains_.back().mayRest && domains_.back().choices.empty()) {
            throw Error(fmt::format("no value in the range of '{}' is {}", port.name,
                                    port.type.describe()));
        }
        if (!domains_.back().isComplete && whyIncomplete_.empty()) {
            whyIncomplete_ = fmt::format("the input '{}' has too many values{}", port.name,
                                         port.type.base == Base::Integer && port.type.shape.empty()
                                             ? R"(; a "range" under "signals" narrows it)"
                                             : "");
        }
    }
    for (const Relation& relation : interface.relations) {
        Bond bond{relation.form, {}};
        for (const std::string& name : relation.names) {
            const auto port = std::find_if(ports_.begin(), ports_.end(),
                                           [&](const Port& each) { return each.name == name; });
            if (port != ports_.end() && !choices(port - ports_.begin()).empty()) {
                bond.inputs.push_back(port - ports_.begin());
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
        const Domain& domain = domains_[input];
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
        if (!domains_[input].mayRest && !has(letter, input)) {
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
    for (std::uint32_t input = 0; input < ports_.size(); ++input) {
        if (!domains_[input].mayRest && !has(letter, input)) {
            give(letter, input, anyOf(choices(input), random));
        }
    }
}

Letter InputSpace::draw(const Manner& manner, const Letter& last, Random& random) const {
    Letter letter;
    const std::size_t only = random() % (ports_.size() + 1);
    auto before = last.begin();
    for (std::uint32_t input = 0; input < ports_.size(); ++input) {
        const Domain& domain = domains_[input];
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
    std::vector<std::size_t> inputs;
    for (const TraceBuffer::Name& name : trace.names()) {
        const auto isIt = [&](const Port& port) {
            return name.side == Side::Input && port.name == name.text;
        };
        inputs.push_back(std::find_if(ports_.begin(), ports_.end(), isIt) - ports_.begin());
    }
    Stimulus stimulus(trace.size());
    for (Tick tick = 0; tick < trace.size(); ++tick) {
        for (const TraceBuffer::Cell& cell : trace.cells(tick)) {
            if (const std::size_t input = inputs[cell.name]; input < ports_.size()) {
                const Type& type = ports_[input].type;
                if (Value value = type.fit(trace.value(cell)).value_or(trace.value(cell));
                    value != type.rest()) {
                    give(stimulus[tick], input, std::move(value));
                }
            }
        }
    }
    return stimulus;
}

}  // namespace retick::quality
