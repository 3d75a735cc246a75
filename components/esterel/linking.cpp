// Binds a submodule. A name that is not renamed stands for the caller's of the same spelling. Data
// that the caller lacks become its own, so that its callers in turn can rename them.
#include "components/esterel/linking.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace retick::esterel {
namespace {

using Form = Expression::Form;

Expression datumAt(std::uint32_t index) {
    return {.form = Form::Datum, .name = {.index = index}};
}

std::string_view kindOf(const Renaming& renaming) {
    return renaming.kind ? kindName(*renaming.kind) : "signal";
}

class Linker {
public:
    Linker(Run& run, Symbols& symbols, Typing& typing)
        : run_(run), target_(*run.target), symbols_(symbols), typing_(typing) {}

    void link() {
        collectRenamings();
        run_.data.reserve(target_.data.size());
        // A type always stands in front of the data that use it.
        for (const Datum& formal : target_.data) {
            run_.data.push_back(bind(formal));
        }
        for (const SignalDeclaration& formal : target_.interface) {
            run_.signals.push_back(bind(formal));
        }
    }

private:
    using Key = std::pair<std::optional<DataKind>, std::string_view>;

    void collectRenamings() {
        if (run_.renamings.empty()) {
            return;
        }
        for (std::size_t index = kPredefinedTypes; index < target_.data.size(); ++index) {
            renamings_[{target_.data[index].kind, target_.data[index].name.text}] = nullptr;
        }
        for (const SignalDeclaration& formal : target_.interface) {
            renamings_[{std::nullopt, formal.name.text}] = nullptr;
        }
        for (Renaming& renaming : run_.renamings) {
            const auto entry = renamings_.find({renaming.kind, renaming.formal.text});
            if (entry == renamings_.end()) {
                refuseUnknown(renaming);
            }
            if (entry->second != nullptr) {
                symbols_.fail(renaming.formal.span,
                              fmt::format("'{}' is renamed twice", renaming.formal.text));
            }
            entry->second = &renaming;
        }
    }

    [[noreturn]] void refuseUnknown(const Renaming& renaming) const {
        std::vector<std::string> candidates;
        for (const auto& entry : renamings_) {
            if (entry.first.first == renaming.kind) {
                candidates.emplace_back(entry.first.second);
            }
        }
        const bool isSwapped = renamings_.contains({renaming.kind, renaming.actual.name.text});
        symbols_.fail(renaming.formal.span,
                      fmt::format("module '{}' has no {} '{}' to rename", target_.name.text,
                                  kindOf(renaming), renaming.formal.text),
                      isSwapped ? fmt::format("the submodule's name comes second: '{} / {}'",
                                              renaming.formal.text, renaming.actual.name.text)
                                : suggest(renaming.formal.text, candidates));
    }

    Renaming* renamingOf(const Key& key) const {
        const auto entry = renamings_.find(key);
        return entry == renamings_.end() ? nullptr : entry->second;
    }

    [[noreturn]] void fail(Span span, std::string message, const SourceText& source,
                           const Name& formal, std::string help = {}) const {
        failWithNote(diagnose(symbols_.source(), span, std::move(message), std::move(help)),
                     diagnose(source, formal.span, "the submodule declares it here"));
    }

    /// The type in the caller that a type of the submodule stands for.
    Name translated(Name type) const {
        type.index = run_.data[type.index].name.index;
        return type;
    }

    Datum translated(const Datum& formal) const {
        Datum datum = formal;
        for (std::vector<Name>* types : {&datum.references, &datum.parameters}) {
            for (Name& type : *types) {
                type = translated(type);
            }
        }
        if (datum.type) {
            datum.type = translated(*datum.type);
        }
        return datum;
    }

    /// Types have one name each, so equal texts mean equal signatures.
    std::string signature(const Datum& datum) const {
        const auto list = [this](const std::vector<Name>& types) {
            std::string text;
            for (const Name& type : types) {
                text.append(text.empty() ? "" : ", ").append(symbols_.typeName(type.index));
            }
            return "(" + text + ")";
        };
        switch (datum.kind) {
            case DataKind::Type:
                return {};
            case DataKind::Constant:
                return std::string(symbols_.typeName(datum.type->index));
            case DataKind::Function:
                return list(datum.parameters)
                    .append(" : ")
                    .append(symbols_.typeName(datum.type->index));
            default:
                return list(datum.references) + list(datum.parameters);
        }
    }

    Expression bind(const Datum& formal) {
        if (formal.source == nullptr) {
            return datumAt(formal.name.index);
        }
        Renaming* renaming = renamingOf({formal.kind, formal.name.text});
        if (formal.value) {
            if (renaming != nullptr) {
                fail(renaming->formal.span,
                     fmt::format("constant '{}' has a value, so it cannot be renamed",
                                 formal.name.text),
                     *formal.source, formal.name);
            }
            return {};
        }
        Datum wanted = translated(formal);
        if (renaming != nullptr) {
            return bindRenamed(wanted, renaming->actual);
        }
        const std::optional<std::uint32_t> index =
            symbols_.findDatum(formal.kind, formal.name.text);
        if (!index) {
            return datumAt(symbols_.inherit(std::move(wanted)));
        }
        expectSignature(wanted, symbols_.module().data[*index], run_.module.span);
        return datumAt(*index);
    }

    Expression bindRenamed(const Datum& wanted, Expression& actual) {
        if (wanted.kind == DataKind::Constant) {
            typing_.expect(actual, wanted.type->index, "constant", wanted.name.text);
        } else if (actual.form == Form::Operation) {
            checkOperator(wanted, actual);
        } else {
            expectSignature(wanted, symbols_.resolveDatum(wanted.kind, actual.name), actual.span);
        }
        return actual;
    }

    void checkOperator(const Datum& wanted, Expression& actual) const {
        std::vector<TypeId> types;
        types.reserve(wanted.parameters.size());
        for (const Name& type : wanted.parameters) {
            types.push_back(type.index);
        }
        if (actual.op == Operator::Subtract && types.size() == 1) {
            actual.op = Operator::Negate;
        }
        if (resultOf(actual.op, types) != wanted.type->index) {
            fail(actual.span,
                 fmt::format("type mismatch: '{}' cannot stand for '{}{}'", actual.name.text,
                             wanted.name.text, signature(wanted)),
                 *wanted.source, wanted.name);
        }
    }

    void expectSignature(const Datum& wanted, const Datum& actual, Span span) const {
        if (signature(wanted) != signature(actual)) {
            fail(span,
                 fmt::format("type mismatch: {} '{}' is {} in '{}', but '{}' is {} here",
                             kindName(wanted.kind), wanted.name.text, signature(wanted),
                             target_.name.text, actual.name.text, signature(actual)),
                 *wanted.source, wanted.name);
        }
    }

    std::uint32_t bind(const SignalDeclaration& formal) {
        Renaming* renaming = renamingOf({std::nullopt, formal.name.text});
        const SignalDeclaration* actual = renaming != nullptr
                                              ? &symbols_.resolveSignal(renaming->actual.name)
                                              : symbols_.signals.find(formal.name.text);
        if (actual == nullptr) {
            fail(run_.module.span,
                 fmt::format("module '{}' needs a signal '{}', and there is none here",
                             target_.name.text, formal.name.text),
                 *target_.source, formal.name,
                 fmt::format("declare it, or rename it with '[signal OTHER / {}]'",
                             formal.name.text));
        }
        if (!canStandFor(*actual, formal)) {
            const std::string wanted =
                formal.type ? channel(formal, translated(*formal.type)) : "pure";
            const std::string given = actual->type ? channel(*actual, *actual->type) : "pure";
            fail(renaming != nullptr ? renaming->actual.span : run_.module.span,
                 fmt::format("type mismatch: signal '{}' is {} in '{}', but '{}' is {} here",
                             formal.name.text, wanted, target_.name.text, actual->name.text, given),
                 *target_.source, formal.name);
        }
        return actual->name.index;
    }

    std::string channel(const SignalDeclaration& signal, const Name& type) const {
        const std::string_view name = symbols_.typeName(type.index);
        if (signal.combine) {
            return fmt::format("{} combined with '{}'", name, signal.combine->name.text);
        }
        return fmt::format("{}{}", signal.role == SignalRole::Sensor ? "a sensor of " : "", name);
    }

    bool canStandFor(const SignalDeclaration& actual, const SignalDeclaration& formal) const {
        if (!actual.type || !formal.type) {
            return !actual.type && !formal.type;
        }
        if (actual.type->index != translated(*formal.type).index ||
            (actual.role == SignalRole::Sensor && formal.role != SignalRole::Sensor)) {
            return false;
        }
        if (!formal.combine || !actual.combine) {
            return !formal.combine;
        }
        const bool isOperator = formal.combine->form == Form::Operation;
        const Expression& combine =
            isOperator ? *formal.combine : run_.data[formal.combine->name.index];
        return combine.form == actual.combine->form && combine.op == actual.combine->op &&
               combine.name.index == actual.combine->name.index;
    }

    Run& run_;
    const Module& target_;
    Symbols& symbols_;
    Typing& typing_;
    std::map<Key, Renaming*> renamings_;
};

}  // namespace

void link(Run& run, Symbols& symbols, Typing& typing) {
    Linker(run, symbols, typing).link();
}

}  // namespace retick::esterel
