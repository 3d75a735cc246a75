#include "components/simulator.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "components/glob.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

Type typeNamed(const Settings& setting) {
    static const std::pair<std::string_view, Base> kBases[] = {
        {"any", Base::Untyped},  {"pure", Base::Pure},   {"bool", Base::Bool},
        {"boolean", Base::Bool}, {"int", Base::Integer}, {"integer", Base::Integer},
        {"real", Base::Real},    {"double", Base::Real}, {"float", Base::Float},
        {"string", Base::String}};
    const std::string name = setting.text("any");
    std::vector<std::string> names;
    for (const auto& [known, base] : kBases) {
        if (name == known) {
            return Type::signal(base);
        }
        names.emplace_back(known);
    }
    const bool isSigned = name.starts_with("int");
    if (isSigned || name.starts_with("uint")) {
        std::uint32_t width = 0;
        const char* end = name.data() + name.size();
        if (std::from_chars(name.data() + (isSigned ? 3 : 4), end, width).ptr == end && width > 0 &&
            width <= kMaxValueWidth) {
            return Type::integer(width, isSigned, false);
        }
    }
    const std::string near = suggest(name, names);
    setting.fail(
        fmt::format("unknown type '{}'", name),
        near.empty()
            ? "the types are pure, bool, int, int8, uint16 and so on, real, float, string and any"
            : near);
}

Value valueOfType(const Settings& setting, const Type& type) {
    const std::optional<Value> value = type.fit(setting.value());
    if (!value) {
        setting.fail(fmt::format("this is not {}", type.describe()));
    }
    return *value;
}

Range rangeOf(const Settings& setting, Type type) {
    type.shape.clear();
    const std::vector<Settings> ends = setting.items();
    if (ends.size() != 2 || ends[0].number() > ends[1].number()) {
        setting.fail("a range is [lowest, highest]");
    }
    return {valueOfType(ends[0], type), valueOfType(ends[1], type)};
}

Port portOf(const Settings& signal) {
    constexpr std::uint64_t kMaxElements = 1U << 20;
    signal.allowOnly({"dir", "type", "range", "variable", "start", "shape"});
    Port port{signal.key(), typeNamed(signal["type"])};
    port.type.isVariable = signal["variable"].flag(bool{signal["start"]});
    if (port.type.isVariable && port.type.base == Base::Pure) {
        signal["type"].fail("a variable needs a type with a value", R"(use "bool")");
    }
    std::uint64_t elements = 1;
    for (const Settings& length : signal["shape"].items()) {
        if (length.count() == 0 || length.count() > kMaxElements / elements) {
            length.fail(fmt::format("an array has from 1 to {} elements", kMaxElements));
        }
        elements *= length.count();
        port.type.shape.push_back(length.count());
    }
    if (signal["range"]) {
        port.range = rangeOf(signal["range"], port.type);
    }
    if (signal["start"]) {
        port.start = valueOfType(signal["start"], port.type);
    }
    return port;
}

std::string expandPlaceholders(
    std::string_view text,
    const std::function<std::optional<std::string>(std::string_view)>& meaning) {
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

const SimulatorKind& pickedSimulator(const Settings& link, const LinkContext& context) {
    const SimulatorKind* kind = simulatorFor(context.model.native());
    if (kind == nullptr) {
        link.fail(
            fmt::format("no simulator goes with the extension of {}", context.model.string()));
    }
    return *kind;
}

}  // namespace

DeclaredSignals DeclaredSignals::parse(const Settings& settings) {
    DeclaredSignals declared;
    for (const Settings& signal : settings.members()) {
        const Port port = portOf(signal);
        signal["dir"].text();
        const std::string direction = signal["dir"].choice({"in", "out", "inout"});
        if (direction != "out") {
            declared.inputs.push_back(port);
        }
        if (direction != "in") {
            declared.outputs.push_back(port);
        }
    }
    return declared;
}

const SimulatorKind* simulatorFor(std::string_view fileName) {
    for (const SimulatorKind& kind : simulatorKinds()) {
        for (const std::string& extension : kind.extensions) {
            if (fileName.ends_with(extension)) {
                return &kind;
            }
        }
    }
    return nullptr;
}

const SimulatorKind& automaticSimulator() {
    static const SimulatorKind automatic = [] {
        SimulatorKind kind{"auto"};
        for (const SimulatorKind& other : simulatorKinds()) {
            kind.extensions.insert(kind.extensions.end(), other.extensions.begin(),
                                   other.extensions.end());
        }
        kind.load = [](const Settings& link, const LinkContext& context) {
            return pickedSimulator(link, context).load(link, context);
        };
        kind.sources = [](const Settings& link, const LinkContext& context) {
            const auto sources = pickedSimulator(link, context).sources;
            return sources != nullptr ? sources(link, context) : std::vector<fs::path>();
        };
        return kind;
    }();
    return automatic;
}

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
    // As users write a program's path, though these are absolute.
    if (text.starts_with("./{model}") || text.starts_with("./{dir}") ||
        text.starts_with("./{work}")) {
        text.remove_prefix(2);
    }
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
