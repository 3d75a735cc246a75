#include "schedules/debug/condition.h"

#include <fmt/format.h>

#include <algorithm>
#include <compare>

#include "traces/literal.h"

namespace retick {
namespace {

constexpr std::size_t kDeepestNesting = 50;
constexpr std::string_view kBlanks = " \t";
constexpr std::string_view kBehindName = " \t()!=<>&|";

bool isNumber(const Value& value) {
    return isInteger(value.kind()) || isReal(value.kind());
}

std::partial_ordering order(const Value& left, const Value& right) {
    if (isInteger(left.kind()) && isInteger(right.kind())) {
        return difference(left, right).asReal() <=> 0.0;
    }
    return isNumber(left) ? left.asReal() <=> right.asReal() : std::partial_ordering::unordered;
}

/// An absent signal stands in no relation to anything.
bool relates(const Value& value, std::string_view relation, const Value& other, const Type& type) {
    if (relation[0] == '=' || relation[0] == '!') {
        return value.present() && matches(other, value, type) == (relation[0] == '=');
    }
    const std::partial_ordering found = order(value, other);
    return (relation[0] == '<' ? std::is_lt(found) : std::is_gt(found)) ||
           (relation.size() == 2 && std::is_eq(found));
}

/// A signal's output if it has one, and else its input. Null if it has neither.
const Column* shownColumn(const Signal& signal) {
    return signal.observed != nullptr ? signal.observed : signal.input;
}

class ConditionParser {
public:
    ConditionParser(const std::string& text, const Frame& frame)
        : text_(text), rest_(text), frame_(frame) {}

    Condition whole() {
        Condition condition = joined(true, 0);
        if (skipBlanks(); !rest_.empty()) {
            throw error("expected 'and', 'or' or the end of the condition");
        }
        return condition;
    }

private:
    Error error(std::string message) const {
        return Error({.message = std::move(message),
                      .place = {1, static_cast<std::uint32_t>(text_.size() - rest_.size() + 1)},
                      .excerpt = text_,
                      .help = "a condition reads like: GLOW > 2 and not ON"});
    }

    void skipBlanks() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
    }

    std::string_view nextWord() {
        skipBlanks();
        return rest_.substr(0, rest_.find_first_of(kBehindName));
    }

    bool take(std::string_view symbol, std::string_view word = {}) {
        const bool isWord = nextWord() == word && !word.empty();
        if (!isWord && !rest_.starts_with(symbol)) {
            return false;
        }
        rest_.remove_prefix(isWord ? word.size() : symbol.size());
        return true;
    }

    void close() {
        if (!take(")")) {
            throw error("expected ')'");
        }
    }

    Condition joined(bool isAny, std::size_t depth) {
        std::vector<Condition> parts;
        do {
            parts.push_back(isAny ? joined(false, depth) : unary(depth));
        } while (isAny ? take("||", "or") : take("&&", "and"));
        return [parts = std::move(parts), isAny](Row row) {
            const auto decides = [&](const Condition& part) { return part(row) == isAny; };
            return std::any_of(parts.begin(), parts.end(), decides) == isAny;
        };
    }

    Condition unary(std::size_t depth) {
        if (depth > kDeepestNesting) {
            throw error(fmt::format("the condition is nested more than {} deep", kDeepestNesting));
        }
        if (take("!", "not")) {
            return [inner = unary(depth + 1)](Row row) { return !inner(row); };
        }
        if (take("(")) {
            Condition inner = joined(true, depth + 1);
            close();
            return inner;
        }
        return comparison();
    }

    Value value() {
        const std::string_view word = nextWord();
        const bool isWord = word.find_first_of("\"'[{") == std::string_view::npos;
        const Scanned scanned = scanLiteral(isWord ? word : rest_);
        if (!scanned.value.present()) {
            throw error("expected a value");
        }
        rest_.remove_prefix(scanned.size);
        return scanned.value;
    }

    Condition comparison() {
        std::string name(nextWord());
        if (name.empty()) {
            throw error("expected the name of a signal");
        }
        const Frame* frame = &frame_;
        if (const std::optional<Value> tick = Value::fromDigits(name);
            tick && !name.starts_with('-')) {
            rest_.remove_prefix(name.size());
            return [frame, tick = *tick](Row row) {
                return Value::unsignedInteger(frame->tickAt(row)) == tick;
            };
        }
        if (name.starts_with('"')) {
            name = value().bytes();
        } else {
            rest_.remove_prefix(name.size());
        }
        const Signal* signal = frame_.find(name);
        const bool isTick = signal == nullptr && name == "tick";
        // A simulator that declares nothing may bring the name later.
        if (signal == nullptr && !isTick && !frame_.hasOpenOutputs) {
            throw noSuchSignal(name, signalNames(frame_));
        }
        const Column* known = signal != nullptr ? shownColumn(*signal) : nullptr;
        const auto [relation, other] = relationTo(name, known != nullptr ? known->type() : Type());
        return [frame, name, isTick, relation = relation, other = other](Row row) {
            if (isTick) {
                return relates(Value::unsignedInteger(frame->tickAt(row)), relation, other, {});
            }
            const Signal* found = frame->find(name);
            const Column* column = found != nullptr ? shownColumn(*found) : nullptr;
            return column != nullptr &&
                   relates(column->value(row), relation, other, column->type());
        };
    }

    /// A bare name equals the bare value, as in a trace.
    std::pair<std::string_view, Value> relationTo(const std::string& name, const Type& type) {
        for (const std::string_view relation : {"(", "==", "!=", "<=", ">=", "<", ">", "="}) {
            if (!take(relation)) {
                continue;
            }
            const Value other = value();
            if (relation == "(") {
                close();
            }
            const bool isOrder = relation[0] == '<' || relation[0] == '>';
            if (isOrder && !isNumber(other)) {
                throw Error(fmt::format("'{}' needs a number", relation));
            }
            const bool isOrdered = type.shape.empty() && type.base != Base::Pure &&
                                   type.base != Base::Bool && type.base != Base::String;
            if (isOrder ? !isOrdered : !type.fit(other)) {
                throw Error(fmt::format("'{}' is {}, so it cannot be compared with {}", name,
                                        type.describe(), literal(other)));
            }
            return {relation == "(" ? "=" : relation, other};
        }
        return {"=", Value::pure()};
    }

    const std::string& text_;
    std::string_view rest_;
    const Frame& frame_;
};

}  // namespace

Condition parseCondition(const std::string& text, const Frame& frame) {
    return ConditionParser(text, frame).whole();
}

std::vector<std::string> signalNames(const Frame& frame) {
    std::vector<std::string> names;
    for (const Signal& signal : frame.signals()) {
        names.push_back(signal.name);
    }
    return names;
}

Error noSuchSignal(const std::string& name, const std::vector<std::string>& names) {
    return Error(fmt::format("there is no signal '{}'", name), suggest(name, names));
}

}  // namespace retick
