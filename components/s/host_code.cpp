#include "components/s/host_code.h"

#include <utility>

#include "components/s/expressions.h"

namespace retick::s {
namespace {

constexpr std::pair<std::string_view, Op> kUpdates[] = {
    {"+=", Op::Add},    {"-=", Op::Subtract}, {"*=", Op::Multiply}, {"/=", Op::Divide},
    {"%=", Op::Modulo}, {"&=", Op::BitAnd},   {"|=", Op::BitOr},
};

bool seesStep(const Tokens& tokens) {
    return tokens.sees("++") || tokens.sees("--");
}

Id parseAssignment(Tokens& tokens, Builder& builder) {
    const Token& start = tokens.peek();
    const Token* step = seesStep(tokens) ? &tokens.take() : nullptr;
    // This names what is unsupported, such as a call or a loop, before it is looked up.
    if (tokens.sees("(", 1) || tokens.peek(1).form == Token::Form::Name) {
        tokens.failExpecting("an assignment");
    }
    const Id place = parsePlace(tokens, builder);
    if (step != nullptr || seesStep(tokens)) {
        step = step != nullptr ? step : &tokens.take();
        const Id value = builder.binary(tokens, step->text == "++" ? Op::Add : Op::Subtract, place,
                                        builder.constant(Value::integer(1)), {}, step->span);
        return builder.assign(place, value, tokens.since(start.span));
    }
    for (const auto& [text, op] : kUpdates) {
        if (tokens.sees(text)) {
            const Span token = tokens.take().span;
            const Id value =
                builder.binary(tokens, op, place, parseExpression(tokens, builder), {}, token);
            return builder.assign(place, value, tokens.since(start.span));
        }
    }
    tokens.expect("=");
    const Id value = parseExpression(tokens, builder);
    return builder.assign(place, value, tokens.since(start.span));
}

Id parseStatement(Tokens& tokens, Builder& builder) {
    const Tokens::Level level(tokens);
    const Span start = tokens.peek().span;
    if (tokens.accept(";")) {
        return builder.program.add({.what = Do::Nothing});
    }
    if (tokens.accept("{")) {
        std::vector<Id> steps;
        while (!tokens.accept("}")) {
            steps.push_back(parseStatement(tokens, builder));
        }
        return builder.program.add({.what = Do::Sequence, .children = std::move(steps)});
    }
    if (tokens.accept("if")) {
        tokens.expect("(");
        const Id test = builder.convert(parseExpression(tokens, builder), DataType::Boolean);
        tokens.expect(")");
        std::vector<Id> branches{parseStatement(tokens, builder)};
        if (tokens.accept("else")) {
            branches.push_back(parseStatement(tokens, builder));
        }
        return builder.program.add({.what = Do::If,
                                    .expression = test,
                                    .children = std::move(branches),
                                    .span = tokens.since(start)});
    }
    const Id assignment = parseAssignment(tokens, builder);
    if (!tokens.atEnd()) {
        tokens.expect(";");
    }
    return assignment;
}

}  // namespace

void parseHostDeclarations(const SourceText& source, const Token& quoted, Builder& builder) {
    Tokens tokens(source, quoted);
    while (!tokens.atEnd()) {
        if (tokens.accept(";")) {
            continue;
        }
        tokens.accept("static");
        const bool isConstant = tokens.accept("const");
        const DataType type = tokens.accept("int")      ? DataType::Integer
                              : tokens.accept("float")  ? DataType::Float
                              : tokens.accept("double") ? DataType::Double
                                                        : DataType::Pure;
        if (type == DataType::Pure) {
            tokens.failExpecting("the declaration of a variable");
        }
        do {
            const Token& name = tokens.expectName("the name of a variable");
            parseVariable(tokens, builder,
                          {.name = std::string(name.text), .type = type, .span = name.span},
                          isConstant);
        } while (tokens.accept(","));
        if (!tokens.atEnd()) {
            tokens.expect(";");
        }
    }
}

Id parseHostStatements(const SourceText& source, const Token& quoted, Builder& builder) {
    Tokens tokens(source, quoted);
    std::vector<Id> steps;
    while (!tokens.atEnd()) {
        steps.push_back(parseStatement(tokens, builder));
    }
    return builder.program.add({.what = Do::Sequence, .children = std::move(steps)});
}

}  // namespace retick::s
