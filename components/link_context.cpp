// Fills in the placeholders of a link's settings.
#include "components/glob.h"
#include "components/simulator.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

std::string expandPlaceholders(
    std::string_view text,
    const std::function<std::optional<std::string>(std::string_view)>& meaning) {
    // As users write a program's path, though these are absolute.
    if (text.starts_with("./{model}") || text.starts_with("./{dir}") ||
        text.starts_with("./{work}")) {
        text.remove_prefix(2);
    }
    // One pass, so that a file name that holds a placeholder stays as it is.
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t close =
            text[at] == '{' ? text.substr(0, at + 8).find('}', at) : std::string_view::npos;
        const auto filled = close == std::string_view::npos
                                ? std::nullopt
                                : meaning(text.substr(at + 1, close - at - 1));
        if (filled) {
            result += *filled;
            at = close;
        } else {
            result += text[at];
        }
    }
    return result;
}

}  // namespace

std::optional<std::string> LinkContext::placeholder(std::string_view name) const {
    if (name == "model" || name == "dir") {
        const fs::path path = fs::absolute(model).lexically_normal();
        return name == "model" ? path : path.parent_path();
    }
    if (name == "stem") {
        return model.stem();
    }
    if (name == "work") {
        if (!workspace) {
            throw Error("there is no {work} folder here");
        }
        return workspace();
    }
    return std::nullopt;
}

std::string LinkContext::expand(std::string_view text) const {
    return expandPlaceholders(text, [this](std::string_view name) { return placeholder(name); });
}

std::vector<std::string> LinkContext::expand(const std::vector<std::string>& texts) const {
    std::vector<std::string> expanded;
    expanded.reserve(texts.size());
    for (const std::string& text : texts) {
        expanded.push_back(expand(text));
    }
    return expanded;
}

fs::path LinkContext::resolve(std::string_view path) const {
    return (folder / expand(path)).lexically_normal();
}

std::vector<fs::path> LinkContext::resolveAll(std::string_view pattern) const {
    if (pattern.find_first_of("*?[") == std::string_view::npos) {
        return {resolve(pattern)};
    }
    const std::string expanded = expandPlaceholders(pattern, [this](std::string_view name) {
        const std::optional<std::string> meaning = placeholder(name);
        return meaning ? std::optional(escapeGlob(*meaning)) : std::nullopt;
    });
    return findFiles(
        (fs::path(escapeGlob(folder.string())) / expanded).lexically_normal().string());
}

}  // namespace retick
