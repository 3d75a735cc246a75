#include "components/exec/kieler_greeting.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "components/settings.h"

namespace retick {
namespace {

using State = std::map<std::string, Settings>;

/// The members of a struct get dotted names.
void flatten(const Settings& object, const std::string& prefix, State& state,
             std::vector<std::string>& order) {
    for (const Settings& member : object.members()) {
        const std::string name = prefix + member.key();
        if (name.starts_with('#')) {
            continue;
        }
        if (member.isObject()) {
            flatten(member, name + ".", state, order);
        } else if (state.emplace(name, member).second) {
            order.push_back(name);
        }
    }
}

/// The members of `#interface`, which may be thousands.
class Declarations {
public:
    explicit Declarations(const Settings& interface) : isGiven_(interface) {
        for (const Settings& member : interface.members()) {
            byName_.emplace(member.key(), member);
        }
    }

    explicit operator bool() const { return isGiven_; }

    Settings operator[](const std::string& name) const {
        const auto found = byName_.find(name);
        return found == byName_.end() ? Settings() : found->second;
    }

private:
    bool isGiven_;
    State byName_;
};

bool hasProperty(const Declarations& interface, const std::string& name,
                 std::string_view property) {
    const std::vector<std::string> own = interface[name]["properties"].texts();
    const std::size_t dot = name.rfind('.');
    return std::find(own.begin(), own.end(), property) != own.end() ||
           (dot != std::string::npos && hasProperty(interface, name.substr(0, dot), property));
}

Type typeOf(const Settings& declaration, Settings value) {
    Type type = Type::variable(Base::Untyped);
    while (value.isList() && !value.items().empty()) {
        type.shape.push_back(value.items().size());
        value = value.items().front();
    }
    const std::string name = declaration["type"].text("");
    if (name == "int" || name == "unsigned") {
        type.base = Base::Integer;
        type.width = 32;
        type.isSigned = name == "int";
    } else if (name == "float" || name == "double") {
        type.base = Base::Real;
    } else if (name == "string" || value.isText()) {
        type.base = Base::String;
    } else if (name == "bool" || !(value.isNumber() || value.isNull() || value.isList())) {
        type.base = Base::Bool;
    }
    return type;
}

KielerGreeting parse(const Settings& message) {
    const Declarations interface(message["#interface"]);
    State state;
    std::vector<std::string> order;
    flatten(message, "", state, order);
    const auto isSignal = [&](const std::string& name) {
        const auto found = state.find(name);
        if (found == state.end() || found->second.isList()) {
            return false;
        }
        return interface ? hasProperty(interface, name, "signal") &&
                               !hasProperty(interface, name, "signal-value")
                         : typeOf({}, found->second).base == Base::Bool &&
                               state.contains(name + std::string(kKielerValueSuffix));
    };

    KielerGreeting greeting{{}, bool{interface}};
    for (const std::string& name : order) {
        if (name.ends_with(kKielerValueSuffix) &&
            isSignal(name.substr(0, name.size() - kKielerValueSuffix.size()))) {
            continue;
        }
        const Settings& value = state.at(name);
        Port port{name, typeOf(interface[name], value)};
        if (isSignal(name)) {
            const auto valued = state.find(name + std::string(kKielerValueSuffix));
            port.type = valued == state.end() ? Type::signal(Base::Pure)
                                              : typeOf(interface[valued->first], valued->second);
            port.type.isVariable = false;
        } else if (!value.isNull()) {
            port.start = port.type.fit(value.value()).value_or(Value());
        }
        const bool isGuessed = !interface && !name.starts_with('_');
        greeting.variables.push_back({std::move(port),
                                      isGuessed || hasProperty(interface, name, "input"),
                                      isGuessed || hasProperty(interface, name, "output")});
    }
    return greeting;
}

}  // namespace

std::string_view kielerMessage(std::string_view line) {
    const std::size_t first = line.find('{');
    const std::size_t last = line.rfind('}');
    return first < last && last != std::string_view::npos ? line.substr(first, last + 1 - first)
                                                          : std::string_view();
}

std::string_view readKielerMessage(Child& child, std::string_view awaited) {
    while (true) {
        const std::string_view line = child.readLine(awaited);
        const std::string_view message = kielerMessage(line);
        if (message.empty()) {
            child.log(line);
            continue;
        }
        if (message.data() > line.data()) {
            child.log({line.data(), message.data()});
        }
        return message;
    }
}

KielerGreeting KielerGreeting::read(Child& child) {
    const std::string_view message = readKielerMessage(child, "sent its initial state");
    try {
        return parse(Settings::parse({"", std::string(message)}));
    } catch (const Error& error) {
        throw child.garbage(error, message);
    }
}

}  // namespace retick
