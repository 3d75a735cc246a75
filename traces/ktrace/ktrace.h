// The parts of the KTrace format. ktrace_reader.cpp has its grammar.
#pragma once

#include <string>
#include <string_view>

#include "traces/format.h"

namespace retick {

extern const Format kKtraceFormat;

std::unique_ptr<TraceWriter> writeKtrace(ByteSink& sink, const Layout& layout);

/// Behind a signal's name, it names the variable that holds the value.
inline constexpr std::string_view kValueSuffix = "_val";
/// The pragma that lists a trace's signals, each as "in:NAME" or "out:NAME".
inline constexpr std::string_view kSignalsPragma = "signals";

constexpr bool isKtraceLetter(char byte) {
    return static_cast<unsigned char>((byte | 0x20) - 'a') < 26 || byte == '_';
}

/// The name as it is written, with a caret if it is a keyword. Throws Error if it is no identifier.
std::string ktraceName(std::string_view name);
/// Absence is `null`. False for what KTrace cannot spell: a don't-care, logic, NaN and infinity.
bool appendKtraceValue(std::string& out, const Value& value);

}  // namespace retick
