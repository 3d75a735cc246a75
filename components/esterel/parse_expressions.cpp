// Parses expressions and delays. From the loosest to the tightest, the operators are
// or; and; not; = <> < <= > >=; + -; * / mod; and the minus sign.
//
//   operand  = literal | NAME | NAME "(" expression,* ")" | "?" NAME | "??" NAME
//            | "pre" "(" "?" NAME ")" | "(" expression ")"
//   presence = NAME | "pre" "(" signals ")" | "(" signals ")" | "[" signals "]"
//   delay    = ["immediate" | expression] presence        the last not in "( )"
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "components/esterel/parser.h"

namespace retick::esterel {
namespace {

using Form = Expression::Form;

enum Level : std::uint8_t { kOr, kAnd, kNot, kComparison, kSum, kProduct, kSign };

struct Infix {
    std::string_view spelling;
    Operator op;
    int level;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {"or", Operator::Or, kOr},
    {"and", Operator::And, kAnd},
    {"=", Operator::Equal, kComparison},
    {"<>", Operator::Unequal, kComparison},
    {"<", Operator::Less, kComparison},
    {"<=", Operator::LessOrEqual, kComparison},
    {">", Operator::Greater, kComparison},
    {">=", Operator::GreaterOrEqual, kComparison},
    {"+", Operator::Add, kSum},
    {"-", Operator::Subtract, kSum},
    {"*", Operator::Multiply, kProduct},
    {"/", Operator::Divide, kProduct},
    {"mod", Operator::Modulo, kProduct},
});

const Infix* infixOf(const Token& token) {
    const auto* found = std::find_if(kInfixes.begin(), kInfixes.end(),
                                     [&](const Infix& infix) { return token.is(infix.spelling); });
    return found == kInfixes.end() ? nullptr : found;
}

Expression operation(Operator op, const Token& token) {
    return {.form = Form::Operation,
            .op = op,
            .span = spanOf(token),
            .name = {token.text, spanOf(token)}};
}

Expression named(Form form, const Name& name) {
    return {.form = form, .span = name.span, .name = name};
}

std::optional<TypeId> literalType(const Token& token) {
    switch (token.kind) {
        case TokenKind::Integer:
            return kInteger;
        case TokenKind::Float:
            return kFloat;
        case TokenKind::Double:
            return kDouble;
        case TokenKind::String:
            return kString;
        default:
            return token.is("true") || token.is("false") ? std::optional(kBoolean) : std::nullopt;
    }
}

/// Data and presence share their boolean operators, so one parser reads both.
class ExpressionParser {
public:
    ExpressionParser(TokenStream& tokens, bool overSignals)
        : tokens_(tokens), overSignals_(overSignals) {}

    Expression parse(int level = kOr) {
        TokenStream::Nesting nesting(tokens_);
        nesting.deepen();
        const Span first = spanOf(tokens_.current());
        Expression left = parsePrefixed();
        while (const Infix* infix = infixOf(tokens_.current())) {
            if (infix->level < level || (overSignals_ && infix->level > kAnd)) {
                break;
            }
            nesting.deepen();
            Expression both = operation(infix->op, tokens_.take());
            both.operands.reserve(2);
            both.operands.push_back(std::move(left));
            both.operands.push_back(parse(infix->level + 1));
            both.span = tokens_.since(first);
            left = std::move(both);
        }
        return left;
    }

    /// The span of an operand in brackets includes them.
    Expression parseOperand() {
        const Span first = spanOf(tokens_.current());
        Expression operand = overSignals_ ? parsePresence() : parseData();
        operand.span = tokens_.since(first);
        return operand;
    }

private:
    Expression parsePrefixed() {
        const bool isNot = tokens_.at("not");
        if (!isNot && (overSignals_ || !tokens_.at("-"))) {
            return parseOperand();
        }
        Expression result = operation(isNot ? Operator::Not : Operator::Negate, tokens_.take());
        result.operands.push_back(parse(isNot ? kNot : kSign));
        result.span = tokens_.since(result.span);
        return result;
    }

    Expression parseEnclosed(std::string_view close) {
        Expression inner = parse();
        tokens_.expect(close);
        return inner;
    }

    Expression parsePresence() {
        if (tokens_.accept("(")) {
            return parseEnclosed(")");
        }
        if (tokens_.accept("[")) {
            return parseEnclosed("]");
        }
        if (tokens_.accept("pre")) {
            Expression previous{.form = Form::Previous};
            tokens_.expect("(");
            previous.operands.push_back(parseEnclosed(")"));
            return previous;
        }
        if (tokens_.at("?")) {
            throw Error(tokens_.expected("a signal name", "values are tested with 'if'"));
        }
        return named(Form::Presence, tokens_.expectName("a signal name"));
    }

    Expression parseData() {
        if (const std::optional<TypeId> type = literalType(tokens_.current())) {
            const Token token = tokens_.take();
            return {.form = Form::Literal, .type = *type, .name = {token.text, spanOf(token)}};
        }
        if (tokens_.accept("(")) {
            return parseEnclosed(")");
        }
        if (tokens_.accept("?")) {
            return named(Form::SignalValue, tokens_.expectName("a signal name"));
        }
        if (tokens_.accept("??")) {
            return named(Form::TrapValue, tokens_.expectName("a trap name"));
        }
        if (tokens_.accept("pre")) {
            return parsePreviousValue();
        }
        if (!tokens_.at(TokenKind::Name)) {
            throw Error(tokens_.expected("an expression"));
        }
        Expression result = named(Form::Variable, tokens_.expectName("a name"));
        if (tokens_.at("(")) {
            result.form = Form::Call;
            result.operands = parseList(tokens_, [this] { return parse(); });
        }
        return result;
    }

    Expression parsePreviousValue() {
        tokens_.expect("(");
        if (!tokens_.accept("?")) {
            throw Error(tokens_.expected(
                "'?'", "pre(?S) is the last value of S; 'present pre(S)' tests its last presence"));
        }
        Expression result = named(Form::PreviousValue, tokens_.expectName("a signal name"));
        tokens_.expect(")");
        return result;
    }

    TokenStream& tokens_;
    bool overSignals_;
};

/// Whether the delay that comes next starts with a count, as in `N S`, `f(2) S` or `pre(?N) S`.
bool atCount(const TokenStream& tokens) {
    if (tokens.at("pre")) {
        return tokens.peek(2).is("?");
    }
    if (!tokens.at(TokenKind::Name)) {
        return tokens.at("(") || tokens.at("?") || tokens.at("??") || tokens.at("-") ||
               literalType(tokens.current());
    }
    const Token next = tokens.peek();
    if (next.kind == TokenKind::Name) {
        // `await S` with its semicolon missing in front of an assignment.
        return !tokens.peek(2).is(":=");
    }
    const Infix* infix = infixOf(next);
    return next.is("[") || next.is("(") || next.is("pre") ||
           (infix != nullptr && infix->level >= kSum);
}

}  // namespace

Expression parseExpression(TokenStream& tokens) {
    return ExpressionParser(tokens, false).parse();
}

Expression parseSignalExpression(TokenStream& tokens) {
    return ExpressionParser(tokens, true).parse();
}

Expression parseConstant(TokenStream& tokens) {
    if (tokens.at(TokenKind::Name)) {
        return named(Form::Datum, tokens.expectName("a name"));
    }
    if (!literalType(tokens.at("-") ? tokens.peek() : tokens.current())) {
        throw Error(tokens.expected("a literal or the name of a constant"));
    }
    return ExpressionParser(tokens, false).parse(kSign);
}

Expression parseFunction(TokenStream& tokens) {
    if (const Infix* infix = infixOf(tokens.current())) {
        return operation(infix->op, tokens.take());
    }
    if (tokens.at("not")) {
        return operation(Operator::Not, tokens.take());
    }
    return named(Form::Datum, tokens.expectName("a function name or an operator"));
}

Delay parseDelay(TokenStream& tokens) {
    Delay delay;
    const Span first = spanOf(tokens.current());
    delay.isImmediate = tokens.accept("immediate");
    if (atCount(tokens)) {
        delay.count = parseExpression(tokens);
        if (delay.isImmediate) {
            tokens.fail(tokens.since(first), "an immediate delay cannot have a count");
        }
    }
    const auto refuseBareExpression = [&tokens] {
        if (tokens.at("not") || tokens.at("and") || tokens.at("or")) {
            tokens.fail(spanOf(tokens.current()),
                        "in a delay, an expression over signals needs brackets",
                        "write it like '[A and not B]'");
        }
    };
    refuseBareExpression();
    delay.signals = ExpressionParser(tokens, true).parseOperand();
    refuseBareExpression();
    delay.span = tokens.since(first);
    return delay;
}

}  // namespace retick::esterel
