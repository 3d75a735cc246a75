#include "components/s/declarations.h"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "components/s/expressions.h"

namespace retick::s {
namespace {

constexpr std::pair<std::string_view, DataType> kTypes[] = {
    {"pure", DataType::Pure},       {"integer", DataType::Integer}, {"int", DataType::Integer},
    {"boolean", DataType::Boolean}, {"bool", DataType::Boolean},    {"float", DataType::Float},
    {"double", DataType::Double},
};
constexpr std::string_view kTypeNames = "a type: pure, int, bool, float or double";

struct Combiner {
    std::string_view text;
    Op op;
    int neutral;
};

/// These are upstream's, also where they are not neutral for every value.
constexpr Combiner kCombiners[] = {
    {"+", Op::Add, 0},
    {"*", Op::Multiply, 1},
    {"min", Op::Minimum, 999999},
    {"max", Op::Maximum, -999999},
    {"and", Op::BitAnd, 1},
    {"&", Op::BitAnd, 1},
    {"&&", Op::BitAnd, 1},
    {"or", Op::Or, 0},
    {"|", Op::Or, 0},
    {"||", Op::Or, 0},
};

struct Modifiers {
    bool isInput = false;
    bool isOutput = false;
    bool isConstant = false;
    bool isSignal = false;
};

std::optional<DataType> acceptType(Tokens& tokens) {
    for (const auto& [text, type] : kTypes) {
        if (tokens.accept(text)) {
            return type;
        }
    }
    return std::nullopt;
}

DataType expectType(Tokens& tokens) {
    const std::optional<DataType> type = acceptType(tokens);
    if (!type) {
        tokens.failExpecting(kTypeNames);
    }
    return *type;
}

const Combiner& expectCombiner(Tokens& tokens, DataType type) {
    for (const Combiner& combiner : kCombiners) {
        const bool needsIntegers = combiner.op == Op::BitAnd || combiner.op == Op::Or;
        if ((!needsIntegers || type <= DataType::Integer) && tokens.accept(combiner.text)) {
            return combiner;
        }
    }
    tokens.failExpecting(type <= DataType::Integer ? "'+', '*', 'min', 'max', 'and' or 'or'"
                                                   : "'+', '*', 'min' or 'max'");
}

bool seesDeclaration(const Tokens& tokens) {
    const auto isName = [&](std::size_t ahead) {
        return tokens.peek(ahead).form == Token::Form::Name;
    };
    if (!isName(0) || !isName(1)) {
        return false;
    }
    for (const std::string_view word :
         {"input", "output", "signal", "const", "static", "unsigned", "string", "host", "extern"}) {
        if (tokens.sees(word)) {
            return true;
        }
    }
    return std::any_of(std::begin(kTypes), std::end(kTypes),
                       [&](const auto& type) { return tokens.sees(type.first); });
}

Modifiers parseModifiers(Tokens& tokens) {
    Modifiers modifiers;
    while (tokens.peek(1).form == Token::Form::Name) {
        if (tokens.accept("input")) {
            modifiers.isInput = true;
        } else if (tokens.accept("output")) {
            modifiers.isOutput = true;
        } else if (tokens.accept("const")) {
            modifiers.isConstant = true;
        } else if (tokens.accept("signal")) {
            modifiers.isSignal = true;
        } else if (!tokens.accept("static")) {
            break;
        }
    }
    return modifiers;
}

void setType(reaction::Signal& signal, DataType type, const Combiner& combiner) {
    signal.type = type;
    if (type == DataType::Pure) {
        return;
    }
    signal.combine = combiner.op;
    if (type == DataType::Boolean) {
        // Upstream holds it in an int and reports no value. A trace gives it as true or false.
        signal.hidesValue = true;
        signal.type = signal.isInput ? DataType::Boolean : DataType::Integer;
    }
    signal.neutral = converted(Value::integer(combiner.neutral), signal.type);
    if (signal.type == DataType::Boolean) {
        signal.combine = combiner.neutral > 0 ? Op::And : Op::Or;
        signal.neutral = Value::boolean(combiner.neutral > 0);
    }
}

void parseSignal(Tokens& tokens, Builder& builder, reaction::Signal signal, DataType type) {
    if (tokens.sees("[")) {
        tokens.fail(tokens.peek().span, "arrays of signals are not supported");
    }
    // Upstream ignores a signal's initial value.
    if (tokens.accept(":=") || tokens.accept("=")) {
        if (tokens.peek().form == Token::Form::Quoted) {
            tokens.take();
        } else {
            parseExpression(tokens, builder);
        }
    }
    const Combiner* combiner = &kCombiners[0];
    if (tokens.accept(":")) {
        const bool combines = tokens.accept("combine");
        type = expectType(tokens);
        if (combines) {
            tokens.expect("with");
            combiner = &expectCombiner(tokens, type);
        }
    } else if (tokens.accept("combine")) {
        type = type == DataType::Pure ? DataType::Integer : type;
        combiner = &expectCombiner(tokens, type);
    }
    setType(signal, type, *combiner);
    builder.declare(tokens, std::move(signal));
}

void parseDeclaration(Tokens& tokens, Builder& builder) {
    const Modifiers modifiers = parseModifiers(tokens);
    const bool seesNameAlone = tokens.peek(1).form != Token::Form::Name ||
                               tokens.sees("combine", 1) || tokens.sees("state", 1) ||
                               tokens.sees("input", 1) || tokens.sees("output", 1) ||
                               tokens.sees("signal", 1);
    const Span typeSpan = tokens.peek().span;
    const DataType type = modifiers.isSignal && seesNameAlone ? DataType::Pure : expectType(tokens);
    if (!modifiers.isSignal && type == DataType::Pure) {
        tokens.fail(typeSpan, "a variable cannot be pure", "put 'signal' before the type");
    }
    do {
        const Token& name = tokens.expectName("a name");
        if (modifiers.isSignal) {
            parseSignal(tokens, builder,
                        {.name = std::string(name.text),
                         .isInput = modifiers.isInput,
                         .isOutput = modifiers.isOutput,
                         .span = name.span},
                        type);
        } else {
            parseVariable(tokens, builder,
                          {.name = std::string(name.text),
                           .type = type,
                           .isInput = modifiers.isInput,
                           .isOutput = modifiers.isOutput,
                           .span = name.span},
                          modifiers.isConstant);
        }
    } while (tokens.accept(","));
    tokens.expect(";");
}

}  // namespace

void parseDeclarations(Tokens& tokens, Builder& builder) {
    while (seesDeclaration(tokens)) {
        parseDeclaration(tokens, builder);
    }
}

}  // namespace retick::s
