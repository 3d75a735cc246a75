// The small part of C that quoted host code may use. It needs no compiler.
#pragma once

#include "components/s/builder.h"

namespace retick::s {

/// Host code before the states: global variables.
void parseHostDeclarations(const SourceText& source, const Token& quoted, Builder& builder);
/// Host code in the place of an instruction. Gives one statement.
Id parseHostStatements(const SourceText& source, const Token& quoted, Builder& builder);

}  // namespace retick::s
