// The words of RIF, which its files and its line protocol share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/column.h"
#include "core/type.h"

namespace retick {

/// Takes the next word off the front of `text`, with the blanks before it. Blanks within quotes
/// belong to the word. Empty if there is none.
std::string_view takeRifWord(std::string_view& text);

/// Takes a declaration such as `"go":bool` or `n : int` off the front of `text`. A type that RIF
/// does not have is Untyped. Nothing if `text` does not start with one, and then it stays.
std::optional<Port> takeRifDeclaration(std::string_view& text);
void appendRifDeclaration(std::string& out, std::string_view name, std::string_view type);

/// Stores the value of a word for a variable declared as `base`: `nil` is absent and `?` is a
/// don't-care. False if the word is no such value.
bool parseRifValue(std::string_view word, Base base, Column& column, Row row);
/// Absence is `f` if `isPure`, and else `nil`. False for logic and arrays, which RIF does not have.
bool appendRifValue(std::string& out, const Value& value, bool isPure);

}  // namespace retick
