// Verilator's tree of an elaborated design. Older versions write it as XML, newer ones as JSON.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace retick::verilog {

/// Kinds and attributes have the names that the XML gives them.
struct Node {
    std::string kind;
    std::map<std::string, std::string, std::less<>> attributes{};
    std::vector<Node> children{};

    /// Empty if it has no such attribute.
    const std::string& operator[](std::string_view attribute) const;

    /// Calls `visit` for this node and each below it.
    template <class Visit>
    void walk(const Visit& visit) const {
        visit(*this);
        for (const Node& child : children) {
            child.walk(visit);
        }
    }
};

/// The `netlist` node of an .xml or a .json file.
Node readSyntaxTree(const std::filesystem::path& file);

}  // namespace retick::verilog
