// Parses modules, declarations and renamings.
//
//   module      = "module" NAME ":" (declaration ";")* statement ("end" "module" | ".")
//   declaration = "type" NAME,+ | "constant" ((NAME ["=" constant]),+ ":" TYPE),+
//               | "function" (NAME "(" TYPE,* ")" ":" TYPE),+
//               | ("procedure" | "task") (NAME "(" TYPE,* ")" "(" TYPE,* ")"),+
//               | ("input" | "output" | "inputoutput" | "return" | "sensor") signal,+
//               | "relation" (NAME "=>" NAME | NAME ("#" NAME)+),+
//   signal      = NAME [[":=" expression] ":" channel | "(" channel ")"]
//   channel     = TYPE | "combine" TYPE "with" (NAME | operator)
//   renamings   = "[" (KIND (actual "/" NAME),+);+ "]"
#include <fmt/core.h>

#include <array>

#include "components/esterel/parser.h"

namespace retick::esterel {
namespace {

template <typename Meaning>
using Keywords = std::array<std::pair<std::string_view, Meaning>, 5>;

constexpr Keywords<DataKind> kDataKeywords = {{{"type", DataKind::Type},
                                               {"constant", DataKind::Constant},
                                               {"function", DataKind::Function},
                                               {"procedure", DataKind::Procedure},
                                               {"task", DataKind::Task}}};

constexpr Keywords<SignalRole> kSignalKeywords = {{{"input", SignalRole::Input},
                                                   {"output", SignalRole::Output},
                                                   {"inputoutput", SignalRole::InputOutput},
                                                   {"return", SignalRole::Return},
                                                   {"sensor", SignalRole::Sensor}}};

template <typename Meaning>
std::optional<Meaning> acceptOneOf(TokenStream& tokens, const Keywords<Meaning>& keywords) {
    for (const auto& [keyword, meaning] : keywords) {
        if (tokens.accept(keyword)) {
            return meaning;
        }
    }
    return std::nullopt;
}

Name parseType(TokenStream& tokens) {
    return tokens.expectName("a type name");
}

std::vector<Name> parseTypes(TokenStream& tokens) {
    return parseList(tokens, [&tokens] { return parseType(tokens); });
}

void parseChannel(TokenStream& tokens, SignalDeclaration& signal) {
    const bool isCombined = signal.role != SignalRole::Sensor && tokens.accept("combine");
    signal.type = parseType(tokens);
    if (isCombined) {
        tokens.expect("with");
        signal.combine = parseFunction(tokens);
    }
}

SignalDeclaration parseSignal(TokenStream& tokens, SignalRole role) {
    SignalDeclaration signal{
        role, tokens.expectName(role == SignalRole::Trap ? "a trap name" : "a signal name")};
    if (role != SignalRole::Sensor && tokens.accept(":=")) {
        signal.initial = parseExpression(tokens);
    }
    if (tokens.accept("(")) {
        parseChannel(tokens, signal);
        tokens.expect(")");
    } else if (tokens.accept(":")) {
        parseChannel(tokens, signal);
    } else if (signal.initial || role == SignalRole::Sensor) {
        throw Error(tokens.expected(fmt::format("':' and the type of '{}'", signal.name.text)));
    }
    return signal;
}

/// Constants and variables: each type applies to all names since the last one.
std::vector<VariableDeclaration> parseTypedNames(TokenStream& tokens, std::string_view what,
                                                 std::string_view assignment,
                                                 Expression (*parseValue)(TokenStream&)) {
    std::vector<VariableDeclaration> names;
    do {
        const std::size_t first = names.size();
        do {
            names.push_back({tokens.expectName(what)});
            if (tokens.accept(assignment)) {
                names.back().initial = parseValue(tokens);
            }
        } while (tokens.accept(","));
        if (!tokens.accept(":")) {
            throw Error(
                tokens.expected(fmt::format("':' and the type of '{}'", names.back().name.text)));
        }
        const Name type = parseType(tokens);
        if (tokens.at(":=") || tokens.at("=")) {
            tokens.fail(spanOf(tokens.current()), "the value comes before the type",
                        fmt::format("write '{} {} VALUE : {}'", names.back().name.text, assignment,
                                    type.text));
        }
        for (std::size_t index = first; index < names.size(); ++index) {
            names[index].type = type;
        }
    } while (tokens.accept(","));
    return names;
}

void parseData(TokenStream& tokens, DataKind kind, std::vector<Datum>& data) {
    if (kind == DataKind::Constant) {
        for (auto& constant : parseTypedNames(tokens, "a constant name", "=", parseConstant)) {
            data.push_back({.kind = kind,
                            .name = constant.name,
                            .type = constant.type,
                            .value = std::move(constant.initial),
                            .source = &tokens.source()});
        }
        return;
    }
    do {
        Datum datum{.kind = kind, .name = tokens.expectName("a name"), .source = &tokens.source()};
        if (kind == DataKind::Function) {
            datum.parameters = parseTypes(tokens);
            tokens.expect(":");
            datum.type = parseType(tokens);
        } else if (kind != DataKind::Type) {
            datum.references = parseTypes(tokens);
            datum.parameters = parseTypes(tokens);
        }
        data.push_back(std::move(datum));
    } while (tokens.accept(","));
}

RelationDeclaration parseRelation(TokenStream& tokens) {
    RelationDeclaration relation;
    relation.signals.push_back(tokens.expectName("a signal name"));
    relation.isImplication = tokens.accept("=>");
    if (!relation.isImplication && !tokens.accept("#")) {
        throw Error(tokens.expected("'#' or '=>'"));
    }
    do {
        relation.signals.push_back(tokens.expectName("a signal name"));
    } while (!relation.isImplication && tokens.accept("#"));
    relation.span = tokens.since(relation.signals.front().span);
    return relation;
}

bool acceptDeclaration(TokenStream& tokens, Module& module) {
    if (const auto kind = acceptOneOf(tokens, kDataKeywords)) {
        parseData(tokens, *kind, module.data);
    } else if (const auto role = acceptOneOf(tokens, kSignalKeywords)) {
        do {
            module.interface.push_back(parseSignal(tokens, *role));
        } while (tokens.accept(","));
    } else if (tokens.accept("relation")) {
        do {
            module.relations.push_back(parseRelation(tokens));
        } while (tokens.accept(","));
    } else {
        return false;
    }
    if (!tokens.accept(";")) {
        tokens.fail({tokens.previous().end(), 1}, "expected ';' or ',' after this declaration");
    }
    return true;
}

Module parseModule(TokenStream& tokens) {
    Module module{.source = &tokens.source()};
    tokens.expect("module");
    module.name = tokens.expectName("a module name");
    tokens.expect(":");
    while (acceptDeclaration(tokens, module)) {
    }
    module.body = parseBody(tokens, module.submodules);
    if (tokens.accept(".")) {
        return module;
    }
    if (!tokens.accept("end") || !tokens.accept("module")) {
        failWithNote(tokens.expected("'end module'"),
                     diagnose(tokens.source(), module.name.span, "the module starts here"));
    }
    return module;
}

Expression parseActual(TokenStream& tokens, std::optional<DataKind> kind) {
    if (kind == DataKind::Constant) {
        return parseConstant(tokens);
    }
    if (kind == DataKind::Function) {
        return parseFunction(tokens);
    }
    const Name name = tokens.expectName("a name");
    return {.form = Expression::Form::Datum, .span = name.span, .name = name};
}

}  // namespace

std::vector<SignalDeclaration> parseSignalDeclarations(TokenStream& tokens, SignalRole role) {
    std::vector<SignalDeclaration> signals;
    do {
        signals.push_back(parseSignal(tokens, role));
    } while (tokens.accept(","));
    return signals;
}

std::vector<VariableDeclaration> parseVariableDeclarations(TokenStream& tokens) {
    return parseTypedNames(tokens, "a variable name", ":=", parseExpression);
}

std::vector<Renaming> parseRenamings(TokenStream& tokens) {
    std::vector<Renaming> renamings;
    tokens.expect("[");
    do {
        const std::optional<DataKind> kind = acceptOneOf(tokens, kDataKeywords);
        if (!kind && !tokens.accept("signal")) {
            throw Error(
                tokens.expected("'signal', 'type', 'constant', 'function', 'procedure' or 'task'",
                                "a renaming reads like '[signal OUTER / INNER]'"));
        }
        do {
            Expression actual = parseActual(tokens, kind);
            tokens.expect("/");
            renamings.push_back(
                {kind, std::move(actual), tokens.expectName("the name to replace")});
        } while (tokens.accept(","));
    } while (tokens.accept(";"));
    tokens.expect("]");
    return renamings;
}

std::vector<Module> parseModules(const SourceText& source) {
    TokenStream tokens(source);
    std::vector<Module> modules;
    do {
        modules.push_back(parseModule(tokens));
    } while (!tokens.at(TokenKind::EndOfFile));
    return modules;
}

}  // namespace retick::esterel
