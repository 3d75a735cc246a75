// Verilator's columns are those of preprocessed text, but its lines hold. So it parses copies in
// which each name and assignment starts a line, and in which no two files share a line number.
#include "components/verilog/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

namespace retick::verilog {
namespace {

using Kind = Token::Kind;

/// Beyond the lines of any file that is not copied.
constexpr std::size_t kFirstLine = 10'000'000;

using Lines = std::map<std::size_t, Meaning*>;

std::string spreadOut(SurveyedFile& file, std::size_t& line, Lines& lines) {
    std::string text = fmt::format("`line {} \"survey\" 0\n", line);
    const auto append = [&](std::string_view part) {
        text += part;
        line += std::count(part.begin(), part.end(), '\n');
    };
    const char* next = file.source->text.data();
    for (std::size_t index = 0; index < file.tokens.size(); ++index) {
        const Token& token = file.tokens[index];
        append({next, token.text.data()});
        next = token.text.data() + token.text.size();
        if (token.kind == Kind::Name || token.kind == Kind::Macro || token.text == "=" ||
            token.text == "<=") {
            // A name that follows a macro's may be meant to join it.
            append(index > 0 && file.tokens[index - 1].kind == Kind::Macro &&
                           file.tokens[index - 1].text.end() == token.text.begin()
                       ? ""
                       : "\n");
        }
        lines.emplace(line, &file.meanings[index]);
        append(token.text.starts_with("`line") && token.kind == Kind::Directive ? "" : token.text);
    }
    append(next);
    append("\n");
    return text;
}

/// A location is "FILE,LINE,..." in XML, and "FILE,LINE:..." in JSON.
void note(const Node& node, const Lines& lines) {
    const std::string& location = node["loc"];
    const auto found = lines.find(std::strtoull(&location[location.find(',') + 1], nullptr, 10));
    if (found == lines.end()) {
        return;
    }
    Meaning& meaning = *found->second;
    meaning.isInDesign = true;
    meaning.isVariable |= node.kind == "varref" || node.kind == "varxref";
    meaning.isCall |= node.kind == "funcref";
    meaning.isContinuousAssignment |= node.kind == "contassign";
    meaning.isComparison |= node.kind.starts_with("lte") || node.kind.starts_with("gte");
}

struct Function {
    SurveyedFile* file;
    std::size_t name;
    std::size_t end;
};

std::vector<Function> functionsOf(std::vector<SurveyedFile>& files) {
    std::vector<Function> functions;
    for (SurveyedFile& file : files) {
        std::size_t name = Token::kNone;
        bool isInHeading = false;
        for (std::size_t at = 0; at < file.tokens.size(); ++at) {
            const Token& token = file.tokens[at];
            if (isInHeading && token.text == "[" && token.partner != Token::kNone) {
                at = token.partner;
            } else if (isInHeading && (token.text == "(" || token.text == ";")) {
                name = at - 1;
                isInHeading = false;
            } else if (token.text == "endfunction" && name != Token::kNone) {
                functions.push_back({&file, name, at});
            }
            isInHeading = isInHeading || token.text == "function";
        }
    }
    return functions;
}

/// A call that the design lacks was made by Verilator itself, which cannot run a switch.
void forgetConstantFunctions(std::vector<SurveyedFile>& files) {
    std::vector<Function> functions = functionsOf(files);
    std::set<const Token*> declarations;
    for (const Function& function : functions) {
        declarations.insert(&function.file->tokens[function.name]);
    }
    for (std::size_t forgotten = 1; forgotten > 0;) {
        std::set<std::string_view> folded;
        for (const SurveyedFile& file : files) {
            for (std::size_t at = 0; at + 1 < file.tokens.size(); ++at) {
                if (file.tokens[at + 1].text == "(" && !file.meanings[at].isCall &&
                    !declarations.contains(&file.tokens[at])) {
                    folded.insert(file.tokens[at].text);
                }
            }
        }
        forgotten = std::erase_if(functions, [&](const Function& function) {
            const bool isFolded = folded.contains(function.file->tokens[function.name].text);
            if (isFolded) {
                std::fill_n(&function.file->meanings[function.name], function.end - function.name,
                            Meaning());
            }
            return isFolded;
        });
    }
}

std::set<std::string_view> closedMacrosOf(const std::vector<SurveyedFile>& files) {
    std::map<std::string_view, bool> areClosed;
    for (const SurveyedFile& file : files) {
        for (const Token& token : file.tokens) {
            const std::vector<Token> parts =
                token.kind == Kind::Directive && token.text.starts_with("`define")
                    ? tokensOf(token.text.substr(7))
                    : std::vector<Token>();
            if (!parts.empty()) {
                const bool isClosed =
                    parts.size() == 2
                        ? parts[1].kind == Kind::Literal || parts[1].kind == Kind::Name
                        : parts.size() > 2 && parts[1].partner == parts.size() - 1;
                areClosed.emplace(parts[0].text, true).first->second &= isClosed;
            }
        }
    }
    std::set<std::string_view> closed;
    for (const auto& [name, isClosed] : areClosed) {
        if (isClosed) {
            closed.insert(name);
        }
    }
    return closed;
}

}  // namespace

Survey surveyOf(const std::vector<std::filesystem::path>& files, Instrumentation& instrumentation,
                Verilator& verilator) {
    Survey survey;
    std::set<const SourceText*> seen;
    for (const std::filesystem::path& path : files) {
        const std::shared_ptr<const SourceText>& source = instrumentation.source(path);
        if (seen.insert(source.get()).second) {
            const std::vector<Token> tokens = tokensOf(source->text);
            survey.files.push_back({source, tokens, std::vector<Meaning>(tokens.size())});
        }
    }
    Lines lines;
    std::size_t line = kFirstLine;
    for (SurveyedFile& file : survey.files) {
        instrumentation.writeCopy(file.source->file, spreadOut(file, line, lines));
    }
    verilator.describe({"-O0"}).walk([&](const Node& node) { note(node, lines); });
    forgetConstantFunctions(survey.files);
    survey.closedMacros = closedMacrosOf(survey.files);
    return survey;
}

}  // namespace retick::verilog
