// Parses Esterel v5. Each function throws Error at the first fault.
#pragma once

#include <vector>

#include "components/esterel/syntax.h"
#include "components/esterel/token_stream.h"

namespace retick::esterel {

/// The modules of a file, of which there is at least one. They refer to `source`.
std::vector<Module> parseModules(const SourceText& source);

/// The body of a module. Adds the modules that it runs to `submodules`.
Statement parseBody(TokenStream& tokens, std::vector<Name>& submodules);

std::vector<SignalDeclaration> parseSignalDeclarations(TokenStream& tokens, SignalRole role);
std::vector<VariableDeclaration> parseVariableDeclarations(TokenStream& tokens);
std::vector<Renaming> parseRenamings(TokenStream& tokens);

Expression parseExpression(TokenStream& tokens);
/// A literal, which may be negative, or a name.
Expression parseConstant(TokenStream& tokens);
/// The name of a function, or an operator that stands for one.
Expression parseFunction(TokenStream& tokens);
/// An expression over the presence of signals or traps.
Expression parseSignalExpression(TokenStream& tokens);
Delay parseDelay(TokenStream& tokens);

/// `(ITEM, ...)`, which may be empty.
template <typename Parse>
auto parseList(TokenStream& tokens, Parse parseItem) {
    std::vector<decltype(parseItem())> items;
    tokens.expect("(");
    if (!tokens.at(")")) {
        do {
            items.push_back(parseItem());
        } while (tokens.accept(","));
    }
    tokens.expect(")");
    return items;
}

}  // namespace retick::esterel
