// What a schedule says of a `c` link.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "components/native/compiler.h"
#include "components/simulator.h"

namespace retick::c {

/// C from a schedule, and where it stands there.
struct Snippet {
    std::string text{};
    std::string file{};
    Place place{};

    /// A directive that makes the compiler take the next line for the snippet's.
    std::string lineMark() const;
    /// On lines of its own, so that the compiler's caret falls on the schedule's text.
    std::string placed() const;
};

/// An entry of `inputs` or `outputs`.
struct NamedExpression {
    /// Empty for a structure whose members are named as they are.
    std::string name;
    Snippet expression;
    Settings setting;
};

enum class Style : std::uint8_t { General, Kieler, Esterel };

struct CSettings {
    CSettings(const Settings& settings, const LinkContext& context);

    /// The lines that bring the model's declarations into a probe or the harness.
    std::string includes() const;
    /// The name of a file of retick's in the model's language.
    std::string fileName(std::string_view stem) const;
    BuildKey key(const LinkContext& context) const;

    Settings link;
    Style style = Style::General;
    /// What the harness includes: the headers, and the main source if it has to see into that.
    std::vector<std::filesystem::path> included;
    /// What is compiled by itself.
    std::vector<std::filesystem::path> separate;
    bool isCpp = false;
    Compiler compiler;
    std::filesystem::path workspace;

    Snippet state;
    Snippet reset;
    Snippet step;
    std::vector<NamedExpression> inputs;
    std::vector<NamedExpression> outputs;
};

/// The files that `sources` and `header` name outside the workspace.
std::vector<std::filesystem::path> namedFiles(const Settings& link, const LinkContext& context);

}  // namespace retick::c
