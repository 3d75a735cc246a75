// The one diagnostic type, and the exception that carries it.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

namespace retick {

/// A line and a column in bytes, both counted from 1. Zero means unknown.
struct Place {
    std::uint32_t line = 0;
    std::uint32_t column = 0;

    bool operator==(const Place&) const = default;
};

/// A message for the user. All parts but `message` are optional.
struct Diagnostic {
    std::string message{};
    std::string file{};
    Place place{};
    /// The text of that line, and how many of its bytes to underline.
    std::string excerpt{};
    std::uint32_t length = 1;
    /// What to do about it, such as "did you mean 'GLOW'?".
    std::string help{};
    /// What a child process or a compiler printed.
    std::string log{};
    /// Other places that bear on it.
    std::vector<Diagnostic> notes{};

    /// "file:line:column: error: message", on one line.
    std::string headline(std::string_view severity = "error") const;
    /// The headline with the excerpt, a caret, notes, help and log. Safe to print on a terminal.
    std::string render(std::string_view severity = "error") const;
};

/// Thrown for every fault that a user can cause.
class Error : public std::exception {
public:
    explicit Error(Diagnostic diagnostic);
    explicit Error(std::string message, std::string help = {});

    const Diagnostic& diagnostic() const { return diagnostic_; }
    const char* what() const noexcept override { return headline_.c_str(); }

private:
    Diagnostic diagnostic_;
    std::string headline_;
};

/// What the exception being handled says, whatever its type. Call it inside `catch`.
Diagnostic currentDiagnostic();

/// A whole file in memory, for models and schedules.
struct SourceText {
    std::string file;
    std::string text;

    Place placeOf(std::size_t offset) const;
    /// A diagnostic that underlines `length` bytes from `offset`.
    Diagnostic at(std::size_t offset, std::size_t length, std::string message) const;
};

/// "did you mean 'x'?" for the candidate nearest to `name`, or nothing if none is near.
std::string suggest(std::string_view name, const std::vector<std::string>& candidates);

/// Spells out control characters and broken UTF-8, so that users' text cannot steer a terminal.
std::string printable(std::string_view text);
/// A program's output as printable, indented lines.
std::string quoteLog(std::string_view log);

}  // namespace retick
