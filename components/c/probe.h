// Asks the compiler about a model.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "components/c/c_settings.h"
#include "components/c/c_type.h"

namespace retick::c {

struct Probed {
    /// One for each expression.
    std::vector<CType> types;
    /// The variables that the model defines outside of functions.
    std::map<std::string, CType> globals;
};

/// The types of expressions, or of functions by name, behind the model's includes and `state`.
Probed probe(Builder& builder, const CSettings& settings, const Snippet& state,
             const std::vector<Snippet>& expressions);

/// What the harness includes, preprocessed and cut into names, numbers, literals and operators.
std::vector<std::string> tokensOf(Builder& builder, const CSettings& settings);

/// A function that the tokens define outside of any class. The indices are those of tokens.
struct Definition {
    std::string name;
    std::vector<std::string> parameters;
    std::size_t bodyBegin = 0;
    std::size_t bodyEnd = 0;
};

std::vector<Definition> definitionsIn(const std::vector<std::string>& tokens);

}  // namespace retick::c
