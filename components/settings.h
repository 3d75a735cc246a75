// A part of a schedule file that remembers where it was written.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.h"
#include "core/value.h"

namespace retick {

/// A JSON value, or a key that was left out. Every accessor throws an Error with file, line, column
/// and caret if the value is missing or of another type. Copies are cheap.
class Settings {
public:
    /// Left out.
    Settings() = default;
    /// Comments are allowed; a key given twice is not.
    static Settings parse(SourceText source);

    /// Whether it was given. A `null` counts as given.
    explicit operator bool() const;
    bool isNull() const;
    bool isText() const;
    bool isNumber() const;
    bool isList() const;
    bool isObject() const;

    /// A member of an object. Any member of what was left out is left out too.
    Settings operator[](std::string_view key) const;
    /// The members of an object or the items of a list, in order. None if it was left out.
    std::vector<Settings> members() const;
    std::vector<Settings> items() const;
    /// Its key in the object that holds it.
    const std::string& key() const;

    std::string text() const;
    std::string text(std::string_view fallback) const;
    /// A text that must be one of `choices`. The first is the default.
    std::string choice(const std::vector<std::string>& choices) const;
    /// A list of texts, a single one, or none if it was left out.
    std::vector<std::string> texts() const;
    bool flag(bool fallback) const;
    double number() const;
    double number(double fallback) const;
    /// A whole number from 0 on.
    std::uint64_t count() const;
    std::uint64_t count(std::uint64_t fallback) const;
    /// A number, text, boolean or list as a signal's value.
    Value value() const;

    /// Refuses any other key of this object, with a suggestion.
    void allowOnly(const std::vector<std::string>& keys) const;
    /// Where `diagnostic` points, at a cost that does not grow with the file.
    std::string file() const;
    Place place() const;
    /// Points at this value, or at the object that lacks it.
    Diagnostic diagnostic(std::string message, std::string help = {}) const;
    /// Points at its key.
    Diagnostic keyDiagnostic(std::string message, std::string help = {}) const;
    [[noreturn]] void fail(std::string message, std::string help = {}) const;

    struct Node;

private:
    Settings at(const Node& child) const;
    std::vector<Settings> children(bool fits, std::string_view wanted) const;
    const Node& require(bool fits, std::string_view wanted) const;

    std::shared_ptr<const Node> node_;
    /// If not empty, `node_` is the object that lacks this key.
    std::string missingKey_;
};

}  // namespace retick
