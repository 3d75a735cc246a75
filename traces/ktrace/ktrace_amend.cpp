// Changes the outputs of one tick of a KTrace file.
#include <fmt/format.h>

#include <map>

#include "traces/ktrace/ktrace_reader.h"

namespace retick {

/// What a correction changes is carried forward, so the next tick states the old value again.
std::optional<std::string> KtraceReader::amendTick(std::string_view text,
                                                   std::span<const Correction> corrections) {
    std::map<KtraceVariable*, Value> wanted;
    for (const Correction& correction : corrections) {
        KtraceVariable& variable = variableOf(outputs_, correction.name);
        const Value& value = correction.value;
        const bool isSplit = isSignal(outputs_, correction.name) &&
                             (variable.kind(0) == Kind::Bool || !variable.present(0));
        const bool isTruth =
            isSplit || (value.kind() <= Kind::Pure && variable.kind(0) == Kind::Bool);
        wanted[&variable] = isTruth ? Value::boolean(value.present()) : value;
        if (isSplit && value.present()) {
            wanted[&variableOf(outputs_, correction.name + std::string(kValueSuffix))] =
                value.kind() == Kind::Pure ? Value() : value;
        }
    }
    const std::uint64_t start = end_ - text.size();
    std::map<std::uint64_t, std::pair<std::uint64_t, std::string>> replacements;
    std::string added;
    for (KtraceVariable& variable : outputs_.variables) {
        const Value original = variable.value(0);
        const auto correction = wanted.find(&variable);
        const Value& value = correction == wanted.end() ? original : correction->second;
        const bool isAssigned = variable.isWhole && variable.valueEnd > tickStart_;
        if (value != (isAssigned ? original : variable.amended.value_or(original))) {
            std::string& out =
                isAssigned
                    ? (replacements[variable.valueStart - start] = {variable.valueEnd - start, ""})
                          .second
                    : added += fmt::format(" {}=", ktraceName(variable.name));
            if (!appendKtraceValue(out, value)) {
                throw error(tickPlace_,
                            fmt::format("KTrace cannot hold {}", describe(variable.name, value)));
            }
        }
        variable.amended = value == original ? std::nullopt : std::optional(value);
    }
    if (!added.empty()) {
        const std::size_t at = assignmentsEnd_ - start;
        const bool isEmpty = assignmentsEnd_ == tickStart_;
        replacements[at] = {at, (hasArrow_ ? ""
                                 : isEmpty ? "=>"
                                           : " =>") +
                                    added + (isKtraceLetter(text[at]) ? " " : "")};
    }
    std::string amended;
    std::size_t copied = 0;
    for (const auto& [first, replacement] : replacements) {
        (amended += text.substr(copied, first - copied)) += replacement.second;
        copied = replacement.first;
    }
    return amended += text.substr(copied);
}

}  // namespace retick
