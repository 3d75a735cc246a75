// A probe is a file that declares a pointer to the type of each expression. It is compiled but
// never run, and its debugging information holds the answers.
#include "components/c/probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace retick::c {
namespace {

constexpr std::string_view kPrefix = "retick_probe_";

bool isNamePart(unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte >= 0x80;
}

std::string declaration(const std::string& expression, std::string_view name, bool isCpp) {
    if (isCpp) {
        return fmt::format("retick_bare<__decltype(({}))>::type* {}{};\n", expression, kPrefix,
                           name);
    }
    // __typeof__ refuses a bit-field unless a comma makes a value of it, but that would also make a
    // pointer of an array. Only integers and enumerations, classes 1 to 4, can be bit-fields.
    return fmt::format(
        "__typeof__(__builtin_choose_expr(__builtin_classify_type(({0})) > 4, ({0}), (0, ({0}))))*"
        " {1}{2};\n",
        expression, kPrefix, name);
}

struct MemberAccess {
    std::string owner;
    std::string member;
};

/// Splits `a.b[1]->c` before `c`. Only the owner's type tells how wide a bit-field is.
std::optional<MemberAccess> memberAccessOf(const std::string& text) {
    std::size_t depth = 0;
    std::size_t last = std::string::npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool isArrow = text.compare(at, 2, "->") == 0;
        if (text[at] == '(' || text[at] == '[') {
            ++depth;
        } else if (text[at] == ')' || text[at] == ']') {
            --depth;
        } else if (depth == 0 && (isArrow || text[at] == '.')) {
            last = at;
            at += isArrow ? 1 : 0;
        } else if (depth == 0 && !isNamePart(text[at])) {
            return std::nullopt;
        }
    }
    if (last == std::string::npos || last == 0 || text[0] == '(' || std::isdigit(text[0]) != 0) {
        return std::nullopt;
    }
    const bool isArrow = text[last] == '-';
    return MemberAccess{(isArrow ? "*" : "") + text.substr(0, last),
                        text.substr(last + (isArrow ? 2 : 1))};
}

std::size_t tokenLength(std::string_view text) {
    if (isNamePart(text[0])) {
        const bool isNumber = std::isdigit(text[0]) != 0;
        return std::find_if(
                   text.begin(), text.end(),
                   [&](char byte) { return !isNamePart(byte) && !(isNumber && byte == '.'); }) -
               text.begin();
    }
    if (text[0] == '"' || text[0] == '\'') {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
            end += text[end] == '\\' ? 2 : 1;
        }
        return std::min(end + 1, text.size());
    }
    for (const std::string_view sign :
         {"<<=", ">>=", "->", "++", "--", "&&", "||",
          "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
        if (text.starts_with(sign)) {
            return sign.size();
        }
    }
    return 1;
}

/// The index of the bracket that closes the one at `open`, or the end.
std::size_t closing(const std::vector<std::string>& tokens, std::size_t open,
                    std::string_view close) {
    std::size_t at = open + 1;
    for (std::size_t depth = 1; at < tokens.size(); ++at) {
        depth += tokens[at] == tokens[open] ? 1 : 0;
        if (tokens[at] == close && --depth == 0) {
            break;
        }
    }
    return at;
}

}  // namespace

Probed probe(Builder& builder, const CSettings& settings, const Snippet& state,
             const std::vector<Snippet>& expressions) {
    std::string code = settings.includes() + state.placed() + ";\n";
    if (settings.isCpp) {
        code +=
            "template <class T> struct retick_bare { typedef T type; };\n"
            "template <class T> struct retick_bare<T&> { typedef T type; };\n";
    }
    std::map<std::string, std::size_t> owners;
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        code += declaration(expressions[index].placed(), std::to_string(index), settings.isCpp);
        const std::optional<MemberAccess> access = memberAccessOf(expressions[index].text);
        if (access && owners.emplace(access->owner, owners.size()).second) {
            code += declaration(access->owner, fmt::format("owner{}", owners.size() - 1),
                                settings.isCpp);
        }
    }
    const std::filesystem::path object = settings.compiler.compile(
        builder, builder.write("scratch/" + settings.fileName("probe"), code),
        {"-O0", "-g", "-fno-lto", "-gno-split-dwarf", "-w"});

    Probed probed{.globals = variablesOf(object, kPrefix)};
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        const CType* type = &probed.globals[fmt::format("{}{}", kPrefix, index)];
        if (const std::optional<MemberAccess> access = memberAccessOf(expressions[index].text)) {
            const CType* member =
                probed.globals[fmt::format("{}owner{}", kPrefix, owners[access->owner])].find(
                    access->member);
            type = member != nullptr && member->form != CType::Form::Other ? member : type;
        }
        probed.types.push_back(*type);
    }
    std::erase_if(probed.globals, [](const auto& pair) { return pair.first.starts_with(kPrefix); });
    return probed;
}

std::vector<std::string> tokensOf(Builder& builder, const CSettings& settings) {
    const std::filesystem::path source =
        builder.write("scratch/" + settings.fileName("model"), settings.includes());
    std::vector<std::string> command = settings.compiler.command(builder, source);
    command.insert(command.end(), {"-E", "-P", "-w", source});
    const std::string text = builder.run(command, "the compiler");
    std::vector<std::string> tokens;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t length =
            rest[0] == '#' ? std::min(rest.find('\n'), rest.size()) : tokenLength(rest);
        if (rest[0] != '#' && std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
            tokens.emplace_back(rest.substr(0, length));
        }
        rest.remove_prefix(length);
    }
    return tokens;
}

std::vector<Definition> definitionsIn(const std::vector<std::string>& tokens) {
    std::vector<Definition> definitions;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        if (tokens[at] == "{" && !tokens[at - 1].starts_with('"')) {
            at = closing(tokens, at, "}");
        } else if (tokens[at] == "(") {
            const std::size_t end = closing(tokens, at, ")");
            if (end + 1 < tokens.size() && tokens[end + 1] == "{") {
                definitions.push_back({tokens[at - 1],
                                       {tokens.begin() + at + 1, tokens.begin() + end},
                                       end + 1,
                                       closing(tokens, end + 1, "}")});
            }
            at = end;
        }
    }
    return definitions;
}

}  // namespace retick::c
