#include "schedules/quality/shared_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "schedules/quality/findings.h"

namespace retick::quality {
namespace {

bool isLess(const Value& left, const Value& right) {
    return left.asReal() < right.asReal();
}

Range overlap(const std::string& name, const Range& one, const Range& other) {
    Range both{std::max(one.low, other.low, isLess), std::min(one.high, other.high, isLess)};
    if (isLess(both.high, both.low)) {
        throw Error(fmt::format("the two ranges of the input '{}' have no value in common", name));
    }
    return both;
}

/// The port whose values both can take.
Port narrower(Port one, Port other) {
    const auto rank = [](const Port& port) {
        const Type& type = port.type;
        return std::tuple(type.base == Base::Untyped,
                          type.base == Base::Pure      ? 0
                          : type.base == Base::Bool    ? 1
                          : type.base == Base::Integer ? 2
                                                       : 3,
                          type.base == Base::Real, type.width, type.isSigned, type.isVariable);
    };
    if (rank(other) < rank(one)) {
        std::swap(one, other);
    }
    if (one.type.base == Base::Integer && other.type.base == Base::Integer &&
        one.type.isSigned != other.type.isSigned) {
        one.type.width -= one.type.isSigned || other.type.width == one.type.width ? 1 : 0;
        one.type.isSigned = false;
    }
    if (one.type.base > Base::Bool && other.range) {
        one.range = one.range ? overlap(one.name, *one.range, *other.range) : other.range;
    }
    return one;
}

std::unordered_map<std::string, std::size_t> indexByName(const std::vector<Port>& ports) {
    std::unordered_map<std::string, std::size_t> index;
    for (std::size_t at = 0; at < ports.size(); ++at) {
        index.emplace(ports[at].name, at);
    }
    return index;
}

void requireSameInputs(const Subject& owner, const Interface& own, const Subject& other,
                       const Interface& others) {
    std::vector<std::string> names;
    names.reserve(others.inputs.size());
    for (const Port& port : others.inputs) {
        names.push_back(port.name);
    }
    const auto known = indexByName(others.inputs);
    for (const Port& port : own.inputs) {
        if (!others.isOpen && !known.contains(port.name)) {
            const std::string near = suggest(port.name, names);
            throw Error(fmt::format("{} has the input '{}', but {} has not", owner.name(),
                                    port.name, other.name()),
                        near.empty() ? R"(a link's "rename" gives an input another name)" : near);
        }
    }
}

/// Whether it says no more than yes or no in a tick.
bool isSwitch(const Type& type) {
    const bool isBit = type.base == Base::Integer && type.width == 1 && !type.isSigned;
    return type.shape.empty() &&
           (type.base == Base::Pure || (type.isVariable && (type.base == Base::Bool || isBit)));
}

/// Whether `own` has values that `shared`, which is no wider, has not.
bool takesMore(const Port& own, const Port& shared) {
    const Type& wide = own.type;
    const Type& narrow = shared.type;
    if (isSwitch(wide) && isSwitch(narrow) && !shared.range) {
        return false;
    }
    if (wide.base != narrow.base || wide.shape != narrow.shape ||
        (wide.base == Base::Integer &&
         (wide.width != narrow.width || wide.isSigned != narrow.isSigned))) {
        // A range may leave only values that the narrower type holds too.
        const auto isHeld = [&](const Value& end) { return narrow.fit(end).has_value(); };
        if (wide.base != Base::Integer || !own.range || !isHeld(own.range->low) ||
            !isHeld(own.range->high) || (narrow.base == Base::Pure && !wide.isVariable)) {
            return true;
        }
    }
    return shared.range && (!own.range || own.range->low != shared.range->low ||
                            own.range->high != shared.range->high);
}

std::string valuesText(const Port& port) {
    return port.type.describe() +
           (port.range
                ? fmt::format(" from {} to {}", literal(port.range->low), literal(port.range->high))
                : "");
}

bool states(const Interface& interface, const Relation& relation) {
    const auto covers = [&](const Relation& own) {
        const auto isNamed = [&](const std::string& name) {
            return std::find(own.names.begin(), own.names.end(), name) != own.names.end();
        };
        return own.form == relation.form &&
               (own.form == Relation::Form::Implies
                    ? own.names == relation.names
                    : std::all_of(relation.names.begin(), relation.names.end(), isNamed));
    };
    return std::any_of(interface.relations.begin(), interface.relations.end(), covers);
}

void noteLeftOut(const Subject& subject, const Interface& own, SharedInputs& shared) {
    const auto index = indexByName(shared.interface.inputs);
    for (const Port& port : own.inputs) {
        if (const Port& tried = shared.interface.inputs[index.at(port.name)];
            takesMore(port, tried)) {
            shared.leftOut.push_back(fmt::format("{} takes '{}' as {}, but it was tried only as {}",
                                                 subject.name(), port.name, valuesText(port),
                                                 valuesText(tried)));
        }
    }
    for (const Relation& relation : shared.interface.relations) {
        if (!states(own, relation)) {
            const char* sign = relation.form == Relation::Form::Implies ? " => " : " # ";
            shared.leftOut.push_back(fmt::format("{} has no relation {}, but the search kept to it",
                                                 subject.name(), fmt::join(relation.names, sign)));
        }
    }
}

}  // namespace

SharedInputs shareInputs(const Subject& first, const Subject& second) {
    const Interface own = Interface::of(first, Rig(first, {}).frame());
    const Interface other = Interface::of(second, Rig(second, {}).frame());
    requireSameInputs(first, own, second, other);
    requireSameInputs(second, other, first, own);
    SharedInputs shared{own};
    Interface& both = shared.interface;
    const auto index = indexByName(own.inputs);
    for (const Port& port : other.inputs) {
        const auto found = index.find(port.name);
        if (found == index.end()) {
            both.inputs.push_back(port);
            continue;
        }
        Port* known = &both.inputs[found->second];
        // The second model gets its inputs as the first has taken them.
        if (known->type.isVariable && !port.type.isVariable && port.type.base > Base::Pure) {
            shared.leftOut.push_back(fmt::format(
                "{} takes ticks without '{}', but it was given in each", second.name(), port.name));
        }
        *known = narrower(*known, port);
    }
    both.relations.insert(both.relations.end(), other.relations.begin(), other.relations.end());
    both.hints.insert(both.hints.end(), other.hints.begin(), other.hints.end());
    both.isOpen = own.isOpen && other.isOpen;
    both.tickWords = std::max(own.tickWords, other.tickWords);
    if (both.isOpen) {
        both.learn(first);
        both.learn(second);
    }
    requireInputs(both);
    noteLeftOut(first, own, shared);
    noteLeftOut(second, other, shared);
    return shared;
}

}  // namespace retick::quality
