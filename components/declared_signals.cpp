// Reads the `signals` of a schedule.
#include <fmt/format.h>

#include <charconv>

#include "components/simulator.h"

namespace retick {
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

}  // namespace retick
