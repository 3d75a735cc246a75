#include "components/verilog/design.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/diagnostic.h"

namespace retick::verilog {
namespace {

/// A bound such as 32'sh7.
long long boundOf(const Node& constant) {
    const std::string& text = constant["name"];
    return static_cast<std::int32_t>(std::strtoull(&text[text.find('h') + 1], nullptr, 16));
}

/// The number of bits or elements, which each form of the tree states in its own way.
std::uint32_t lengthOf(const Node& type) {
    long long left = std::strtoll(type["left"].c_str(), nullptr, 10);
    long long right = std::strtoll(type["right"].c_str(), nullptr, 10);
    if (const std::string& range = type["range"]; !range.empty()) {
        left = std::strtoll(&range[range[0] == '[' ? 1 : 0], nullptr, 10);
        right = std::strtoll(&range[range.find(':') + 1], nullptr, 10);
    } else if (!type.children.empty() && type.children[0].children.size() == 2) {
        left = boundOf(type.children[0].children[0]);
        right = boundOf(type.children[0].children[1]);
    }
    return std::llabs(left - right) + 1;
}

/// What a scope declares, with the content of blocks that have no name.
void collectNames(const Node& scope, std::vector<const Node*>& found) {
    for (const Node& child : scope.children) {
        const bool isNamed =
            (child.kind == "var" || child.kind == "instance" || child.kind == "begin") &&
            !child["name"].empty();
        if (isNamed) {
            found.push_back(&child);
        } else if (child.kind != "func" && child.kind != "task") {
            collectNames(child, found);
        }
    }
}

bool addReferences(const Node& expression, std::set<std::string>& names) {
    const std::size_t before = names.size();
    expression.walk([&](const Node& node) {
        if (node.kind == "varref") {
            names.insert(node["name"]);
        }
    });
    return names.size() > before;
}

bool connects(const Node& port, const Node& variable) {
    return port["name"] == variable["name"] ||
           port["name"] == "__pinNumber" + variable["pinIndex"] ||
           (!port["pinIndex"].empty() && port["pinIndex"] == variable["id"]);
}

}  // namespace

Design::Design(Node netlist, const std::string& top) : netlist_(std::move(netlist)) {
    netlist_.walk([&](const Node& node) {
        if (node.kind.ends_with("dtype")) {
            types_.emplace(node["id"], &node);
        } else if (node.kind == "module" || node.kind == "iface") {
            modules_.emplace(node["id"].empty() ? node["name"] : node["id"], &node);
            top_ = top_ == nullptr && node["name"] == top ? &node : top_;
        }
    });
    if (top_ == nullptr) {
        throw Error(fmt::format("Verilator's description of the design has no module '{}'", top));
    }
}

std::vector<const Node*> Design::ports() const {
    std::vector<const Node*> ports;
    for (const Node& child : top_->children) {
        if (child.kind == "var" && !child["dir"].empty() && child["dir"] != "none") {
            ports.push_back(&child);
        }
    }
    return ports;
}

const Node* Design::moduleOf(const Node& instance) const {
    const auto found = modules_.find(instance["defName"]);
    return found == modules_.end() ? nullptr : found->second;
}

const Node& Design::variable(const std::string& path) const {
    const Node* scope = top_;
    for (std::size_t begin = 0;;) {
        const std::size_t end = std::min(path.find('.', begin), path.size());
        const std::string name = path.substr(begin, end - begin);
        std::vector<const Node*> declared;
        collectNames(*scope, declared);
        std::erase_if(declared, [&](const Node* node) {
            return (node->kind == "var") != (end == path.size());
        });
        const auto found = std::find_if(declared.begin(), declared.end(),
                                        [&](const Node* node) { return (*node)["name"] == name; });
        if (found != declared.end() && end == path.size()) {
            return **found;
        }
        scope = found == declared.end()        ? nullptr
                : (*found)->kind == "instance" ? moduleOf(**found)
                                               : *found;
        if (scope == nullptr) {
            std::vector<std::string> names(declared.size());
            std::transform(declared.begin(), declared.end(), names.begin(),
                           [](const Node* node) { return (*node)["name"]; });
            const std::string near = suggest(name, names);
            throw Error(fmt::format("the design has no '{}'", path.substr(0, end)),
                        near.empty() ? "a path starts within the top module" : near);
        }
        begin = end + 1;
    }
}

const Node& Design::withId(const std::string& id) const {
    static const Node unknown{"unknown type"};
    const auto found = types_.find(id);
    return found == types_.end() ? unknown : *found->second;
}

/// Untyped for what a trace cannot hold.
Type Design::resolve(const Node& dataType) const {
    const std::string& kind = dataType.kind;
    if (kind == "basicdtype") {
        const std::string& name = dataType["name"];
        if (name == "real" || name == "string") {
            return Type::variable(name == "real" ? Base::Real : Base::String);
        }
        return name == "event" || name == "chandle"
                   ? Type()
                   : Type::integer(lengthOf(dataType), dataType["signed"] == "true", true);
    }
    if (kind == "structdtype" || kind == "uniondtype") {
        Type type = Type::integer(0, dataType["signed"] == "true", true);
        for (const Node& member : dataType.children) {
            const Type part = resolve(member);
            if (part.base != Base::Integer || !part.shape.empty()) {
                return {};
            }
            type.width =
                kind == "uniondtype" ? std::max(type.width, part.width) : type.width + part.width;
        }
        return type;
    }
    if (kind != "refdtype" && kind != "enumdtype" && kind != "memberdtype" &&
        kind != "constdtype" && kind != "packarraydtype" && kind != "unpackarraydtype") {
        return {};
    }
    Type type = resolve(withId(dataType["sub_dtype_id"]));
    if (kind == "packarraydtype") {
        type.width *= lengthOf(dataType);
    } else if (kind == "unpackarraydtype") {
        type.shape.insert(type.shape.begin(), lengthOf(dataType));
    }
    return type;
}

Type Design::typeOf(const Node& variable) const {
    Type type = resolve(withId(variable["dtype_id"]));
    if (type.base == Base::Untyped || (type.base == Base::Integer && type.width > kMaxValueWidth)) {
        throw Error(fmt::format("'{}' has a type that a trace cannot hold", variable["name"]),
                    "a signal is a packed value, a real, a string or a fixed array of these");
    }
    return type;
}

const std::set<std::string>& Design::edgeSourcesOf(const Node& module) const {
    const auto [known, isNew] = edgeSources_.try_emplace(&module);
    std::set<std::string>& names = known->second;
    if (!isNew) {
        return names;
    }
    std::vector<const Node*> assignments;
    module.walk([&](const Node& node) {
        const Node* inner = node.kind == "instance" ? moduleOf(node) : nullptr;
        if (node.kind == "senitem" && (node["edgeType"] == "POS" || node["edgeType"] == "NEG")) {
            addReferences(node, names);
        } else if (node.kind == "contassign" && node.children.size() == 2) {
            assignments.push_back(&node);
        } else if (inner != nullptr) {
            for (const Node& variable : inner->children) {
                if (variable["dir"] != "input" ||
                    !edgeSourcesOf(*inner).contains(variable["name"])) {
                    continue;
                }
                for (const Node& port : node.children) {
                    if (connects(port, variable)) {
                        addReferences(port, names);
                    }
                }
            }
        }
    });
    for (bool hasGrown = true; hasGrown;) {
        hasGrown = false;
        for (const Node* assignment : assignments) {
            hasGrown |= names.contains(assignment->children[1]["name"]) &&
                        addReferences(assignment->children[0], names);
        }
    }
    return names;
}

}  // namespace retick::verilog
