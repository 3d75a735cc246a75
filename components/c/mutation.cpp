// Each switch wraps text of the source and never repeats it, so side effects happen once and the
// copy grows in step with the original. Code within macros, and code that the compiler may have to
// evaluate itself, is left alone.
#include "components/c/mutation.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

#include "components/c/part_spans.h"
#include "components/native/c_text.h"
#include "components/native/instrumentation.h"
#include "components/native/searches.h"

namespace retick::c {
namespace fs = std::filesystem;
namespace {

using Names = std::set<std::string, std::less<>>;

/// The types that arithmetic is done in, and what makes a literal of each.
const std::map<std::string, std::string, std::less<>> kSuffixes = {
    {"int", ""},           {"unsigned int", "u"},         {"long", "l"},    {"unsigned long", "ul"},
    {"long long", "ll"},   {"unsigned long long", "ull"}, {"float", ".0f"}, {"double", ".0"},
    {"long double", ".0l"}};
/// The operand that leaves the other as it is.
const std::map<std::string, std::string, std::less<>> kNeutral = {
    {"+", "0"}, {"-", "0"},  {"*", "1"},  {"/", "1"}, {"|", "0"},
    {"^", "0"}, {"&", "~0"}, {"<<", "0"}, {">>", "0"}};
const std::map<std::string, std::string, std::less<>> kOtherComparison = {
    {"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}, {"==", "!="}, {"!=", "=="}};

const Names kFunctions = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl",
                          "CXXDestructorDecl", "CXXConversionDecl"};
const Names kScopes = {"TranslationUnitDecl", "NamespaceDecl",     "LinkageSpecDecl",
                       "CXXRecordDecl",       "ClassTemplateDecl", "FunctionTemplateDecl"};
const Names kJumps = {"ReturnStmt", "BreakStmt", "ContinueStmt", "GotoStmt"};
/// The expressions that are looked into. Any other may need a constant, or repeat its parts.
const Names kOpenExpressions = {"BinaryOperator",
                                "CompoundAssignOperator",
                                "UnaryOperator",
                                "ConditionalOperator",
                                "ParenExpr",
                                "ImplicitCastExpr",
                                "CStyleCastExpr",
                                "CXXStaticCastExpr",
                                "ArraySubscriptExpr",
                                "MemberExpr",
                                "CallExpr",
                                "CXXMemberCallExpr",
                                "ExprWithCleanups",
                                "CXXOperatorCallExpr",
                                "MaterializeTemporaryExpr",
                                "CXXBindTemporaryExpr"};

const ClangNode& withoutCasts(const ClangNode& node) {
    const ClangNode* inner = &node;
    while (inner->kind == "ImplicitCastExpr") {
        inner = &inner->children.at(0);
    }
    return *inner;
}

bool isLiteral(const ClangNode& node) {
    return withoutCasts(node).kind.ends_with("Literal") ||
           withoutCasts(node).kind == "CXXBoolLiteralExpr";
}

class Mutator {
public:
    Mutator(Instrumentation& instrumentation, Sources wanted)
        : instrumentation_(instrumentation), wanted_(std::move(wanted)) {}

    void visit(const ClangTree& tree, const LinkContext& context) {
        spans_.emplace(tree, wanted_, context.folder);
        declaration({&tree.root});
    }

private:
    /// Of a template, the pattern comes before the instances, which are the same text.
    void declaration(const Part& part) {
        if (part->has("isImplicit") || part->has("constexpr") || part->has("immediate")) {
            return;
        }
        for (std::size_t index = 0; index < part.size(); ++index) {
            if (kScopes.contains(part->kind)) {
                declaration(part[index]);
            } else if (kFunctions.contains(part->kind) && part[index]->kind == "CompoundStmt") {
                const std::optional<SourceSpan> body = spans_->of(part[index]);
                if (body && bodies_.emplace(body->source.get(), body->offset).second) {
                    statement(part[index]);
                }
            }
        }
    }

    void statement(const Part& part, bool isInBlock = false) {
        const std::string& kind = part->kind;
        const std::size_t last = part.size() - 1;
        if (kind == "CompoundStmt" || kind == "CXXTryStmt") {
            for (std::size_t index = 0; index < part.size(); ++index) {
                statement(part[index], kind == "CompoundStmt");
            }
        } else if (kind == "IfStmt") {
            const std::size_t then = part->has("hasElse") ? last - 1 : last;
            if (!part->has("isConstexpr") && !part->has("hasVar") && then > 0) {
                test(part[then - 1]);
            }
            for (std::size_t index = then; index <= last; ++index) {
                statement(part[index]);
            }
        } else if (kind == "WhileStmt" || kind == "ForStmt") {
            if (kind == "WhileStmt" ? last == 1 : part[1]->kind.empty()) {
                test(part[kind == "WhileStmt" ? 0 : 2]);
            }
            statement(part[last]);
        } else if (kind == "DoStmt") {
            statement(part[0]);
            test(part[1]);
        } else if (kind == "SwitchStmt" || kind == "CaseStmt" || kind == "DefaultStmt" ||
                   kind == "LabelStmt" || kind == "CXXForRangeStmt" || kind == "CXXCatchStmt") {
            statement(part[last]);
        } else if (kind == "DeclStmt" && isInBlock) {
            variables(part);
        } else if (kJumps.contains(kind) || kOpenExpressions.contains(kind)) {
            simpleStatement(part);
        }
    }

    void simpleStatement(const Part& part) {
        const std::optional<SourceSpan> whole = spans_->of(part);
        if (!whole) {
            return;
        }
        const std::uint32_t point =
            instrumentation_.addPoint(CoveragePoint::Kind::Statement, *whole);
        points_ = {point};
        const bool isJump = kJumps.contains(part->kind);
        const bool doesNothing = part->kind == "CStyleCastExpr" &&
                                 withoutCasts(part->children.at(0)).kind == "DeclRefExpr";
        const std::string isDropped =
            isJump || doesNothing ? "0" : addMutant(*whole, "(void)0", "drop " + quoted(*whole));
        instrumentation_.wrap(
            *whole, fmt::format("if (RETICK_COUNT({}), {}) {{}} else ", point, isDropped), "");
        if (!isJump) {
            expression(part);
        } else if (part.size() == 1) {
            expression(part[0]);
        }
    }

    void variables(const Part& part) {
        const std::optional<SourceSpan> whole = spans_->of(part);
        bool isCounted = false;
        for (std::size_t index = 0; whole && index < part.size(); ++index) {
            const Part variable = part[index];
            if (variable->kind != "VarDecl" || variable.size() == 0 ||
                !variable->storageClass.empty() || variable->has("constexpr") ||
                (variable->type.starts_with("const ") && !readsVariable(*variable.node))) {
                continue;
            }
            if (!std::exchange(isCounted, true)) {
                const std::uint32_t point =
                    instrumentation_.addPoint(CoveragePoint::Kind::Statement, *whole);
                instrumentation_.wrap(*whole, fmt::format("RETICK_COUNT({}); ", point), "");
                points_ = {point};
            }
            const std::vector<std::uint32_t> points = points_;
            expression(variable[0]);
            points_ = points;
        }
    }

    /// A constant whose value is made of none may size an array or label a case.
    static bool readsVariable(const ClangNode& node) {
        if (node.has("isArrow") || node.referenced == "ParmVarDecl" ||
            (node.referenced == "VarDecl" && !node.type.starts_with("const "))) {
            return true;
        }
        return node.kind != "UnaryExprOrTypeTraitExpr" &&
               std::any_of(node.children.begin(), node.children.end(), readsVariable);
    }

    void test(const Part& part) {
        const std::optional<SourceSpan> whole = spans_->of(part);
        if (!whole || isLiteral(*part.node)) {
            return;
        }
        const Instrumentation::Test test = instrumentation_.addTest(*whole, "1", "0");
        instrumentation_.wrap(*whole,
                              fmt::format("(RETICK_BURN(), RETICK_IS({}) || (!RETICK_IS({}) && ((",
                                          test.forcedTrue, test.forcedFalse),
                              fmt::format(") ? (RETICK_COUNT({}), 1) : (RETICK_COUNT({}), 0))))",
                                          test.holds, test.fails));
        const std::vector<std::uint32_t> outer = std::exchange(points_, {test.holds, test.fails});
        expression(part);
        points_ = outer;
    }

    void expression(const Part& part) {
        if (!kOpenExpressions.contains(part->kind)) {
            return;
        }
        const bool isBinary =
            part->kind == "BinaryOperator" || part->kind == "CompoundAssignOperator";
        const std::optional<SourceSpan> sign = isBinary ? spans_->ofOperator(part) : std::nullopt;
        if (sign) {
            changeComparison(part, *sign);
        }
        for (std::size_t index = 0; index < part.size(); ++index) {
            if (part->kind == "ConditionalOperator" && index == 0) {
                test(part[index]);
                continue;
            }
            if (sign) {
                dropOperand(part, index);
                changeConstant(part[index], part->opcode == "=");
            }
            expression(part[index]);
        }
    }

    void changeComparison(const Part& part, const SourceSpan& sign) {
        const auto other = kOtherComparison.find(part->opcode);
        const std::string& type = part[0]->type;
        if (other == kOtherComparison.end() || !kSuffixes.contains(type) || part[1]->type != type) {
            return;
        }
        const std::string isOn = addMutant(
            sign, other->second, fmt::format("change '{}' to '{}'", other->first, other->second));
        const std::string left = fmt::format("retick_left{}", sign.offset);
        const std::string right = fmt::format("retick_right{}", sign.offset);
        instrumentation_.wrap(*spans_->of(part[0]),
                              fmt::format("(__extension__({{ {} {} = (", type, left), ");");
        instrumentation_.erase(sign);
        instrumentation_.wrap(*spans_->of(part[1]), fmt::format(" {} {} = (", type, right),
                              fmt::format("); {0} ? {1} {2} {3} : {1} {4} {3}; }}))", isOn, left,
                                          other->second, right, other->first));
    }

    /// It gives way to the neutral operand of its own type, so that the other keeps its type.
    void dropOperand(const Part& part, std::size_t index) {
        const std::string& sign = part->opcode;
        const SourceSpan operand = *spans_->of(part[index]);
        const std::string change = "drop the operand " + quoted(operand);
        if (sign == "&&" || sign == "||") {
            const std::string isOn = addMutant(operand, sign == "&&" ? "1" : "0", change);
            instrumentation_.wrap(
                operand, sign == "&&" ? "(" + isOn + " || (" : "(!" + isOn + " && (", "))");
            return;
        }
        const auto neutral = kNeutral.find(sign);
        const auto suffix = kSuffixes.find(part[index]->type);
        if (neutral == kNeutral.end() || suffix == kSuffixes.end() ||
            (index == 0 && (sign == "/" || sign.size() == 2)) ||
            withoutCasts(*part[index].node).value == neutral->second) {
            return;
        }
        replace(operand, neutral->second + suffix->second, change);
    }

    void changeConstant(const Part& part, bool isAssigned) {
        const ClangNode& literal = withoutCasts(*part.node);
        const auto suffix = kSuffixes.find(literal.type);
        const std::string& digits = literal.value;
        std::int32_t value = 0;
        if (literal.kind != "IntegerLiteral" || suffix == kSuffixes.end() ||
            part->type.find_first_of("*<:") != std::string::npos ||
            std::from_chars(digits.data(), digits.data() + digits.size(), value).ec !=
                std::errc() ||
            value == INT32_MAX) {
            return;
        }
        const SourceSpan whole = *spans_->of(part);
        // A 2 in the place of a truth value would change nothing.
        const int other = isAssigned && value == 1 ? 0 : value + 1;
        replace(whole, std::to_string(other) + suffix->second,
                fmt::format("change {} to {}", quoted(whole), other));
    }

    void replace(const SourceSpan& whole, const std::string& text, const std::string& change) {
        instrumentation_.wrap(
            whole, fmt::format("({} ? {} : (", addMutant(whole, text, change), text), "))");
    }

    /// Tells the expression that is true in it.
    std::string addMutant(const SourceSpan& whole, std::string replacement, std::string change) {
        return fmt::format("RETICK_IS({})",
                           instrumentation_.addMutant(
                               {whole, std::move(replacement), std::move(change), points_}));
    }

    Instrumentation& instrumentation_;
    Sources wanted_;
    /// Of the tree at hand.
    std::optional<PartSpans> spans_;
    /// A header's functions are in the tree of each unit that includes it.
    std::set<std::pair<const SourceText*, std::uint32_t>> bodies_;
    /// Those that count the expression at hand.
    std::vector<std::uint32_t> points_;
};

/// They make the compiler find the copy of a header before the header.
std::vector<std::string> flagsForCopies(const Instrumentation& instrumentation,
                                        const std::vector<std::string>& given) {
    std::vector<std::string> flags = instrumentation.flags();
    for (std::size_t index = 0; index < given.size(); ++index) {
        for (const std::string option : {"-I", "-iquote", "-isystem"}) {
            if (given[index].starts_with(option)) {
                const bool isApart = given[index] == option && index + 1 < given.size();
                flags.insert(
                    flags.end(),
                    {option, instrumentation.copyOf(isApart ? given[index + 1]
                                                            : given[index].substr(option.size()))});
            }
        }
    }
    return flags;
}

}  // namespace

CSettings instrumentSources(Builder& builder, const CSettings& settings) {
    Instrumentation instrumentation(builder);
    CSettings copied = settings;
    Sources wanted;
    const auto want = [&](const fs::path& file) {
        const std::shared_ptr<const SourceText>& source = instrumentation.source(file);
        wanted.emplace(source->file, source);
    };
    std::vector<fs::path> units = {
        builder.write("scratch/" + settings.fileName("unit"), settings.includes())};
    for (fs::path& file : copied.included) {
        want(file);
        file = instrumentation.copyOf(file);
    }
    for (fs::path& file : copied.separate) {
        if (file.extension() == ".c" || isCpp(file)) {
            units.push_back(file);
            want(file);
            file = instrumentation.copyOf(file);
        }
    }
    Mutator mutator(instrumentation, std::move(wanted));
    for (const fs::path& unit : units) {
        const ClangTree tree = parseWithClang(builder, settings.compiler, unit);
        mutator.visit(tree, builder.context());
        for (const fs::path& file : tree.ownFiles) {
            instrumentation.source(file);
        }
        // The build compiles only copies, so it would not see what hides one of these.
        dependOnHeaders(
            builder, tree.ownFiles,
            headerFolders(builder, settings.compiler.command(builder, unit), isCpp(unit)));
    }
    instrumentation.write(
        [](const SourceText& source) { return fmt::format("#line 1 {}\n", cString(source.file)); });

    const std::vector<std::string> flags = flagsForCopies(instrumentation, settings.compiler.flags);
    copied.compiler.flags.insert(copied.compiler.flags.begin(), flags.begin(), flags.end());
    return copied;
}

}  // namespace retick::c
