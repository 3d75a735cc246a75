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

#include "components/c/clang_tree.h"
#include "components/native/instrumentation.h"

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

bool inOneMacro(const Edge& one, const Edge& other) {
    return one.isInMacro && other.isInMacro && one.file == other.file && one.offset == other.offset;
}

/// A node, and whether text can go before it and behind it: not where a macro brings in more.
struct Part {
    const ClangNode* node;
    bool hasOwnBegin = true;
    bool hasOwnEnd = true;

    std::size_t size() const { return node->children.size(); }
    const ClangNode* operator->() const { return node; }

    Part operator[](std::size_t index) const {
        const ClangNode& child = node->children.at(index);
        const auto isOwn = [&](Edge ClangNode::*side, bool parentsIsOwn) {
            const Edge& edge = child.*side;
            if (!edge.isInMacro) {
                return true;
            }
            for (const std::size_t other : {index - 1, index + 1}) {
                if (other < size() && (inOneMacro(edge, node->children[other].begin) ||
                                       inOneMacro(edge, node->children[other].end))) {
                    return false;
                }
            }
            return (edge != node->*side || parentsIsOwn) &&
                   (child.begin == node->begin || !inOneMacro(edge, node->begin)) &&
                   (child.end == node->end || !inOneMacro(edge, node->end));
        };
        return {&child, isOwn(&ClangNode::begin, hasOwnBegin), isOwn(&ClangNode::end, hasOwnEnd)};
    }
};

/// The end of the arguments that follow a macro's name, or nothing if that is hard to tell.
std::optional<std::size_t> endOfMacro(std::string_view text, std::size_t nameEnd) {
    std::size_t at = text.find_first_not_of(" \t\r\n", nameEnd);
    if (at == std::string_view::npos || text[at] != '(') {
        return nameEnd;
    }
    for (std::size_t depth = 0; at < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        if (text[at] == '"' || text[at] == '\'' || pair == "//" || pair == "/*") {
            break;
        }
        depth += text[at] == '(' ? 1 : 0;
        if (text[at] == ')' && --depth == 0) {
            return at + 1;
        }
    }
    return std::nullopt;
}

class Mutator {
public:
    Mutator(Instrumentation& instrumentation, std::set<const SourceText*> wanted)
        : instrumentation_(instrumentation), wanted_(std::move(wanted)) {}

    void visit(const ClangTree& tree, const LinkContext& context) {
        files_.assign(tree.files.size(), {});
        for (std::size_t index = 0; index < files_.size(); ++index) {
            const fs::path file = (context.folder / tree.files[index]).lexically_normal();
            if (std::any_of(wanted_.begin(), wanted_.end(),
                            [&](const SourceText* source) { return source->file == file; })) {
                const std::shared_ptr<const SourceText>& source = instrumentation_.source(file);
                files_[index] = {source, fs::file_size(file) - source->text.size()};
            }
        }
        declaration({&tree.root});
    }

private:
    struct File {
        /// Null if it is not to be changed.
        std::shared_ptr<const SourceText> source;
        /// Clang counts a byte order mark.
        std::size_t skipped = 0;
    };

    std::optional<SourceSpan> span(const Part& part) const {
        const Edge& begin = part->begin;
        const Edge& end = part->end;
        if (begin.file < 0 || end.file != begin.file || !files_[begin.file].source ||
            !part.hasOwnBegin || !part.hasOwnEnd || end.offset < begin.offset) {
            return std::nullopt;
        }
        const File& file = files_[begin.file];
        std::optional<std::size_t> last = end.offset + end.length - file.skipped;
        last = end.isInMacro ? endOfMacro(file.source->text, *last) : last;
        return last ? std::optional(spanOf(file.source, begin.offset - file.skipped, *last))
                    : std::nullopt;
    }

    /// Where the operator stands, if nothing else is between the operands.
    std::optional<SourceSpan> operatorSpan(const Part& binary) const {
        const std::optional<SourceSpan> left = span(binary[0]);
        const std::optional<SourceSpan> right = span(binary[1]);
        if (!left || !right || left->source != right->source) {
            return std::nullopt;
        }
        const std::string& text = left->source->text;
        const std::string& sign = binary->opcode;
        const auto skipBlanks = [&](std::size_t at) {
            while ((at = text.find_first_not_of(" \t\r\n", at)) < right->offset) {
                if (text.compare(at, 2, "//") == 0) {
                    at = text.find('\n', at);
                } else if (text.compare(at, 2, "/*") == 0) {
                    at = std::min(text.find("*/", at + 2), text.size()) + 2;
                } else {
                    break;
                }
            }
            return std::min(at, text.size());
        };
        const std::size_t at = skipBlanks(left->offset + left->length);
        return text.compare(at, sign.size(), sign) == 0 &&
                       skipBlanks(at + sign.size()) == right->offset
                   ? std::optional(spanOf(left->source, at, at + sign.size()))
                   : std::nullopt;
    }

    /// Of a template, the pattern comes before the instances, which are the same text.
    void declaration(const Part& part) {
        if (part->has("isImplicit") || part->has("constexpr") || part->has("immediate")) {
            return;
        }
        for (std::size_t index = 0; index < part.size(); ++index) {
            if (kScopes.contains(part->kind)) {
                declaration(part[index]);
            } else if (kFunctions.contains(part->kind) && part[index]->kind == "CompoundStmt") {
                const std::optional<SourceSpan> body = span(part[index]);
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
        const std::optional<SourceSpan> whole = span(part);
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
        const std::optional<SourceSpan> whole = span(part);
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
        const std::optional<SourceSpan> whole = span(part);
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
        const std::optional<SourceSpan> sign = isBinary ? operatorSpan(part) : std::nullopt;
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
        instrumentation_.wrap(*span(part[0]),
                              fmt::format("(__extension__({{ {} {} = (", type, left), ");");
        instrumentation_.erase(sign);
        instrumentation_.wrap(*span(part[1]), fmt::format(" {} {} = (", type, right),
                              fmt::format("); {0} ? {1} {2} {3} : {1} {4} {3}; }}))", isOn, left,
                                          other->second, right, other->first));
    }

    /// It gives way to the neutral operand of its own type, so that the other keeps its type.
    void dropOperand(const Part& part, std::size_t index) {
        const std::string& sign = part->opcode;
        const SourceSpan operand = *span(part[index]);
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
        const SourceSpan whole = *span(part);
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
    std::set<const SourceText*> wanted_;
    /// Of the tree at hand.
    std::vector<File> files_;
    /// A header's functions are in the tree of each unit that includes it.
    std::set<std::pair<const SourceText*, std::uint32_t>> bodies_;
    /// Those that count the expression at hand.
    std::vector<std::uint32_t> points_;
};

}  // namespace

CSettings instrumentSources(Builder& builder, const CSettings& settings) {
    Instrumentation instrumentation(builder);
    CSettings copied = settings;
    std::set<const SourceText*> wanted;
    std::vector<fs::path> units = {
        builder.write("scratch/" + settings.fileName("unit"), settings.includes())};
    for (fs::path& file : copied.included) {
        wanted.insert(instrumentation.source(file).get());
        file = instrumentation.copyOf(file);
    }
    for (fs::path& file : copied.separate) {
        if (file.extension() == ".c" || isCpp(file)) {
            units.push_back(file);
            wanted.insert(instrumentation.source(file).get());
            file = instrumentation.copyOf(file);
        }
    }
    Mutator mutator(instrumentation, std::move(wanted));
    std::vector<fs::path> read;
    for (const fs::path& unit : units) {
        const ClangTree tree = parseWithClang(builder, settings.compiler, unit);
        mutator.visit(tree, builder.context());
        for (const fs::path& file : tree.ownFiles) {
            instrumentation.source(file);
            read.push_back(file);
        }
    }
    builder.dependOnFound(read, searchedFolders(settings.compiler.flags));
    instrumentation.write(
        [](const SourceText& source) { return fmt::format("#line 1 {}\n", cString(source.file)); });

    std::vector<std::string> flags = instrumentation.flags();
    for (const IncludeFolder& folder : includeFolders(settings.compiler.flags)) {
        flags.insert(flags.end(), {folder.option, instrumentation.copyOf(folder.path)});
    }
    copied.compiler.flags.insert(copied.compiler.flags.begin(), flags.begin(), flags.end());
    return copied;
}

}  // namespace retick::c
