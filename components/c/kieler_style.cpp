// The C that KIELER generates from SCCharts: tick(TickData*) and reset(TickData*), or the same over
// global variables. Nothing marks a direction, so it is taken from how the code uses each member.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "components/c/harness.h"
#include "components/c/probe.h"
#include "traces/files.h"

namespace retick::c {
namespace {

using Form = CType::Form;

struct Usage {
    bool isRead = false;
    /// Outside of reset, with a literal 0 and with anything else.
    bool isCleared = false;
    bool isSet = false;
    /// The same within reset.
    bool startsClear = false;
    bool startsSet = false;

    bool isOutput() const { return isSet || (!isRead && (isCleared || startsClear || startsSet)); }
};

/// Prefers the plain name to one that `#code.naming` has given a prefix or a suffix.
const Definition& functionNamed(const std::string& word, const std::vector<Definition>& definitions,
                                const CSettings& settings) {
    const Definition* best = nullptr;
    for (const Definition& definition : definitions) {
        std::string name = definition.name;
        std::transform(name.begin(), name.end(), name.begin(),
                       [](unsigned char letter) { return std::tolower(letter); });
        if ((name.starts_with(word) || name.ends_with(word)) && definition.parameters.size() <= 4 &&
            (best == nullptr || best->name != word)) {
            best = &definition;
        }
    }
    if (best == nullptr) {
        settings.link["style"].fail(
            fmt::format(
                "'{}' does not define the function '{}'",
                settings.included.empty() ? "" : displayPath(settings.included.back()).native(),
                word),
            R"(the generated file comes first in "sources"; for other names, use "step" and "reset")");
    }
    return *best;
}

void noteUse(const std::vector<std::string>& tokens, std::size_t at, bool isInReset, Usage& usage) {
    const auto token = [&](std::size_t index) {
        return index < tokens.size() ? std::string_view(tokens[index]) : "";
    };
    std::size_t first = at;
    while (token(first - 1) == "->" || token(first - 1) == ".") {
        first -= 2;
    }
    std::size_t next = at + 1;
    for (std::size_t depth = 0;
         next < tokens.size() && (depth > 0 || token(next) == "[" || token(next) == "."); ++next) {
        depth += token(next) == "[" ? 1 : token(next) == "]" ? -1 : 0;
        next += depth == 0 && token(next) == "." ? 1 : 0;
    }
    const std::string_view after = token(next);
    const std::string_view before = token(first - 1);
    const bool isAssigned =
        after.ends_with('=') && after != "==" && after != "!=" && after != "<=" && after != ">=";
    const bool isAddressed = before == "&" && (token(first - 2) == "(" || token(first - 2) == ",");
    const bool isCounted = after == "++" || after == "--" || before == "++" || before == "--";
    const bool isZero = token(next + 1) == "false" ||
                        token(next + 1).find_first_not_of("0.") == std::string_view::npos;
    if (after == "=" && isZero && token(next + 2) == ";") {
        (isInReset ? usage.startsClear : usage.isCleared) = true;
    } else if (isAssigned || isAddressed || isCounted) {
        (isInReset ? usage.startsSet : usage.isSet) = true;
    } else {
        usage.isRead = true;
    }
}

std::map<std::string, Usage> usageIn(const std::vector<std::string>& tokens,
                                     const std::vector<Definition>& definitions,
                                     const Definition& reset, bool areMembers) {
    std::map<std::string, Usage> usage;
    for (const Definition& function : definitions) {
        for (std::size_t at = function.bodyBegin + 1; at < function.bodyEnd; ++at) {
            if ((tokens[at - 1] == "->" || tokens[at - 1] == ".") == areMembers) {
                noteUse(tokens, at, &function == &reset, usage[tokens[at]]);
            }
        }
    }
    return usage;
}

/// Old code has its guards as g1 and PRE_g1.
bool isInternal(std::string_view name, bool isGlobal) {
    name.remove_prefix(isGlobal && name.starts_with("PRE_") ? 4 : 0);
    return name.starts_with('_') ||
           (isGlobal && name.size() > 1 && name[0] == 'g' && std::isdigit(name[1]) != 0);
}

/// KIELER keeps a boolean in a char.
CType withBooleans(CType type) {
    type.form = type.form == Form::TextArray ? Form::Array
                : type.name == "char"        ? Form::Bool
                                             : type.form;
    for (CType& part : type.parts) {
        part = withBooleans(std::move(part));
    }
    return type;
}

/// The model's variables, as the members of one structure.
struct Variables {
    CType all;
    std::string prefix;

    /// A valued signal S keeps its value in S_val.
    const CType* valueOf(const CType& member) const {
        const CType* value = all.find(member.member + "_val");
        return member.form == Form::Bool && value != nullptr && value->form != Form::Structure
                   ? value
                   : nullptr;
    }

    bool belongsToSignal(const std::string& name) const {
        const std::size_t cut = name.rfind('_');
        const CType* signal = cut == std::string::npos ? nullptr : all.find(name.substr(0, cut));
        return signal != nullptr && valueOf(*signal) != nullptr &&
               (name.ends_with("_val") || name.ends_with("_curval"));
    }

    void bind(const CType& member, bool keepsValue, std::vector<Binding>& side) const {
        const CType* value = valueOf(member);
        const CType& held = value != nullptr ? *value : member;
        for (Binding& binding : bindObject(member.member, prefix + held.member, held)) {
            binding.port.type.isVariable = value == nullptr && !keepsValue;
            binding.presence = value != nullptr ? prefix + member.member : "";
            side.push_back(std::move(binding));
        }
    }

    void bindListed(const std::vector<NamedExpression>& list, std::vector<Binding>& side) const {
        for (const NamedExpression& named : list) {
            const CType* found = all.find(named.expression.text);
            if (found == nullptr) {
                std::vector<std::string> names(all.parts.size());
                std::transform(all.parts.begin(), all.parts.end(), names.begin(),
                               [](const CType& part) { return part.member; });
                named.setting.fail(
                    fmt::format("the model has no variable '{}'", named.expression.text),
                    suggest(named.expression.text, names));
            }
            const std::size_t first = side.size();
            bind(*found, false, side);
            for (std::size_t index = first; index < side.size() && !named.name.empty(); ++index) {
                side[index].port.name.replace(0, found->member.size(), named.name);
            }
        }
    }
};

Variables variablesIn(const Probed& probed) {
    if (probed.types.empty()) {
        Variables variables{{.form = Form::Structure}, ""};
        for (const auto& [name, type] : probed.globals) {
            CType member = withBooleans(type);
            member.member = name;
            variables.all.addMember(std::move(member));
        }
        return variables;
    }
    // State-based code keeps the interface apart.
    const CType* inner = probed.types[0].find("iface");
    return inner != nullptr ? Variables{withBooleans(*inner), "retick_data.iface."}
                            : Variables{withBooleans(probed.types[0]), "retick_data."};
}

}  // namespace

Interface kielerInterface(Builder& builder, const CSettings& settings) {
    const std::vector<std::string> tokens = tokensOf(builder, settings);
    const std::vector<Definition> definitions = definitionsIn(tokens);
    const Definition& tick = functionNamed("tick", definitions, settings);
    const Definition& reset = functionNamed("reset", definitions, settings);
    const auto star = std::find(tick.parameters.begin(), tick.parameters.end(), "*");
    const bool isGlobal = star == tick.parameters.end();
    const std::string argument = isGlobal ? "()" : "(&retick_data)";

    Interface interface = {{}, {reset.name + argument}, {tick.name + argument}};
    if (!isGlobal) {
        interface.state.text =
            fmt::format("static {} retick_data", fmt::join(tick.parameters.begin(), star, " "));
    }
    const Variables variables = variablesIn(
        probe(builder, settings, interface.state,
              isGlobal ? std::vector<Snippet>() : std::vector<Snippet>{{"retick_data"}}));
    variables.bindListed(settings.inputs, interface.inputs);
    variables.bindListed(settings.outputs, interface.outputs);

    std::set<std::string> listed;
    for (const auto* side : {&settings.inputs, &settings.outputs}) {
        for (const NamedExpression& named : *side) {
            listed.insert(named.expression.text);
        }
    }
    std::map<std::string, Usage> usage = usageIn(tokens, definitions, reset, !isGlobal);
    for (const CType& member : variables.all.parts) {
        const std::string& name = member.member;
        if (listed.contains(name) || isInternal(name, isGlobal) ||
            variables.belongsToSignal(name) || member.form == Form::Other) {
            continue;
        }
        const Usage& use = usage[name];
        if (!settings.link[use.isOutput() ? "outputs" : "inputs"]) {
            // An input with an initial value keeps it until a trace gives another.
            variables.bind(member, !use.isOutput() && use.startsSet,
                           use.isOutput() ? interface.outputs : interface.inputs);
        }
    }
    return interface;
}

}  // namespace retick::c
