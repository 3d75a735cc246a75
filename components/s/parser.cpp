// All names are global and may be used before they are declared. So a first pass takes the
// declarations and the states' names, and a second one the instructions.
#include "components/s/parser.h"

#include <fmt/format.h>

#include <algorithm>

#include "components/s/declarations.h"
#include "components/s/expressions.h"
#include "components/s/host_code.h"

namespace retick::s {
namespace {

using reaction::Statement;

constexpr std::pair<std::string_view, Do> kInstructions[] = {
    {"pause", Do::Pause}, {"halt", Do::Halt},   {"term", Do::End},      {"abort", Do::Kill},
    {"join", Do::Join},   {"trans", Do::Goto},  {"prio", Do::Priority}, {"fork", Do::Fork},
    {"emit", Do::Emit},   {"await", Do::Await}, {"signal", Do::Clear},  {"if", Do::If},
};

class Parser {
public:
    explicit Parser(const std::shared_ptr<const SourceText>& source) : tokens_(*source) {
        program_.sources = {source};
        program_.discipline = reaction::Discipline::Prioritized;
        program_.unwrittenIsZero = true;
    }

    reaction::Program run() {
        parseHead();
        std::vector<std::size_t> bodies;
        do {
            bodies.push_back(outlineState());
        } while (!tokens_.atEnd());
        std::vector<Id> steps = builder_.prologue;
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            tokens_.seek(bodies[index]);
            steps.push_back(program_.labels[index].statement);
            std::vector<Id> block = parseBlock();
            program_.statements[steps.back()].children = std::move(block);
        }
        program_.root = program_.add({.what = Do::Sequence, .children = std::move(steps)});
        return std::move(program_);
    }

private:
    void parseHead() {
        if (!tokens_.accept("synchronous") || !tokens_.accept("program")) {
            tokens_.failExpecting("'synchronous program'");
        }
        program_.name = tokens_.expectName("the name of the program").text;
        tokens_.expect("(");
        program_.priority = parseCount(tokens_, "a priority", 1);
        tokens_.expect(")");
        if (tokens_.sees("signals")) {
            tokens_.fail(tokens_.peek().span, "the S dialect of 2010 is not supported");
        }
        parseDeclarations(tokens_, builder_);
        while (tokens_.peek().form == Token::Form::Quoted) {
            parseHostDeclarations(tokens_.source(), tokens_.take(), builder_);
            parseDeclarations(tokens_, builder_);
        }
    }

    /// Takes a state with its declarations, and tells where its instructions are.
    std::size_t outlineState() {
        if (!tokens_.accept("state")) {
            tokens_.failExpecting(states_.empty() ? "a declaration or 'state'" : "'state'");
        }
        tokens_.expect("(");
        const Token& name = tokens_.expectName("the name of the state");
        const Id statement = program_.add({.what = Do::Sequence});
        if (!states_.emplace(name.text, statement).second) {
            tokens_.fail(name.span, fmt::format("there is already a state '{}'", name.text));
        }
        program_.labels.push_back({std::string(name.text), statement});
        tokens_.expect(")");
        const Span open = tokens_.peek().span;
        tokens_.expect("{");
        parseDeclarations(tokens_, builder_);
        const std::size_t body = tokens_.position();
        for (std::size_t depth = 1; depth > 0; tokens_.take()) {
            if (tokens_.atEnd() ||
                (tokens_.sees("state") && tokens_.sees("(", 1) && tokens_.sees("{", 4))) {
                tokens_.fail(open, fmt::format("state '{}' lacks a closing '}}'", name.text));
            }
            depth += tokens_.sees("{") ? 1 : 0;
            depth -= tokens_.sees("}") ? 1 : 0;
        }
        return body;
    }

    /// Up to and with the closing brace.
    std::vector<Id> parseBlock() {
        const Tokens::Level level(tokens_);
        std::vector<Id> steps;
        while (!tokens_.accept("}")) {
            steps.push_back(parseInstruction());
            tokens_.expect(";");
        }
        // The last fork of a block makes no thread, but moves the one that runs it.
        std::vector<Id> forks;
        std::copy_if(steps.begin(), steps.end(), std::back_inserter(forks),
                     [this](Id step) { return program_.statements[step].what == Do::Fork; });
        for (const Id id : forks) {
            Statement& fork = program_.statements[id];
            if (id == forks.back()) {
                fork.what = Do::Yield;
            } else if (fork.priority == 0) {
                tokens_.fail(fork.span, "priority 0 is reserved");
            }
        }
        return steps;
    }

    Id parseInstruction() {
        const Token& first = tokens_.peek();
        if (first.form == Token::Form::Quoted) {
            return parseHostStatements(tokens_.source(), tokens_.take(), builder_);
        }
        if (first.form == Token::Form::Name && (tokens_.sees("=", 1) || tokens_.sees("[", 1))) {
            const Id place = parsePlace(tokens_, builder_);
            tokens_.expect("=");
            const Id value = parseExpression(tokens_, builder_);
            return builder_.assign(place, value, tokens_.since(first.span));
        }
        for (const auto& [keyword, what] : kInstructions) {
            if (tokens_.accept(keyword)) {
                Statement statement{.what = what};
                parseArguments(statement);
                statement.span = tokens_.since(first.span);
                if (what == Do::Join && statement.target == kNone) {
                    statement.target = program_.statements.size();
                }
                return program_.add(std::move(statement));
            }
        }
        std::vector<std::string> keywords;
        for (const auto& [keyword, what] : kInstructions) {
            keywords.emplace_back(keyword);
        }
        tokens_.failExpecting("an instruction", first.text == "else"
                                                    ? "S has no 'else'"
                                                    : suggest(first.text, keywords));
    }

    void parseArguments(Statement& statement) {
        const Do what = statement.what;
        if (what == Do::Pause || what == Do::Halt || what == Do::End || what == Do::Kill ||
            what == Do::Join) {
            if (tokens_.accept("(") && !tokens_.accept(")")) {
                const Id state = parseState();
                statement.target = what == Do::Join ? state : kNone;
                tokens_.expect(")");
            }
            return;
        }
        tokens_.expect("(");
        parseOperands(statement);
        // A state behind the operands means nothing.
        if (tokens_.accept(",")) {
            parseState();
        }
        tokens_.expect(")");
        if (what == Do::If) {
            tokens_.expect("{");
            statement.children = {program_.add({.what = Do::Sequence, .children = parseBlock()})};
            if (tokens_.sees("else")) {
                tokens_.fail(tokens_.peek().span, "S has no 'else'");
            }
        }
    }

    void parseOperands(Statement& statement) {
        switch (statement.what) {
            case Do::Goto:
                statement.target = parseState();
                break;
            case Do::Priority:
                statement.priority = parseCount(tokens_, "a priority", 1);
                break;
            case Do::Fork:
                statement.target = parseState();
                tokens_.expect(",");
                statement.priority = parseCount(tokens_, "a priority", 0);
                break;
            case Do::Emit:
                parseEmission(statement);
                break;
            case Do::Clear:
                statement.target = builder_.signal(tokens_);
                break;
            default:
                statement.expression =
                    builder_.convert(parseExpression(tokens_, builder_), DataType::Boolean);
                break;
        }
    }

    void parseEmission(Statement& statement) {
        const Token& name = tokens_.peek();
        statement.target = builder_.signal(tokens_);
        if (!tokens_.accept("(")) {
            return;
        }
        const DataType type = program_.signals[statement.target].type;
        if (type == DataType::Pure) {
            tokens_.fail(name.span,
                         fmt::format("'{}' is a pure signal, and takes no value", name.text));
        }
        statement.expression = builder_.convert(parseExpression(tokens_, builder_), type);
        tokens_.expect(")");
    }

    Id parseState() {
        const Token& name = tokens_.expectName("the name of a state");
        const auto state = states_.find(name.text);
        if (state == states_.end()) {
            std::vector<std::string> known;
            known.reserve(program_.labels.size());
            for (const reaction::Label& label : program_.labels) {
                known.push_back(label.name);
            }
            tokens_.fail(name.span, fmt::format("there is no state '{}'", name.text),
                         suggest(name.text, known));
        }
        return state->second;
    }

    Tokens tokens_;
    Builder builder_;
    reaction::Program& program_ = builder_.program;
    std::unordered_map<std::string_view, Id> states_;
};

}  // namespace

reaction::Program parse(SourceText source) {
    return Parser(std::make_shared<const SourceText>(std::move(source))).run();
}

}  // namespace retick::s
