// The condition of a breakpoint.
//
//     any   = all { ( "or" | "||" ) all }
//     all   = unary { ( "and" | "&&" ) unary }
//     unary = ( "not" | "!" ) unary | "(" any ")" | name [ "(" value ")" | relation value ]
//
// A name is a signal's, or `tick`. A number alone stands for `tick == number`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/frame.h"

namespace retick {

/// Whether it holds in a row of the frame for which it was read.
using Condition = std::function<bool(Row)>;

/// Throws Error.
Condition parseCondition(const std::string& text, const Frame& frame);

/// The names of the signals, for suggestions.
std::vector<std::string> signalNames(const Frame& frame);
/// "there is no signal 'X'", with a suggestion.
Error noSuchSignal(const std::string& name, const std::vector<std::string>& names);

}  // namespace retick
