// Changes some outputs in the text of an ESO tick, and leaves every other byte as it is.
#include <algorithm>
#include <unordered_map>
#include <vector>

#include "traces/eso.h"
#include "traces/eso_lexer.h"

namespace retick {
namespace {

using Form = EsoToken::Form;

/// Where an output or an extra variable is written.
struct Span {
    std::size_t first;
    std::size_t valueFirst;
    std::size_t end;
    bool isExtra;
};

struct TickText {
    std::unordered_map<std::string, Span> outputs;
    /// Behind `% Output:` and the signals that follow it.
    std::optional<std::size_t> endOfSignals;
    /// At `%% Output:` or else at the `;`.
    std::size_t endOfExtras = 0;
};

struct Edit {
    std::size_t first;
    std::size_t end;
    std::string text;
};

TickText survey(std::string_view text) {
    // The line break keeps the source from taking the start for a byte order mark.
    ByteSource source = ByteSource::fromText({}, "\n" + std::string(text));
    TickText tick;
    std::optional<std::size_t> extraOutputs;
    Span* last = nullptr;
    while (true) {
        const EsoToken token = nextEsoToken(source);
        const std::size_t first = token.start.offset - 1;
        const std::size_t end = source.offset() - 1;
        const bool inOutputs = tick.endOfSignals || extraOutputs;
        if (token.form == Form::EndOfTick || token.form == Form::EndOfFile) {
            tick.endOfExtras = extraOutputs.value_or(first);
            return tick;
        }
        if (token.form == Form::ExtraOutputs) {
            extraOutputs = first;
        } else if (token.form == Form::Extra) {
            tick.outputs[token.name] = {first, token.valueOffset - 1, end, true};
            continue;
        } else if (token.form == Form::Name && inOutputs) {
            last = &(tick.outputs[token.name] = {first, end, end, false});
        } else if (token.form == Form::Value && last != nullptr) {
            last->end = end;
        }
        if (!extraOutputs && (inOutputs || token.form == Form::Outputs)) {
            tick.endOfSignals = end;
        }
    }
}

std::string inParentheses(const Value& value) {
    return value.kind() == Kind::Pure ? "" : "(" + literal(value) + ")";
}

std::string extraValue(const Value& value) {
    return value.kind() == Kind::Pure ? "true" : literal(value);
}

bool startsLine(std::string_view text, std::size_t at) {
    return at > 0 && text[at - 1] == '\n';
}

/// Takes along the blank before an item, or the line that it has to itself.
Edit removal(std::string_view text, const Span& span) {
    const std::size_t next = text.find_first_not_of(" \t\r", span.end);
    if (startsLine(text, span.first) && text[next] == '\n') {
        return {span.first, next + 1, {}};
    }
    const bool isGlued =
        std::string_view(" \t\r\n;").find(text[span.end]) == std::string_view::npos;
    return {span.first - (text[span.first - 1] == ' ' && !isGlued ? 1 : 0), span.end,
            isGlued ? " " : ""};
}

}  // namespace

std::string amendEsoTick(std::string_view text, std::span<const Correction> corrections) {
    const TickText tick = survey(text);
    const std::string lineEnd = text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    const auto clause = [&](const std::string& content) {
        return startsLine(text, tick.endOfExtras) ? content + lineEnd : " " + content;
    };
    std::vector<Edit> edits;
    std::string signals;
    std::string extras;
    for (const Correction& correction : corrections) {
        const Value& value = correction.value;
        const auto found = tick.outputs.find(correction.name);
        if (found != tick.outputs.end()) {
            const Span& span = found->second;
            edits.push_back(value.kind() == Kind::Absent
                                ? removal(text, span)
                                : Edit{span.valueFirst, span.end,
                                       span.isExtra ? extraValue(value) : inParentheses(value)});
        } else if (value.kind() != Kind::Absent && correction.side == Side::Extra) {
            extras += clause("%% " + esoName(correction.name) + " = " + extraValue(value));
        } else if (value.kind() != Kind::Absent) {
            signals += " " + esoName(correction.name) + inParentheses(value);
        }
    }
    if (tick.endOfSignals) {
        edits.push_back({*tick.endOfSignals, *tick.endOfSignals, signals});
    } else if (!signals.empty()) {
        extras.insert(0, clause("% Output:" + signals));
    }
    edits.push_back({tick.endOfExtras, tick.endOfExtras, extras});
    std::stable_sort(edits.begin(), edits.end(), [](const Edit& left, const Edit& right) {
        return std::pair(left.first, left.end) < std::pair(right.first, right.end);
    });

    std::string amended;
    std::size_t copied = 0;
    for (const Edit& edit : edits) {
        amended.append(text.substr(copied, std::max(edit.first, copied) - copied))
            .append(edit.text);
        copied = std::max(copied, edit.end);
    }
    return amended.append(text.substr(copied));
}

}  // namespace retick
