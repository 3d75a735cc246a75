// The names that are visible at one point of a module.
#include "components/esterel/symbols.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace retick::esterel {
namespace {

constexpr std::array<std::string_view, kPredefinedTypes> kTypeNames = {"boolean", "integer",
                                                                       "float", "double", "string"};

std::size_t position(DataKind kind) {
    return static_cast<std::size_t>(kind);
}

}  // namespace

void failRedeclared(const SourceText& source, const Name& name, Span earlier) {
    if (earlier.length == 0) {
        throw Error(
            diagnose(source, name.span,
                     fmt::format("'{}' is predefined, so it cannot be declared", name.text)));
    }
    failWithNote(diagnose(source, name.span, fmt::format("'{}' is declared twice", name.text)),
                 diagnose(source, earlier, "the first declaration is here"));
}

std::string_view kindName(DataKind kind) {
    constexpr std::array<std::string_view, 5> kNames = {"type", "constant", "function", "procedure",
                                                        "task"};
    return kNames[position(kind)];
}

Symbols::Symbols(Module& module)
    : module_(module),
      tick_{SignalRole::Local, {"tick", {}, kTick}},
      declaredData_(kPredefinedTypes + module.data.size()) {
    std::vector<Datum> data;
    data.reserve(declaredData_);
    for (const std::string_view name : kTypeNames) {
        data.push_back({DataKind::Type, {name}});
    }
    std::stable_partition(module.data.begin(), module.data.end(),
                          [](const Datum& datum) { return datum.kind == DataKind::Type; });
    std::move(module.data.begin(), module.data.end(), std::back_inserter(data));
    module.data = std::move(data);
    for (TypeId type = 0; type < kPredefinedTypes; ++type) {
        declareDatum(type);
    }
    signals.declare(source(), tick_, 0);
    module.signalCount = kTick + 1;
}

void Symbols::fail(Span span, std::string message, std::string help) const {
    throw Error(diagnose(source(), span, std::move(message), std::move(help)));
}

void Symbols::fail(Span span, std::string message, const Name& declared, std::string help) const {
    if (declared.span.length == 0) {
        fail(span, std::move(message), std::move(help));
    }
    failWithNote(
        diagnose(source(), span, std::move(message), std::move(help)),
        diagnose(source(), declared.span, fmt::format("'{}' is declared here", declared.text)));
}

void Symbols::declareDatum(std::uint32_t index) {
    Datum& datum = module_.data[index];
    datum.name.index = index;
    const auto [entry, isNew] = data_[position(datum.kind)].emplace(datum.name.text, index);
    if (!isNew) {
        failRedeclared(source(), datum.name, module_.data[entry->second].name.span);
    }
}

std::uint32_t Symbols::inherit(Datum datum) {
    const auto index = static_cast<std::uint32_t>(module_.data.size());
    module_.data.push_back(std::move(datum));
    declareDatum(index);
    return index;
}

std::optional<std::uint32_t> Symbols::findDatum(DataKind kind, std::string_view name) const {
    const auto found = data_[position(kind)].find(name);
    return found == data_[position(kind)].end() ? std::nullopt : std::optional(found->second);
}

const Datum* Symbols::findVisible(DataKind kind, std::string_view name) const {
    const std::optional<std::uint32_t> index = findDatum(kind, name);
    return index && *index < declaredData_ ? &module_.data[*index] : nullptr;
}

std::vector<std::string> Symbols::dataNames(DataKind kind) const {
    std::vector<std::string> names;
    for (const Datum& datum : module_.data) {
        if (datum.kind == kind && findVisible(kind, datum.name.text) != nullptr) {
            names.emplace_back(datum.name.text);
        }
    }
    return names;
}

const Datum& Symbols::resolveDatum(DataKind kind, Name& name) const {
    const Datum* datum = findVisible(kind, name.text);
    if (datum == nullptr) {
        const std::string advice =
            kind == DataKind::Type
                ? "the predefined types are boolean, integer, float, double and string"
                : fmt::format("declare it with '{}' at the top of the module", kindName(kind));
        failUnknown(name, kindName(kind), dataNames(kind), advice);
    }
    name.index = datum->name.index;
    return *datum;
}

const SignalDeclaration& Symbols::resolveSignal(Name& name) const {
    const SignalDeclaration* signal = signals.find(name.text);
    if (signal == nullptr) {
        failUnknown(name, "signal", signals.names());
    }
    name.index = signal->name.index;
    return *signal;
}

const VariableDeclaration& Symbols::resolveVariable(Name& name) const {
    const VariableDeclaration* variable = variables.find(name.text);
    if (variable == nullptr) {
        std::vector<std::string> candidates = variables.names();
        const std::vector<std::string> constants = dataNames(DataKind::Constant);
        candidates.insert(candidates.end(), constants.begin(), constants.end());
        const SignalDeclaration* signal = signals.find(name.text);
        failUnknown(name, "variable", candidates,
                    signal != nullptr && signal->type
                        ? fmt::format("its value is read with '?{0}' and set with 'emit {0}(...)'",
                                      name.text)
                        : "");
    }
    name.index = variable->name.index;
    return *variable;
}

const SignalDeclaration& Symbols::resolveTrap(const Scopes<SignalDeclaration>& scopes, Name& name,
                                              std::string_view rule) const {
    const SignalDeclaration* trap = scopes.find(name.text);
    if (trap == nullptr) {
        if (openTraps.find(name.text) != nullptr || handledTraps.find(name.text) != nullptr) {
            fail(name.span, fmt::format("trap '{}' cannot be used here", name.text),
                 std::string(rule));
        }
        failUnknown(name, "trap", scopes.names(), rule);
    }
    name.index = trap->name.index;
    return *trap;
}

bool Symbols::isConstant(std::string_view name) const {
    return variables.find(name) == nullptr && findVisible(DataKind::Constant, name) != nullptr;
}

void Symbols::failUnknown(const Name& name, std::string_view wanted,
                          const std::vector<std::string>& candidates,
                          std::string_view advice) const {
    const auto refuseAs = [&](const auto* other, std::string_view kind) {
        if (other != nullptr) {
            fail(name.span, fmt::format("'{}' is a {}, not a {}", name.text, kind, wanted),
                 other->name, std::string(advice));
        }
    };
    refuseAs(signals.find(name.text), "signal");
    refuseAs(variables.find(name.text), "variable");
    refuseAs(openTraps.find(name.text), "trap");
    for (const DataKind kind : {DataKind::Type, DataKind::Constant, DataKind::Function,
                                DataKind::Procedure, DataKind::Task}) {
        refuseAs(findVisible(kind, name.text), kindName(kind));
    }
    const std::string suggestion = suggest(name.text, candidates);
    fail(name.span, fmt::format("unknown {} '{}'", wanted, name.text),
         suggestion.empty() ? std::string(advice) : suggestion);
}

}  // namespace retick::esterel
