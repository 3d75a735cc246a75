// What Verilator's tree says of a design's ports and inner signals.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "components/verilog/syntax_tree.h"
#include "core/type.h"

namespace retick::verilog {

class Design {
public:
    Design(Node netlist, const std::string& top);
    Design(const Design&) = delete;
    Design& operator=(const Design&) = delete;

    /// The `var` nodes of the top module that have a direction.
    std::vector<const Node*> ports() const;
    /// The `var` node at a path such as "core.lane[0].count". Throws Error.
    const Node& variable(const std::string& path) const;
    /// Throws Error for a type that no trace can hold.
    Type typeOf(const Node& variable) const;
    /// The names in the top module whose edges some process waits for.
    std::set<std::string> edgeSources() const { return edgeSourcesOf(*top_); }

private:
    const Node& withId(const std::string& id) const;
    const Node* moduleOf(const Node& instance) const;
    Type resolve(const Node& dataType) const;
    const std::set<std::string>& edgeSourcesOf(const Node& module) const;

    Node netlist_;
    const Node* top_ = nullptr;
    /// Data types by their id, and modules by id and by name.
    std::map<std::string, const Node*> types_;
    std::map<std::string, const Node*> modules_;
    mutable std::map<const Node*, std::set<std::string>> edgeSources_;
};

}  // namespace retick::verilog
