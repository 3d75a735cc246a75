#include "components/c/c_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "components/native/c_text.h"
#include "components/native/source_list.h"
#include "traces/files.h"

namespace retick::c {
namespace fs = std::filesystem;
namespace {

bool isHeader(const fs::path& file) {
    return file.extension().native().starts_with(".h");
}

bool isSource(const fs::path& file) {
    return file.extension() == ".c" || (isCpp(file) && !isHeader(file));
}

Snippet snippetOf(const Settings& setting, const LinkContext& context) {
    if (!setting) {
        return {};
    }
    const std::string text = setting.text();
    for (const std::string_view placeholder : {"{model}", "{stem}", "{dir}"}) {
        if (text.find(placeholder) != std::string::npos &&
            context.expand(placeholder).find_first_of("\"'\\;,=*(){}\r\n") != std::string::npos) {
            setting.fail(fmt::format("{} would put '{}' into code", placeholder,
                                     context.expand(placeholder)),
                         "rename the model");
        }
    }
    const std::string file = setting.file();
    return {context.expand(text), file.empty() ? "schedule" : fs::absolute(file), setting.place()};
}

/// A function's name alone is a statement that does nothing, so every trace would pass.
Snippet statementsOf(const Settings& setting, const LinkContext& context) {
    Snippet snippet = snippetOf(setting, context);
    const std::string& text = snippet.text;
    constexpr const char* kFillers = "; \t\r\n";
    const std::size_t first = std::min(text.find_first_not_of(kFillers), text.size());
    const std::string name = text.substr(first, text.find_last_not_of(kFillers) + 1 - first);
    const auto isInName = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == ':';
    };
    if (!name.empty() && std::ranges::all_of(name, isInName)) {
        setting.fail(
            fmt::format("'{}' is named here, but not called", name),
            fmt::format("write {0}(...) with its arguments, or {{ {0}; }} for a macro", name));
    }
    return snippet;
}

/// Takes {"NAME": "EXPRESSION"}, a list of expressions that name themselves, or one structure.
std::vector<NamedExpression> expressionsOf(const Settings& side, const LinkContext& context) {
    if (side.isText()) {
        return {{{}, snippetOf(side, context), side}};
    }
    std::vector<NamedExpression> expressions;
    for (const Settings& entry : side.isList() ? side.items() : side.members()) {
        const Snippet snippet = snippetOf(entry, context);
        const std::string name =
            side.isList() ? snippet.text.substr(snippet.text.find_last_of(".>") + 1) : entry.key();
        if (name.empty() || snippet.text.empty()) {
            entry.fail("a signal needs a name and an expression");
        }
        expressions.push_back({name, snippet, entry});
    }
    return expressions;
}

Style styleOf(const Settings& link) {
    const std::string name = link["style"].choice({"general", "kieler", "esterel"});
    if (name == "general") {
        if (!link["step"]) {
            link.fail(R"(the c link needs a "style" or a "step")",
                      R"(give "style": "kieler" or "esterel" for generated code, or else "state", )"
                      R"("reset", "step", "inputs" and "outputs")");
        }
        return Style::General;
    }
    for (const std::string_view key : {"state", "reset", "step", "inputs", "outputs"}) {
        if (link[key] && (name == "esterel" || !key.ends_with("puts"))) {
            link[key].fail(fmt::format(R"(the {} style finds "{}" by itself)", name, key),
                           R"(leave out either this or "style")");
        }
    }
    return name == "kieler" ? Style::Kieler : Style::Esterel;
}

/// The model comes first if it is among them.
std::vector<fs::path> sourcesOf(const Settings& link, const LinkContext& context) {
    const fs::path model = context.resolve("{model}");
    std::vector<fs::path> sources = existingFiles(link["sources"], context);
    if (!link["sources"]) {
        if (!isSource(model) && !isHeader(model)) {
            link.fail(fmt::format("'{}' is not C or C++", displayPath(model).native()),
                      R"(name the files to compile in "sources")");
        }
        sources = {model};
    }
    std::stable_partition(sources.begin(), sources.end(),
                          [&](const fs::path& source) { return source == model; });
    return sources;
}

}  // namespace

std::string Snippet::lineMark() const {
    return file.empty() ? ""
                        : fmt::format("#line {} {}\n", std::max(place.line, 1U), cString(file));
}

std::string Snippet::placed() const {
    // A generated schedule may have thousands of snippets on one line.
    constexpr std::uint32_t kWidestIndent = 200;
    return fmt::format("\n{}{}{}\n", lineMark(),
                       std::string(std::min(place.column, kWidestIndent), ' '), text);
}

CSettings::CSettings(const Settings& settings, const LinkContext& context)
    : link(settings),
      style(styleOf(link)),
      included(existingFiles(link["header"], context)),
      workspace(workspaceIfUsed(link, context)),
      state(snippetOf(link["state"], context)),
      reset(statementsOf(link["reset"], context)),
      step(statementsOf(link["step"], context)),
      inputs(expressionsOf(link["inputs"], context)),
      outputs(expressionsOf(link["outputs"], context)) {
    const std::vector<fs::path> sources = sourcesOf(link, context);
    bool includesSource = included.empty() || style != Style::General;
    for (const fs::path& source : sources) {
        if (std::find(included.begin(), included.end(), source) != included.end()) {
            continue;
        }
        if (isHeader(source)) {
            included.push_back(source);
            includesSource = includesSource && style != Style::General;
        } else if (isSource(source) && std::exchange(includesSource, false)) {
            included.push_back(source);
        } else {
            separate.push_back(source);
        }
    }
    const std::vector<std::string> flags = context.expand(link["flags"].texts());
    const auto firstSource = std::find_if(sources.begin(), sources.end(), isSource);
    isCpp = std::any_of(included.begin(), included.end(), retick::isCpp) ||
            (firstSource != sources.end() ? retick::isCpp(*firstSource)
                                          : std::any_of(flags.begin(), flags.end(), [](auto& flag) {
                                                return flag.find("++") != std::string::npos;
                                            }));
    if (link["compiler"]) {
        (isCpp ? compiler.cpp : compiler.c) = context.expand(link["compiler"].texts());
        if (link["compiler"].texts().empty()) {
            link["compiler"].fail("this names no compiler");
        }
    }
    compiler.flags = flags;
    // Generated code finds the user's headers beside the model, wherever it was generated to.
    compiler.flags.insert(compiler.flags.end(), {"-iquote", context.expand("{dir}")});
}

std::string CSettings::includes() const {
    std::string lines;
    for (const fs::path& file : included) {
        lines += includeLine(file);
    }
    return lines;
}

std::string CSettings::fileName(std::string_view stem) const {
    return fmt::format("{}.{}", stem, isCpp ? "cpp" : "c");
}

BuildKey CSettings::key(const LinkContext& context) const {
    BuildKey key{compiler.key(context), workspace};
    key.words.insert(key.words.end(), {fileName("harness"), std::to_string(static_cast<int>(style)),
                                       includes(), state.placed(), reset.placed(), step.placed()});
    for (const std::vector<NamedExpression>* side : {&inputs, &outputs}) {
        key.words.push_back(
            fmt::format("{} {}", side->size(), bool{link[side == &inputs ? "inputs" : "outputs"]}));
        for (const NamedExpression& named : *side) {
            key.words.insert(key.words.end(), {named.name, named.expression.text});
        }
    }
    key.words.insert(key.words.end(), separate.begin(), separate.end());
    return key;
}

std::vector<fs::path> namedFiles(const Settings& link, const LinkContext& context) {
    std::vector<fs::path> files = listedFiles(link["sources"], context);
    const std::vector<fs::path> headers = listedFiles(link["header"], context);
    files.insert(files.end(), headers.begin(), headers.end());
    return files;
}

}  // namespace retick::c
