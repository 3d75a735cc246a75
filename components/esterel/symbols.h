// The names that are visible at one point of a module.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "components/esterel/syntax.h"

namespace retick::esterel {

[[noreturn]] void failRedeclared(const SourceText& source, const Name& name, Span earlier);

/// Nested scopes of one name space, in which an inner declaration hides an outer one.
template <typename Declaration>
class Scopes {
public:
    /// To be given to `declare` and `close`.
    std::size_t open() const { return entries_.size(); }

    void declare(const SourceText& source, const Declaration& declaration, std::size_t scope) {
        std::size_t& visible = visible_[declaration.name.text];
        if (visible > scope) {
            failRedeclared(source, declaration.name, entries_[visible - 1].declaration->name.span);
        }
        entries_.push_back({&declaration, visible});
        visible = entries_.size();
    }

    void close(std::size_t scope) {
        for (; entries_.size() > scope; entries_.pop_back()) {
            visible_[entries_.back().declaration->name.text] = entries_.back().hidden;
        }
    }

    const Declaration* find(std::string_view name) const {
        const auto found = visible_.find(name);
        const bool isVisible = found != visible_.end() && found->second != 0;
        return isVisible ? entries_[found->second - 1].declaration : nullptr;
    }

    std::vector<std::string> names() const {
        std::vector<std::string> names;
        names.reserve(entries_.size());
        for (const Entry& entry : entries_) {
            names.emplace_back(entry.declaration->name.text);
        }
        return names;
    }

private:
    struct Entry {
        const Declaration* declaration;
        std::size_t hidden;
    };

    std::vector<Entry> entries_;
    /// Positions in `entries_`, from 1.
    std::unordered_map<std::string_view, std::size_t> visible_;
};

std::string_view kindName(DataKind kind);

/// Each `resolve` function sets the name's index, or throws an Error with a suggestion.
class Symbols {
public:
    /// Declares the predefined types and `tick`.
    explicit Symbols(Module& module);

    Module& module() const { return module_; }
    const SourceText& source() const { return *module_.source; }
    [[noreturn]] void fail(Span span, std::string message, std::string help = {}) const;
    /// Also points at where `declared` is declared.
    [[noreturn]] void fail(Span span, std::string message, const Name& declared,
                           std::string help = {}) const;

    /// Makes the module's datum of this index visible.
    void declareDatum(std::uint32_t index);
    /// Adds a datum that only a submodule declares. It can be renamed, but not used by name.
    std::uint32_t inherit(Datum datum);
    /// Finds inherited data too.
    std::optional<std::uint32_t> findDatum(DataKind kind, std::string_view name) const;
    /// The result is valid until the next `inherit`.
    const Datum& resolveDatum(DataKind kind, Name& name) const;
    std::string_view typeName(TypeId type) const { return module_.data[type].name.text; }

    const SignalDeclaration& resolveSignal(Name& name) const;
    const VariableDeclaration& resolveVariable(Name& name) const;
    const SignalDeclaration& resolveTrap(const Scopes<SignalDeclaration>& scopes, Name& name,
                                         std::string_view rule) const;
    /// Whether the name means a constant here.
    bool isConstant(std::string_view name) const;

    Scopes<SignalDeclaration> signals;
    Scopes<VariableDeclaration> variables;
    /// The traps that can be exited here, and those whose handlers this is in.
    Scopes<SignalDeclaration> openTraps;
    Scopes<SignalDeclaration> handledTraps;

private:
    const Datum* findVisible(DataKind kind, std::string_view name) const;
    std::vector<std::string> dataNames(DataKind kind) const;
    /// `advice` stands in if the name is neither misspelt nor of another kind.
    [[noreturn]] void failUnknown(const Name& name, std::string_view wanted,
                                  const std::vector<std::string>& candidates,
                                  std::string_view advice = {}) const;

    Module& module_;
    SignalDeclaration tick_;
    std::array<std::unordered_map<std::string_view, std::uint32_t>, 5> data_;
    std::size_t declaredData_;
};

}  // namespace retick::esterel
