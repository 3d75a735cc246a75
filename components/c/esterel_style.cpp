// The C interface of Esterel compilers. Module M has M() and M_reset(), a function M_I_X for each
// input, and calls M_O_X for each output and M_S_X for each sensor.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "components/c/harness.h"
#include "components/c/probe.h"
#include "traces/files.h"

namespace retick::c {
namespace {

/// The user's own functions come first, by way of a header, so the last pair is the module's.
std::string moduleOf(const std::vector<Definition>& definitions,
                     const std::set<std::string>& defined, const CSettings& settings) {
    const auto found =
        std::find_if(definitions.rbegin(), definitions.rend(),
                     [&](const auto& each) { return defined.contains(each.name + "_reset"); });
    if (found == definitions.rend()) {
        settings.link["style"].fail(
            fmt::format(
                "'{}' has no pair of functions M and M_reset, as an Esterel compiler writes",
                settings.included.empty() ? "" : displayPath(settings.included.back()).native()),
            R"(the generated file comes first in "sources")");
    }
    return found->name;
}

Binding bindFunction(const std::string& name, const std::string& function, const CType* value) {
    if (value == nullptr) {
        return {{name, Type::signal(Base::Pure)}, {}, function, Binding::Way::Function};
    }
    if (value->form == CType::Form::Structure || value->form == CType::Form::Array) {
        throw Error(fmt::format("the signal '{}' has the host type {}, which a trace cannot hold",
                                name, value->name));
    }
    Binding binding = bindObject(name, function, *value).at(0);
    binding.port.type.isVariable = false;
    binding.way = Binding::Way::Function;
    return binding;
}

}  // namespace

Interface esterelInterface(Builder& builder, const CSettings& settings) {
    const std::vector<std::string> tokens = tokensOf(builder, settings);
    const std::vector<Definition> definitions = definitionsIn(tokens);
    std::set<std::string> defined;
    for (const Definition& definition : definitions) {
        defined.insert(definition.name);
    }
    const std::string module = moduleOf(definitions, defined, settings);

    std::vector<Snippet> functions;
    std::set<std::string> seen;
    std::set<std::string> valued;
    for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
        const std::string& token = tokens[at];
        const bool isOurs =
            token.starts_with(module + "_I_")
                ? defined.contains(token)
                : token.starts_with(module + "_O_") ||
                      (token.starts_with(module + "_S_") && !defined.contains(token));
        if (isOurs && seen.insert(token).second) {
            functions.push_back({token});
        }
        if (isOurs && tokens[at + 1] == "(" && tokens[at + 2] != ")" && tokens[at + 2] != "void") {
            valued.insert(token);
        }
    }
    const Probed probed = probe(builder, settings, {}, functions);

    Interface interface = {{}, {module + "_reset()"}, {module + "()"}};
    for (std::size_t index = 0; index < functions.size(); ++index) {
        const std::string& function = functions[index].text;
        const std::vector<CType>& parts = probed.types[index].parts;
        const char role = function[module.size() + 1];
        const std::size_t valueAt = role == 'S' ? 0 : 1;
        if (valued.contains(function) && parts.size() < 2) {
            throw Error(fmt::format("{} is given a value, but has no prototype", function),
                        R"(declare it in a file that the link names as its "header")");
        }
        Binding binding = bindFunction(function.substr(module.size() + 3), function,
                                       valueAt < parts.size() ? &parts[valueAt] : nullptr);
        binding.way = role == 'S' ? Binding::Way::Sensor : binding.way;
        (role == 'O' ? interface.outputs : interface.inputs).push_back(std::move(binding));
    }
    return interface;
}

}  // namespace retick::c
