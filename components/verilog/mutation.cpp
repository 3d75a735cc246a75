// Verilator's tree tells what is evaluated while the design runs, but not where an expression ends,
// so that comes from the tokens. A switch is a `$c` call, and leaves the width and the sign of what
// it wraps as they are.
#include "components/verilog/mutation.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "components/native/c_text.h"
#include "components/verilog/survey.h"

namespace retick::verilog {
namespace {

using Kind = Token::Kind;
using Words = std::set<std::string_view>;

/// IEEE 1800, table 11-2. An operator of a lower level binds less tightly.
const std::map<std::string_view, int> kLevels = {
    {"?", 1},  {"||", 2}, {"&&", 3},     {"|", 4},   {"^", 5},   {"~^", 5},  {"^~", 5},  {"&", 6},
    {"==", 7}, {"!=", 7}, {"===", 7},    {"!==", 7}, {"==?", 7}, {"!=?", 7}, {"<", 8},   {"<=", 8},
    {">", 8},  {">=", 8}, {"inside", 8}, {"<<", 9},  {">>", 9},  {"<<<", 9}, {">>>", 9}, {"+", 10},
    {"-", 10}, {"*", 11}, {"/", 11},     {"%", 11},  {"**", 12}};
/// The operand that leaves the other as it is, at any width.
const std::map<std::string_view, std::string_view> kNeutral = {
    {"||", "1'b0"},  {"&&", "1'b1"},  {"|", "1'sb0"}, {"^", "1'sb0"},
    {"&", "~1'sb0"}, {"+", "1'sb0"},  {"-", "1'sb0"}, {"<<", "1'b0"},
    {">>", "1'b0"},  {"<<<", "1'b0"}, {">>>", "1'b0"}};
const std::map<std::string_view, std::string_view> kOtherComparison = {
    {"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}, {"==", "!="}, {"!=", "=="}};
const Words kPrefixes = {"!", "~", "-", "+", "&", "|", "^", "~&", "~|", "~^", "^~"};
const Words kAssignments = {
    "=", "<=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="};
const Words kBeforeStatement = {";",       ":",           ")",           "begin",
                                "end",     "else",        "endcase",     "default",
                                "initial", "always_comb", "always_latch"};
/// Deeper brackets are left as they are.
constexpr int kMaxDepth = 200;

/// The tokens from `begin` up to `end`.
struct Stretch {
    std::size_t begin;
    std::size_t end;
};

class Mutator {
public:
    Mutator(const SurveyedFile& file, const Survey& survey, Instrumentation& instrumentation)
        : file_(file), tokens_(file.tokens), survey_(survey), instrumentation_(instrumentation) {}

    void run() {
        for (std::size_t at = 0; at < tokens_.size(); ++at) {
            if (text(at) == "property") {
                at = text(at + 1) == "(" ? at : find("endproperty", {at, tokens_.size()});
            } else if ((text(at) == "if" || text(at) == "while") && isOpening(at + 1)) {
                test(within(at + 1), 0);
            } else if (text(at) == "return") {
                at = continuous({at + 1, find(";", {at, tokens_.size()})});
            } else if (kAssignments.contains(text(at)) && !file_.meanings[at].isComparison) {
                at = assignment(at);
            } else if (isOpening(at)) {
                connections(within(at));
                at = tokens_[at].partner;
            }
        }
    }

private:
    std::string_view text(std::size_t at) const {
        return at < tokens_.size() ? tokens_[at].text : "";
    }
    bool isOpening(std::size_t at) const {
        return at < tokens_.size() && tokens_[at].partner != Token::kNone &&
               tokens_[at].partner > at;
    }
    Stretch within(std::size_t opening) const { return {opening + 1, tokens_[opening].partner}; }
    std::size_t behind(std::size_t at) const {
        return (isOpening(at) ? tokens_[at].partner : at) + 1;
    }

    /// Outside of brackets. The stretch's end if there is none.
    std::size_t find(std::string_view wanted, Stretch stretch) const {
        std::size_t at = stretch.begin;
        while (at < stretch.end && text(at) != wanted) {
            at = behind(at);
        }
        return std::min(at, stretch.end);
    }

    bool has(bool Meaning::*what, Stretch stretch) const {
        return std::any_of(file_.meanings.begin() + stretch.begin,
                           file_.meanings.begin() + stretch.end,
                           [&](const Meaning& meaning) { return meaning.*what; });
    }

    SourceSpan span(Stretch stretch) const {
        const char* start = file_.source->text.data();
        return spanOf(file_.source, text(stretch.begin).data() - start,
                      text(stretch.end - 1).data() + text(stretch.end - 1).size() - start);
    }

    /// On one line.
    std::string spelling(Stretch stretch) const {
        std::string all;
        for (std::size_t at = stretch.begin; at < stretch.end; ++at) {
            const bool touches = at == stretch.begin || text(at - 1).end() == text(at).begin();
            all.append(touches ? "" : " ").append(text(at));
        }
        std::replace(all.begin(), all.end(), '\n', ' ');
        return all;
    }

    /// Where the target of an assignment starts.
    std::size_t targetOf(std::size_t sign) const {
        std::size_t at = sign;
        while (true) {
            while (text(at - 1) == "]" && tokens_[at - 1].partner != Token::kNone) {
                at = tokens_[at - 1].partner;
            }
            if (text(at - 1) == "}" && tokens_[at - 1].partner != Token::kNone) {
                return tokens_[at - 1].partner;
            }
            if (at < 2 || (text(at - 2) != "." && text(at - 2) != "::")) {
                return at == 0 ? 0 : at - 1;
            }
            at -= 2;
        }
    }

    /// A declaration with a value has its type there.
    bool startsStatement(std::size_t at) const {
        while (at > 0 && tokens_[at - 1].kind == Kind::Directive) {
            --at;
        }
        const std::string_view last = text(at - 1);
        return kBeforeStatement.contains(last) || (last == "*" && text(at - 2) == "@") ||
               (text(at - 2) == ":" && (text(at - 3) == "begin" || text(at - 3) == "end") &&
                tokens_[at - 1].kind == Kind::Name);
    }

    /// Tells where it ends.
    std::size_t assignment(std::size_t sign) {
        const std::size_t target = targetOf(sign);
        Stretch value = {sign + 1, find(";", {sign, tokens_.size()})};
        if (file_.meanings[sign].isContinuousAssignment || !startsStatement(target)) {
            value.end = find(",", value);
            return file_.meanings[sign].isContinuousAssignment ? continuous(value) : value.end;
        }
        if (value.end == tokens_.size() || !has(&Meaning::isInDesign, {target, value.end}) ||
            (text(sign) == "<=" && isCaseItem(value))) {
            return sign;
        }
        const SourceSpan whole = span({target, value.end + 1});
        const std::uint32_t point =
            instrumentation_.addPoint(CoveragePoint::Kind::Statement, whole);
        const std::uint32_t mutant = instrumentation_.addMutant(
            {whole, "begin end", "drop " + quoted(span({target, value.end})), {point}});
        instrumentation_.wrap(
            whole,
            fmt::format(R"x(if ($c1("RETICK_COUNT_IS({}, {})")) begin end else )x", point, mutant),
            "");
        points_ = {point};
        if (text(value.begin) == "#") {
            value.begin = behind(value.begin + 1);
        }
        expression(value, 0);
        return value.end;
    }

    /// As in `a <= 3: b = 1;`.
    bool isCaseItem(Stretch rest) const { return find(":", rest) < find("?", rest); }

    /// The expressions in `.port(...)`.
    void connections(Stretch list) {
        for (std::size_t at = list.begin; at < list.end; at = behind(at)) {
            if (text(at) == "(" && isOpening(at) && text(at - 2) == "." &&
                (at - 2 == list.begin || text(at - 3) == ",")) {
                continuous(within(at));
            }
        }
    }

    /// An expression that is in no statement of its own, so that its first switch has to count it.
    std::size_t continuous(Stretch value) {
        points_.clear();
        uncounted_ = value;
        expression(value, 0);
        return value.end;
    }

    /// Tells the expression that is true in it.
    std::string addMutant(const SourceSpan& whole, std::string replacement, std::string change) {
        const bool counts = points_.empty();
        if (counts) {
            points_ = {instrumentation_.addPoint(CoveragePoint::Kind::Statement, span(uncounted_))};
        }
        const std::uint32_t mutant =
            instrumentation_.addMutant({whole, std::move(replacement), std::move(change), points_});
        return counts ? fmt::format(R"x($c1("RETICK_COUNT_IS({}, {})"))x", points_[0], mutant)
                      : fmt::format(R"x($c1("RETICK_IS({})"))x", mutant);
    }

    /// Tells the points of its branches.
    std::vector<std::uint32_t> test(Stretch condition, int depth) {
        const std::vector<std::uint32_t> outer = points_;
        if (!has(&Meaning::isVariable, condition)) {
            return {};
        }
        const Instrumentation::Test test =
            instrumentation_.addTest(span(condition), "1'b1", "1'b0");
        instrumentation_.wrap(span(condition),
                              fmt::format(R"($c1("retick_test({}, {}, {}, {}, ", ()", test.holds,
                                          test.fails, test.forcedTrue, test.forcedFalse),
                              R"x() ? 1'b1 : 1'b0, ")"))x");
        points_ = {test.holds, test.fails};
        expression(condition, depth + 1);
        return std::exchange(points_, outer);
    }

    /// The operator that is applied last, or the end if the stretch is one operand. Nothing if it
    /// is no expression, or has a macro that may bring operators of its own.
    std::optional<std::size_t> lastOperator(Stretch stretch) const {
        std::size_t found = stretch.end;
        for (std::size_t at = stretch.begin;; ++at) {
            while (kPrefixes.contains(text(at))) {
                ++at;
            }
            if (at >= stretch.end || (tokens_[at].kind == Kind::Sign && !isOpening(at)) ||
                tokens_[at].kind == Kind::Directive ||
                (tokens_[at].kind == Kind::Macro &&
                 !survey_.closedMacros.contains(text(at).substr(1)))) {
                return std::nullopt;
            }
            for (at = behind(at);
                 at < stretch.end && !kLevels.contains(text(at)) && text(at) != ":";) {
                const bool joins = text(at) == "." || text(at) == "::" || text(at) == "'";
                if (!joins && !isOpening(at)) {
                    return std::nullopt;
                }
                at = behind(joins ? at + 1 : at);
            }
            if (at >= stretch.end) {
                return found;
            }
            const int before = found == stretch.end ? INT32_MAX : kLevels.at(text(found));
            if (text(at) == ":" && before != 1) {
                return std::nullopt;
            }
            // The conditional operator alone groups from the right.
            found = before != 1 && kLevels.at(text(at)) <= before ? at : found;
        }
    }

    void expression(Stretch stretch, int depth) {
        const std::optional<std::size_t> sign =
            depth < kMaxDepth && stretch.begin < stretch.end && has(&Meaning::isVariable, stretch)
                ? lastOperator(stretch)
                : std::nullopt;
        if (!sign) {
            return;
        }
        if (*sign == stretch.end) {
            operand(stretch, depth);
        } else if (text(*sign) == "?") {
            conditional(stretch, *sign, depth);
        } else {
            changeComparison(stretch, *sign);
            for (const Stretch side :
                 {Stretch{stretch.begin, *sign}, Stretch{*sign + 1, stretch.end}}) {
                dropOperand(side, *sign);
                if (text(*sign) != "inside") {
                    expression(side, depth + 1);
                }
            }
        }
    }

    /// Looks into parentheses, arguments and plain concatenations.
    void operand(Stretch stretch, int depth) {
        for (std::size_t at = stretch.begin; at < stretch.end; at = behind(at)) {
            if (!isOpening(at) || (text(at) != "(" && text(at) != "{")) {
                continue;
            }
            for (Stretch rest = within(at); rest.begin < rest.end;) {
                const std::size_t comma = find(",", rest);
                if (text(comma - 1) != "}" || text(rest.begin) == "{") {
                    expression({rest.begin, comma}, depth + 1);
                }
                rest.begin = comma + 1;
            }
        }
    }

    void conditional(Stretch stretch, std::size_t question, int depth) {
        std::size_t colon = question;
        for (int open = 0; colon < stretch.end; colon = behind(colon)) {
            open += text(colon) == "?" ? 1 : text(colon) == ":" ? -1 : 0;
            if (open == 0) {
                break;
            }
        }
        const std::vector<std::uint32_t> outer = points_;
        const std::vector<std::uint32_t> branches = test({stretch.begin, question}, depth);
        points_ = branches.empty() ? outer : std::vector{branches[0]};
        expression({question + 1, colon}, depth + 1);
        points_ = branches.empty() ? outer : std::vector{branches[1]};
        expression({colon + 1, stretch.end}, depth + 1);
        points_ = outer.empty() ? branches : outer;
    }

    void changeComparison(Stretch stretch, std::size_t sign) {
        const auto other = kOtherComparison.find(text(sign));
        if (other == kOtherComparison.end()) {
            return;
        }
        const std::string isOn =
            addMutant(span({sign, sign + 1}), std::string(other->second),
                      fmt::format("change '{}' to '{}'", other->first, other->second));
        instrumentation_.wrap(
            span(stretch),
            fmt::format("({} ? {} {} {} : ", isOn, spelling({stretch.begin, sign}), other->second,
                        spelling({sign + 1, stretch.end})),
            ")");
    }

    void dropOperand(Stretch side, std::size_t sign) {
        const auto neutral = kNeutral.find(text(sign));
        const bool isShift = kLevels.at(text(sign)) == kLevels.at("<<");
        const bool isLogical = text(sign) == "&&" || text(sign) == "||";
        if (neutral == kNeutral.end() || (isShift && side.begin < sign) ||
            (isLogical && !has(&Meaning::isVariable, side))) {
            return;
        }
        // What is dropped still has its say in the width of a sum.
        const std::string replacement =
            isShift || isLogical ? std::string(neutral->second)
                                 : fmt::format("(1 ? {} : {})", neutral->second, spelling(side));
        const std::string isOn =
            addMutant(span(side), replacement, "drop the operand " + quoted(span(side)));
        instrumentation_.wrap(span(side), fmt::format("({} ? {} : (", isOn, neutral->second), "))");
    }

    const SurveyedFile& file_;
    const std::vector<Token>& tokens_;
    const Survey& survey_;
    Instrumentation& instrumentation_;
    /// Those that count the expression at hand. Empty while that is `uncounted_`.
    std::vector<std::uint32_t> points_;
    Stretch uncounted_{};
};

}  // namespace

void instrumentSources(Builder& builder, Verilator& verilator) {
    Instrumentation instrumentation(builder);
    const std::vector<std::filesystem::path> files = verilator.ownFiles();
    verilator.readCopies(instrumentation);
    const Survey survey = surveyOf(files, instrumentation, verilator);
    for (const SurveyedFile& file : survey.files) {
        Mutator(file, survey, instrumentation).run();
    }
    instrumentation.write([](const SourceText& source) {
        return fmt::format("`line 1 {} 0\n", cString(source.file));
    });
}

}  // namespace retick::verilog
