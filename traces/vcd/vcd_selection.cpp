#include "traces/vcd/vcd_selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "traces/limits.h"
#include "traces/literal.h"
#include "traces/vcd/vcd.h"

namespace retick {
namespace {

using Indexes = std::vector<std::int64_t>;
constexpr std::size_t kMaxListed = 12;

/// Takes the last index off a name such as `memory[2]` or `memory(2)`.
bool takeIndex(std::string_view& name, Indexes& indexes) {
    const std::size_t opening = name.find_last_of("[(");
    std::int64_t index = 0;
    if (opening == std::string_view::npos || !(name.ends_with(']') || name.ends_with(')')) ||
        scanSmallInteger(&name[opening + 1], index) != &name.back()) {
        return false;
    }
    indexes.insert(indexes.begin(), index);
    name = name.substr(0, opening);
    return true;
}

const VcdVariable* findOwn(const VcdHeader& header, std::string_view name) {
    if (header.scopes.size() < 2 || header.scopes[1].name != own_dump::kScope) {
        return nullptr;
    }
    const auto found =
        std::find_if(header.variables.begin(), header.variables.end(),
                     [&](const VcdVariable& one) { return one.scope == 1 && one.name == name; });
    return found == header.variables.end() ? nullptr : &*found;
}

class Selector {
public:
    Selector(const VcdHeader& header, const PortTable& ports, const ReadOptions& options,
             const ByteSource& source)
        : header_(header), ports_(ports), options_(options), source_(source) {}

    VcdSelection selectOwn();
    VcdSelection selectForeign();

private:
    /// What a scope holds of each port.
    using Holdings = std::map<std::string_view, std::map<Indexes, const VcdVariable*>>;

    void findPorts();
    std::size_t namedScope() const;
    std::size_t scopeOfPorts() const;
    std::size_t scopeOfAll() const;
    const VcdVariable* findClock(std::size_t scope) const;
    void choosePorts(std::size_t scope);
    void chooseAll(std::size_t scope);
    void choose(VcdChoice choice);
    std::string nameIn(std::size_t scope, const VcdVariable& variable) const;
    std::string listOf(std::span<const std::size_t> scopes) const;
    Error error(std::string message, std::string help) const {
        return source_.error(header_.end, 1, std::move(message), std::move(help));
    }

    const VcdHeader& header_;
    const PortTable& ports_;
    const ReadOptions& options_;
    const ByteSource& source_;
    std::map<std::size_t, Holdings> holdings_;
    VcdSelection selection_;
    /// Of all that is chosen. One `x` in the file may stand for each of them.
    std::size_t bits_ = 0;
};

std::string Selector::nameIn(std::size_t scope, const VcdVariable& variable) const {
    const std::string path = header_.path(variable.scope, scope);
    return path + (path.empty() ? "" : ".") + variable.name;
}

std::string Selector::listOf(std::span<const std::size_t> scopes) const {
    std::string list;
    for (const std::size_t scope : scopes.first(std::min(scopes.size(), kMaxListed))) {
        list += (list.empty() ? "" : ", ") + quoteForMessage(header_.path(scope));
    }
    return list + (scopes.size() > kMaxListed
                       ? fmt::format(" and {} more", scopes.size() - kMaxListed)
                       : "");
}

/// An inner signal has a dotted name, so a variable may count for scopes above its own.
void Selector::findPorts() {
    std::ptrdiff_t mostDots = 0;
    for (const std::vector<Port>* side : {&ports_.inputs(), &ports_.outputs()}) {
        for (const Port& port : *side) {
            mostDots = std::max(mostDots, std::count(port.name.begin(), port.name.end(), '.'));
        }
    }
    for (const VcdVariable& variable : header_.variables) {
        std::string dotted = variable.name.substr(variable.name.starts_with('\\') ? 1 : 0);
        std::size_t scope = variable.scope;
        for (std::ptrdiff_t dots = 0;; ++dots, scope = header_.scopes[scope].parent) {
            std::string_view name = dotted;
            Indexes indexes;
            const Port* port = nullptr;
            while ((port = ports_.find(name)) == nullptr && indexes.size() < kMaxNesting &&
                   takeIndex(name, indexes)) {
            }
            if (port != nullptr) {
                holdings_[scope][port->name].emplace(indexes, &variable);
            }
            if (scope == 0 || dots == mostDots) {
                break;
            }
            dotted.insert(0, header_.scopes[scope].name + ".");
        }
    }
}

std::size_t Selector::namedScope() const {
    // For each scope that lies on the way, how much of the name it accounts for.
    std::map<std::size_t, std::size_t> matched{{0, 0}};
    const std::string wanted = options_.scope + ".";
    std::size_t nearest = 0;
    for (std::size_t scope = 1; scope < header_.scopes.size(); ++scope) {
        const auto parent = matched.find(header_.scopes[scope].parent);
        const std::string step = header_.scopes[scope].name + ".";
        if (parent != matched.end() && wanted.compare(parent->second, step.size(), step) == 0) {
            nearest = scope;
            matched[scope] = parent->second + step.size();
            if (matched[scope] == wanted.size()) {
                return scope;
            }
        }
    }
    std::vector<std::size_t> others;
    for (std::size_t scope = 1; scope < header_.scopes.size(); ++scope) {
        if (header_.scopes[scope].parent == nearest) {
            others.push_back(scope);
        }
    }
    throw error(fmt::format("the dump has no scope '{}'", options_.scope),
                others.empty() ? "" : "it has " + listOf(others));
}

std::size_t Selector::scopeOfPorts() const {
    std::size_t most = 0;
    for (const auto& [scope, held] : holdings_) {
        most = std::max(most, held.size());
    }
    std::vector<std::size_t> outermost;
    std::vector<bool> isCovered(header_.scopes.size());
    for (std::size_t scope = 0; scope < header_.scopes.size(); ++scope) {
        const auto held = holdings_.find(scope);
        isCovered[scope] = isCovered[header_.scopes[scope].parent];
        if (!isCovered[scope] && held != holdings_.end() && held->second.size() == most) {
            isCovered[scope] = true;
            outermost.push_back(scope);
        }
    }
    if (outermost.empty()) {
        throw error("no scope of the dump holds a port of the simulator",
                    R"(if their names differ, give "rename" in the replay link)");
    }
    if (outermost.size() > 1) {
        throw error(fmt::format("several scopes hold the ports: {}", listOf(outermost)),
                    R"(choose one with "scope" in the replay link)");
    }
    return outermost[0];
}

/// The innermost one that holds every variable.
std::size_t Selector::scopeOfAll() const {
    std::size_t scope = header_.variables.empty() ? 0 : header_.variables[0].scope;
    for (const VcdVariable& variable : header_.variables) {
        while (!header_.isWithin(variable.scope, scope)) {
            scope = header_.scopes[scope].parent;
        }
    }
    return scope;
}

/// Its name counts from the scope, or else from the nearest one above.
const VcdVariable* Selector::findClock(std::size_t scope) const {
    const bool isNamed = !options_.clock.empty();
    const std::string name = isNamed ? options_.clock : "clk";
    if (!isNamed && ports_.find(name) != nullptr) {
        return nullptr;
    }
    for (std::size_t outer = scope;; outer = header_.scopes[outer].parent) {
        for (const VcdVariable& variable : header_.variables) {
            if (name.ends_with(variable.name) && header_.isWithin(variable.scope, outer) &&
                (variable.scope == outer || name != variable.name) &&
                nameIn(outer, variable) == name) {
                if (variable.width > 1 || variable.form > VcdVariable::Form::Signed) {
                    throw source_.error(variable.place, variable.name.size(),
                                        fmt::format("the clock '{}' is not a single bit", name));
                }
                return &variable;
            }
        }
        if (outer == 0 || !isNamed) {
            break;
        }
    }
    if (!isNamed) {
        return nullptr;
    }
    std::vector<std::string> bits;
    for (const VcdVariable& variable : header_.variables) {
        if (variable.scope == scope && variable.width == 1) {
            bits.push_back(variable.name);
        }
    }
    const std::string near = suggest(name, bits);
    throw error(
        fmt::format("the scope '{}' of the dump has no clock '{}'", header_.path(scope), name),
        near.empty() ? R"(name it with "clock" in the replay link)" : near);
}

void Selector::choose(VcdChoice choice) {
    source_.checkName(choice.name, selection_.choices.size(), choice.parts[0]->place);
    for (const VcdVariable* part : choice.parts) {
        bits_ += part->width;
        if (bits_ > kMaxTickSize) {
            throw source_.tickTooLarge(part->place);
        }
    }
    if (choice.side == Side::Unknown) {
        choice.side = options_.side;
    }
    if (options_.side == Side::Unknown ||
        (options_.side == Side::Input) == (choice.side == Side::Input)) {
        selection_.choices.push_back(std::move(choice));
    }
}

void Selector::choosePorts(std::size_t scope) {
    const Holdings& held = holdings_[scope];
    if (held.empty()) {
        throw error(fmt::format("the scope '{}' holds no port of the simulator", options_.scope),
                    {});
    }
    for (const Side side : {Side::Input, Side::Output}) {
        for (const Port& port : side == Side::Input ? ports_.inputs() : ports_.outputs()) {
            const auto found = held.find(port.name);
            if (found == held.end()) {
                continue;
            }
            VcdChoice choice{port.name, side, {}, !found->second.begin()->first.empty()};
            for (const auto& [indexes, variable] : found->second) {
                if (choice.isSplit || indexes.empty()) {
                    choice.parts.push_back(variable);
                }
            }
            choose(std::move(choice));
        }
    }
}

void Selector::chooseAll(std::size_t scope) {
    std::set<std::pair<std::string, std::string_view>> seen;
    std::map<std::string, std::size_t> taken;
    for (const VcdVariable& variable : header_.variables) {
        if (!header_.isWithin(variable.scope, scope)) {
            continue;
        }
        std::string name = nameIn(scope, variable);
        const bool isClock = selection_.clock != nullptr &&
                             variable.code == selection_.clock->code &&
                             variable.name == selection_.clock->name;
        if (isClock || !seen.emplace(name, variable.code).second) {
            continue;
        }
        // Verilog's escaped name `\a.b` is not the `b` of a scope `a`.
        if (const std::size_t count = ++taken[name]; count > 1) {
            name += fmt::format(" ({})", count);
        }
        choose({name, Side::Unknown, {&variable}});
    }
}

VcdSelection Selector::selectOwn() {
    selection_.clock = findOwn(header_, own_dump::kClock);
    selection_.trace = findOwn(header_, own_dump::kTrace);
    std::set<std::pair<std::size_t, std::string>> seen;
    for (const VcdVariable& variable : header_.variables) {
        if (&variable == selection_.clock || &variable == selection_.trace) {
            continue;
        }
        const std::size_t side = std::find(own_dump::kSides.begin(), own_dump::kSides.end(),
                                           header_.scopes[variable.scope].name) -
                                 own_dump::kSides.begin();
        std::string name = unescapeVcdWord(variable.name);
        if (side == own_dump::kSides.size() || !seen.emplace(side, name).second) {
            throw source_.error(variable.place, variable.name.size(),
                                fmt::format("expected '{}' once, in a scope 'in' or 'out'", name));
        }
        choose({std::move(name), static_cast<Side>(side), {&variable}});
    }
    return std::move(selection_);
}

VcdSelection Selector::selectForeign() {
    findPorts();
    const std::size_t scope = !options_.scope.empty() ? namedScope()
                              : ports_.empty()        ? scopeOfAll()
                                                      : scopeOfPorts();
    selection_.clock = findClock(scope);
    ports_.empty() ? chooseAll(scope) : choosePorts(scope);
    return std::move(selection_);
}

}  // namespace

const VcdVariable* findTraceNumber(const VcdHeader& header) {
    return findOwn(header, own_dump::kClock) != nullptr ? findOwn(header, own_dump::kTrace)
                                                        : nullptr;
}

VcdSelection selectSignals(const VcdHeader& header, const PortTable& ports,
                           const ReadOptions& options, const ByteSource& source) {
    Selector selector(header, ports, options, source);
    return findTraceNumber(header) != nullptr ? selector.selectOwn() : selector.selectForeign();
}

}  // namespace retick
