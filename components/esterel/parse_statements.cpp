// Parses statements. Each parsing function has the form that it reads above it. `;` binds tighter
// than `||` and may also end a sequence, and the keyword behind `end` may be left out.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "components/esterel/parser.h"

namespace retick::esterel {
namespace {

using Node = Statement::Node;

class StatementParser {
public:
    StatementParser(TokenStream& tokens, std::vector<Name>& submodules)
        : tokens_(tokens), submodules_(submodules) {}

    Statement parseParallel() {
        TokenStream::Nesting nesting(tokens_);
        nesting.deepen();
        Statement first = parseSequence();
        if (!tokens_.at("||")) {
            return first;
        }
        const Span start = first.span;
        const Span bars = spanOf(tokens_.current());
        Parallel parallel;
        parallel.branches.push_back(std::move(first));
        while (tokens_.accept("||")) {
            parallel.branches.push_back(parseSequence());
        }
        return {std::move(parallel), tokens_.since(start), bars};
    }

private:
    /// Called with the statement's first keyword, which has been taken.
    using Parse = Node (StatementParser::*)(const Token&);
    struct Rule {
        std::string_view keyword;
        Parse parse;
    };
    static const std::array<Rule, 24> kRules;

    const Rule* ruleAhead() const {
        const auto* rule = std::find_if(kRules.begin(), kRules.end(), [this](const Rule& each) {
            return tokens_.at(each.keyword);
        });
        return rule == kRules.end() ? nullptr : rule;
    }

    bool atStatement() const {
        return tokens_.at(TokenKind::Name) || tokens_.at("[") || ruleAhead() != nullptr;
    }

    Statement parseSequence() {
        Statement first = parseStatement();
        if (!acceptSeparator()) {
            return first;
        }
        const Span head = first.head;
        Sequence sequence;
        sequence.steps.push_back(std::move(first));
        do {
            sequence.steps.push_back(parseStatement());
        } while (acceptSeparator());
        const Span span = sequence.steps.front().span.through(sequence.steps.back().span);
        return {std::move(sequence), span, head};
    }

    /// Whether another statement of this sequence follows.
    bool acceptSeparator() {
        if (tokens_.accept(";")) {
            return atStatement();
        }
        const bool isMisspelt = tokens_.at(TokenKind::Name) && !tokens_.peek().is(":=");
        if (atStatement() && !isMisspelt) {
            tokens_.fail({tokens_.previous().end(), 1}, "expected ';' after this statement");
        }
        return false;
    }

    Statement parseStatement() {
        const Token first = tokens_.current();
        Statement statement{.head = spanOf(first)};
        if (tokens_.accept("[")) {
            statement = parseParallel();
            expectClosing("]", first);
            return statement;
        }
        if (const Rule* rule = ruleAhead()) {
            tokens_.take();
            statement.node = (this->*rule->parse)(first);
        } else if (tokens_.at(TokenKind::Name) && tokens_.peek().is(":=")) {
            statement.node = parseAssignment();
        } else {
            throw Error(tokens_.expected("a statement", adviceOnStatement()));
        }
        statement.span = tokens_.since(statement.head);
        return statement;
    }

    std::string adviceOnStatement() const {
        if (tokens_.at("end") || tokens_.at("]") || tokens_.at("else")) {
            return "write 'nothing' for an empty statement";
        }
        if (!tokens_.at(TokenKind::Name)) {
            return {};
        }
        if (tokens_.peek().is("=")) {
            return "an assignment is written with ':='";
        }
        std::vector<std::string> keywords = {"input",    "output",   "inputoutput", "sensor",
                                             "relation", "constant", "function",    "procedure"};
        for (const Rule& rule : kRules) {
            keywords.emplace_back(rule.keyword);
        }
        return suggest(tokens_.current().text, keywords);
    }

    Body parseBody() { return std::make_unique<Statement>(parseParallel()); }
    Body parseClause(std::string_view keyword) {
        return tokens_.accept(keyword) ? parseBody() : nullptr;
    }

    [[noreturn]] void failUnclosed(std::string_view wanted, const Token& opener) const {
        failWithNote(tokens_.expected(wanted),
                     diagnose(tokens_.source(), spanOf(opener),
                              fmt::format("it belongs to this '{}'", opener.text)));
    }

    void expectClosing(std::string_view spelling, const Token& opener) {
        if (!tokens_.accept(spelling)) {
            failUnclosed(fmt::format("'{}'", spelling), opener);
        }
    }

    /// `end [KEYWORD]`
    void parseEnd(const Token& opener, std::string_view keyword) {
        if (!tokens_.accept("end")) {
            failUnclosed(fmt::format("'end {}'", keyword), opener);
        }
        if (keyword == "abort") {
            tokens_.accept("weak");
        }
        if (!tokens_.accept(keyword) && (tokens_.at("module") || atClosingKeyword())) {
            failWithNote(diagnose(tokens_.source(),
                                  spanOf(tokens_.previous()).through(spanOf(tokens_.current())),
                                  fmt::format("expected 'end {}', found 'end {}'", keyword,
                                              tokens_.current().text)),
                         diagnose(tokens_.source(), spanOf(opener),
                                  fmt::format("this '{}' is still open", opener.text)));
        }
    }

    /// A keyword on a later line more likely starts a statement that lacks its semicolon.
    bool atClosingKeyword() const {
        const std::uint32_t gap = tokens_.previous().end();
        const std::string_view text = tokens_.source().text;
        return ruleAhead() != nullptr &&
               text.substr(gap, tokens_.current().offset - gap).find('\n') ==
                   std::string_view::npos;
    }

    std::optional<Expression> parseValue() {
        if (!tokens_.accept("(")) {
            return std::nullopt;
        }
        Expression value = parseExpression(tokens_);
        tokens_.expect(")");
        return value;
    }

    /// `NAME (VARIABLE, ...) (EXPRESSION, ...)`
    Call parseInvocation(std::string_view what) {
        Call call{tokens_.expectName(what)};
        call.references = parseList(tokens_, [this] { return tokens_.expectName("a variable"); });
        call.arguments = parseList(tokens_, [this] { return parseExpression(tokens_); });
        return call;
    }

    /// `HEAD [do p end]` or `case HEAD [do p] ... end`
    template <typename ParseHead>
    std::vector<Case> parseCases(const Token& opener, std::string_view keyword, ParseHead head) {
        std::vector<Case> cases;
        const bool isList = tokens_.accept("case");
        do {
            cases.push_back({head()});
            cases.back().handler = parseClause("do");
        } while (isList && tokens_.accept("case"));
        if (isList || cases.back().handler) {
            parseEnd(opener, keyword);
        }
        return cases;
    }

    std::vector<Case> parseDelayCases(const Token& opener, std::string_view keyword) {
        return parseCases(opener, keyword, [this] { return parseDelay(tokens_); });
    }

    template <typename Simple>
    Node parseSimple(const Token& /*opener*/) {
        return Simple{};
    }

    /// `emit S [(e)]` or `sustain S [(e)]`
    Node parseEmit(const Token& opener) {
        return Emit{tokens_.expectName("a signal name"), parseValue(), opener.is("sustain")};
    }

    /// `exit T [(e)]`
    Node parseExit(const Token& /*opener*/) {
        return Exit{tokens_.expectName("a trap name"), parseValue()};
    }

    /// `x := e`
    Node parseAssignment() {
        const Name variable = tokens_.expectName("a variable");
        tokens_.expect(":=");
        return Assign{variable, parseExpression(tokens_)};
    }

    /// `call P (x, ...) (e, ...)`
    Node parseCall(const Token& /*opener*/) { return parseInvocation("a procedure name"); }

    /// `present s [then p] [else q] end` or `present case s [do p] ... [else q] end`
    Node parsePresent(const Token& opener) {
        Choice choice{.testsSignals = true};
        const bool isList = tokens_.accept("case");
        do {
            choice.branches.push_back({parseSignalExpression(tokens_)});
            choice.branches.back().body = parseClause(isList ? "do" : "then");
        } while (isList && tokens_.accept("case"));
        return finishChoice(std::move(choice), opener, isList ? "do" : "then");
    }

    /// `if e [then p] elsif e [then p] ... [else q] end`
    Node parseIf(const Token& opener) {
        Choice choice;
        do {
            choice.branches.push_back({parseExpression(tokens_)});
            choice.branches.back().body = parseClause("then");
        } while (tokens_.accept("elsif"));
        return finishChoice(std::move(choice), opener, "then");
    }

    Node finishChoice(Choice choice, const Token& opener, std::string_view clause) {
        if (!choice.branches.back().body && atStatement()) {
            throw Error(tokens_.expected(fmt::format("'{}'", clause)));
        }
        choice.otherwise = parseClause("else");
        parseEnd(opener, opener.text);
        return choice;
    }

    /// `loop p end` or `loop p each d`
    Node parseLoop(const Token& opener) {
        Body body = parseBody();
        if (tokens_.accept("each")) {
            return Every{false, parseDelay(tokens_), std::move(body)};
        }
        parseEnd(opener, "loop");
        return Loop{std::move(body)};
    }

    /// `[positive] repeat e times p end`
    Node parseRepeat(const Token& opener) {
        const bool isPositive = opener.is("positive");
        if (isPositive) {
            tokens_.expect("repeat");
        }
        Repeat repeat{isPositive, parseExpression(tokens_)};
        tokens_.expect("times");
        repeat.body = parseBody();
        parseEnd(opener, "repeat");
        return repeat;
    }

    /// `every d do p end`
    Node parseEvery(const Token& opener) {
        Every every{true, parseDelay(tokens_)};
        tokens_.expect("do");
        every.body = parseBody();
        parseEnd(opener, "every");
        return every;
    }

    /// `[weak] abort p when CASES`
    Node parseAbort(const Token& opener) {
        const bool isWeak = opener.is("weak");
        if (isWeak) {
            tokens_.expect("abort");
        }
        Abort abort{.form = isWeak ? Abort::Form::Weak : Abort::Form::Strong,
                    .keywords = tokens_.since(spanOf(opener))};
        abort.body = parseBody();
        expectClosing("when", opener);
        abort.cases = parseDelayCases(opener, "abort");
        return abort;
    }

    /// `await CASES`
    Node parseAwait(const Token& opener) {
        return Abort{Abort::Form::Await, nullptr, parseDelayCases(opener, "await")};
    }

    /// `do p upto d` or `do p watching d [timeout q end]`
    Node parseDo(const Token& opener) {
        Abort abort{Abort::Form::Watching, parseBody()};
        if (tokens_.accept("upto")) {
            abort.form = Abort::Form::Upto;
        } else if (!tokens_.accept("watching")) {
            failUnclosed("'watching' or 'upto'", opener);
        }
        abort.cases.push_back({parseDelay(tokens_)});
        if (abort.form == Abort::Form::Watching && tokens_.accept("timeout")) {
            abort.cases.back().handler = parseBody();
            parseEnd(opener, "timeout");
        }
        return abort;
    }

    /// `suspend p when d`
    Node parseSuspend(const Token& opener) {
        Body body = parseBody();
        expectClosing("when", opener);
        return Suspend{std::move(body), parseDelay(tokens_)};
    }

    /// `trap T, ... in p handle t do q ... end`
    Node parseTrap(const Token& opener) {
        Trap trap{parseSignalDeclarations(tokens_, SignalRole::Trap)};
        tokens_.expect("in");
        trap.body = parseBody();
        while (tokens_.accept("handle")) {
            trap.handlers.push_back({parseSignalExpression(tokens_)});
            tokens_.expect("do");
            trap.handlers.back().body = parseBody();
        }
        parseEnd(opener, "trap");
        return trap;
    }

    /// `signal S, ... in p end`
    Node parseSignals(const Token& opener) {
        return LocalSignals{parseSignalDeclarations(tokens_, SignalRole::Local),
                            parseScope(opener)};
    }

    /// `var x, ... in p end`
    Node parseVariables(const Token& opener) {
        return LocalVariables{parseVariableDeclarations(tokens_), parseScope(opener)};
    }

    Body parseScope(const Token& opener) {
        tokens_.expect("in");
        Body body = parseBody();
        parseEnd(opener, opener.text);
        return body;
    }

    /// `exec CASES`, each with the head `T (x, ...) (e, ...) return R`
    Node parseExec(const Token& opener) {
        Exec exec;
        exec.cases = parseCases(opener, "exec", [&] {
            exec.tasks.push_back(parseInvocation("a task name"));
            tokens_.expect("return");
            const Name signal = tokens_.expectName("a return signal");
            return Delay{.signals = {.form = Expression::Form::Presence,
                                     .span = signal.span,
                                     .name = signal},
                         .span = signal.span};
        });
        return exec;
    }

    /// `run [INSTANCE /] M [RENAMINGS]`, or the same with `copymodule`
    Node parseRun(const Token& /*opener*/) {
        Run run{tokens_.expectName("a module name")};
        if (tokens_.accept("/")) {
            run.module = tokens_.expectName("a module name");
        }
        if (tokens_.at("[")) {
            run.renamings = parseRenamings(tokens_);
        }
        submodules_.push_back(run.module);
        return run;
    }

    TokenStream& tokens_;
    std::vector<Name>& submodules_;
};

constinit const std::array<StatementParser::Rule, 24> StatementParser::kRules = {{
    {"emit", &StatementParser::parseEmit},
    {"pause", &StatementParser::parseSimple<Pause>},
    {"present", &StatementParser::parsePresent},
    {"if", &StatementParser::parseIf},
    {"await", &StatementParser::parseAwait},
    {"loop", &StatementParser::parseLoop},
    {"exit", &StatementParser::parseExit},
    {"trap", &StatementParser::parseTrap},
    {"nothing", &StatementParser::parseSimple<Nothing>},
    {"halt", &StatementParser::parseSimple<Halt>},
    {"sustain", &StatementParser::parseEmit},
    {"every", &StatementParser::parseEvery},
    {"abort", &StatementParser::parseAbort},
    {"weak", &StatementParser::parseAbort},
    {"do", &StatementParser::parseDo},
    {"suspend", &StatementParser::parseSuspend},
    {"repeat", &StatementParser::parseRepeat},
    {"positive", &StatementParser::parseRepeat},
    {"signal", &StatementParser::parseSignals},
    {"var", &StatementParser::parseVariables},
    {"call", &StatementParser::parseCall},
    {"exec", &StatementParser::parseExec},
    {"run", &StatementParser::parseRun},
    {"copymodule", &StatementParser::parseRun},
}};

}  // namespace

Statement parseBody(TokenStream& tokens, std::vector<Name>& submodules) {
    return StatementParser(tokens, submodules).parseParallel();
}

}  // namespace retick::esterel
