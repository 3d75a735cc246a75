#include "components/s/expressions.h"

#include <fmt/format.h>

#include <charconv>
#include <span>

namespace retick::s {
namespace {

using Form = Token::Form;

constexpr std::size_t kMaxDimensions = 8;

struct Operator {
    std::string_view text;
    Op op;
    /// A higher one binds more tightly.
    int level;
};

/// Unlike C, S gives each arithmetic operator a level of its own.
constexpr Operator kOperators[] = {
    {"or", Op::Or, 1},       {"||", Op::Or, 1},           {"and", Op::And, 2},
    {"&&", Op::And, 2},      {"|", Op::BitOr, 3},         {"&", Op::BitAnd, 4},
    {"=", Op::Equal, 5},     {"==", Op::Equal, 5},        {"<>", Op::NotEqual, 5},
    {"!=", Op::NotEqual, 5}, {"<", Op::Less, 5},          {"<=", Op::LessEqual, 5},
    {">", Op::Greater, 5},   {">=", Op::GreaterEqual, 5}, {"+", Op::Add, 6},
    {"-", Op::Subtract, 7},  {"*", Op::Multiply, 8},      {"/", Op::Divide, 9},
    {"mod", Op::Modulo, 10}, {"%", Op::Modulo, 10},
};

constexpr Operator kHostOperators[] = {
    {"||", Op::Or, 1},           {"&&", Op::And, 2},       {"|", Op::BitOr, 3},
    {"&", Op::BitAnd, 4},        {"==", Op::Equal, 5},     {"!=", Op::NotEqual, 5},
    {"<", Op::Less, 6},          {"<=", Op::LessEqual, 6}, {">", Op::Greater, 6},
    {">=", Op::GreaterEqual, 6}, {"+", Op::Add, 7},        {"-", Op::Subtract, 7},
    {"*", Op::Multiply, 8},      {"/", Op::Divide, 8},     {"%", Op::Modulo, 8},
};

template <typename Number, typename... Base>
bool readsAs(std::string_view text, Number& number, Base... base) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
    return error == std::errc() && end == text.end();
}

class ExpressionParser {
public:
    ExpressionParser(Tokens& tokens, Builder& builder)
        : tokens_(tokens), builder_(builder), program_(builder.program) {}

    Id binary(int lowest) {
        const Span start = tokens_.peek().span;
        Id left = unary();
        for (const Operator* next = nextOperator(); next != nullptr && next->level >= lowest;
             next = nextOperator()) {
            const Span token = tokens_.take().span;
            const Id right = binary(next->level + 1);
            left = builder_.binary(tokens_, next->op, left, right, tokens_.since(start), token);
        }
        return left;
    }

    Id variable(const Token& name, Id id) {
        std::vector<Id> indices;
        while (tokens_.accept("[")) {
            indices.push_back(builder_.convert(binary(0), DataType::Integer));
            tokens_.expect("]");
        }
        const reaction::Variable& declared = program_.variables[id];
        if (indices.size() != declared.shape.size()) {
            tokens_.fail(
                tokens_.since(name.span),
                fmt::format("'{}' takes {} {}, not {}", name.text, declared.shape.size(),
                            declared.shape.size() == 1 ? "index" : "indices", indices.size()));
        }
        return program_.add({.op = Op::Variable,
                             .type = declared.type,
                             .target = id,
                             .operands = std::move(indices),
                             .span = tokens_.since(name.span)});
    }

private:
    const Operator* nextOperator() const {
        for (const Operator& candidate : tokens_.isHostCode()
                                             ? std::span<const Operator>(kHostOperators)
                                             : std::span<const Operator>(kOperators)) {
            if (tokens_.peek().text == candidate.text) {
                return &candidate;
            }
        }
        return nullptr;
    }

    bool acceptWord(std::string_view word) {
        return tokens_.peek().text == word && !tokens_.isHostCode() && tokens_.accept(word);
    }

    Id unary() {
        const Tokens::Level level(tokens_);
        const Span start = tokens_.peek().span;
        if (tokens_.sees("-") && tokens_.peek(1).form == Form::Number) {
            tokens_.take();
            return number(start, -1);
        }
        const bool isNot = tokens_.accept("!") || acceptWord("not");
        if (!isNot && !tokens_.accept("-")) {
            return atom();
        }
        const Id operand = unary();
        return builder_.unary(isNot ? Op::Not : Op::Negate, operand, tokens_.since(start), start);
    }

    Id atom() {
        const Token& token = tokens_.peek();
        if (token.form == Form::Number) {
            return number(token.span, 1);
        }
        if (token.form == Form::Quoted) {
            Tokens code(tokens_.source(), tokens_.take());
            const Id inner = parseExpression(code, builder_);
            if (!code.atEnd()) {
                code.failExpecting("an operator");
            }
            return widened(inner, token.span);
        }
        if (tokens_.accept("(")) {
            const Id inner = binary(0);
            tokens_.expect(")");
            return widened(inner, token.span);
        }
        if (token.text == "true" || token.text == "false") {
            return builder_.constant(Value::boolean(tokens_.take().text == "true"), token.span);
        }
        if (seesValue()) {
            return value();
        }
        if (tokens_.sees("(", 1) && acceptWord("pre")) {
            return previous(token.span);
        }
        return named();
    }

    Id named() {
        const Token& name = tokens_.expectName("an expression");
        if (tokens_.isHostCode() && tokens_.sees("(")) {
            tokens_.seek(tokens_.position() - 1);
            tokens_.failExpecting("a variable and no call");
        }
        const Builder::Meaning& meaning = builder_.lookUp(tokens_, name);
        if (meaning.variable != kNone) {
            return variable(name, meaning.variable);
        }
        if (tokens_.isHostCode()) {
            tokens_.fail(name.span, fmt::format("host code cannot see the signal '{}'", name.text));
        }
        return program_.add({.op = Op::Present, .target = meaning.signal, .span = name.span});
    }

    bool seesValue() const {
        return !tokens_.isHostCode() &&
               (tokens_.sees("?") || (tokens_.peek().text == "val" && tokens_.sees("(", 1)));
    }

    Id value() {
        const Token& start = tokens_.take();
        const bool isBracketed = start.text == "val" && tokens_.accept("(");
        const Id id = builder_.signal(tokens_);
        if (isBracketed) {
            tokens_.expect(")");
        }
        const reaction::Signal& signal = program_.signals[id];
        const Span span = tokens_.since(start.span);
        if (signal.type == DataType::Pure) {
            tokens_.fail(span, fmt::format("'{}' is a pure signal, and has no value", signal.name));
        }
        return program_.add({.op = Op::Value, .type = signal.type, .target = id, .span = span});
    }

    Id previous(Span start) {
        tokens_.expect("(");
        const bool isOfValue = seesValue();
        const Id id =
            isOfValue ? value()
                      : program_.add({.op = Op::WasPresent, .target = builder_.signal(tokens_)});
        program_.expressions[id].op = isOfValue ? Op::PreviousValue : Op::WasPresent;
        tokens_.expect(")");
        return widened(id, start);
    }

    Id widened(Id expression, Span start) {
        program_.expressions[expression].span = tokens_.since(start);
        return expression;
    }

    Id number(Span start, int sign) {
        std::string_view text = tokens_.take().text;
        const Span span = tokens_.since(start);
        const bool isHex = text.starts_with("0x") || text.starts_with("0X");
        if (!isHex && text.find_first_of(".eE") != std::string_view::npos) {
            const bool isSingle = text.ends_with('f');
            double real = 0;
            if (!readsAs(text.substr(0, text.size() - (isSingle ? 1 : 0)), real)) {
                tokens_.fail(span, fmt::format("'{}' is not a number", text));
            }
            return builder_.constant(
                converted(Value::real(sign * real), isSingle ? DataType::Float : DataType::Double),
                span);
        }
        const int base = isHex ? 16 : tokens_.isHostCode() && text[0] == '0' ? 8 : 10;
        std::int64_t whole = 0;
        if (!readsAs(text.substr(isHex ? 2 : 0), whole, base) ||
            !Value::integer(sign * whole).fitsIn(32, true)) {
            tokens_.fail(span, fmt::format("'{}' is not a 32-bit integer", program_.text(span)));
        }
        return builder_.constant(Value::integer(sign * whole), span);
    }

    Tokens& tokens_;
    Builder& builder_;
    reaction::Program& program_;
};

}  // namespace

Id parseExpression(Tokens& tokens, Builder& builder) {
    return ExpressionParser(tokens, builder).binary(0);
}

Id parsePlace(Tokens& tokens, Builder& builder) {
    const Token& name = tokens.expectName("a variable");
    builder.requireMutable(tokens, name);
    return ExpressionParser(tokens, builder).variable(name, builder.lookUp(tokens, name).variable);
}

std::uint32_t parseCount(Tokens& tokens, std::string_view what, std::uint32_t lowest) {
    std::uint32_t count = 0;
    if (!readsAs(tokens.peek().text, count) || count < lowest) {
        tokens.failExpecting(fmt::format("{} from {} on", what, lowest));
    }
    tokens.take();
    return count;
}

void parseVariable(Tokens& tokens, Builder& builder, reaction::Variable variable, bool isConstant) {
    while (tokens.accept("[")) {
        variable.shape.push_back(parseCount(tokens, "a length", 1));
        tokens.expect("]");
        if (variable.shape.size() > kMaxDimensions) {
            tokens.fail(variable.span,
                        fmt::format("an array has at most {} dimensions", kMaxDimensions));
        }
    }
    const Id initial = tokens.accept("=") ? parseExpression(tokens, builder) : kNone;
    builder.declare(tokens, std::move(variable), initial, isConstant);
}

}  // namespace retick::s
