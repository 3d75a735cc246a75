// Parses expressions, in S and in host code.
#pragma once

#include "components/s/builder.h"

namespace retick::s {

Id parseExpression(Tokens& tokens, Builder& builder);
/// A variable with its indices, which is about to be assigned to.
Id parsePlace(Tokens& tokens, Builder& builder);
/// A whole number from `lowest` on, such as a priority.
std::uint32_t parseCount(Tokens& tokens, std::string_view what, std::uint32_t lowest);
/// The rest of a declaration behind a variable's name: its lengths and its first value.
void parseVariable(Tokens& tokens, Builder& builder, reaction::Variable variable, bool isConstant);

}  // namespace retick::s
