#include "traces/table/port_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace retick {
namespace {

std::string inLowerCase(std::string_view name) {
    std::string lower(name);
    std::transform(lower.begin(), lower.end(), lower.begin(),
                   [](unsigned char byte) { return static_cast<char>(std::tolower(byte)); });
    return lower;
}

template <typename Map, typename Key>
const Port* lookUp(const Map& map, const Key& key) {
    const auto found = map.find(key);
    return found == map.end() ? nullptr : found->second;
}

std::vector<Port> portsOf(const Layout& layout, bool areInputs) {
    std::vector<Port> ports;
    for (const Field& field : layout.fields) {
        if ((field.side == Side::Input) == areInputs) {
            ports.push_back({.name = field.name,
                             .type = field.column->type(),
                             .isExtra = field.side == Side::Extra});
        }
    }
    return ports;
}

}  // namespace

std::vector<Port> inputsOf(const Layout& layout) {
    return portsOf(layout, true);
}

std::vector<Port> outputsOf(const Layout& layout) {
    return portsOf(layout, false);
}

PortTable::PortTable(std::vector<Port> inputs, std::vector<Port> outputs)
    : inputs_(std::move(inputs)), outputs_(std::move(outputs)) {
    for (const Port& port : inputs_) {
        inputByName_.emplace(port.name, &port);
    }
    for (const Port& port : outputs_) {
        outputByName_.emplace(port.name, &port);
    }
}

const Port* PortTable::find(std::string_view name, Side side) const {
    const Port* input = side == Side::Output ? nullptr : lookUp(inputByName_, name);
    return input != nullptr || side == Side::Input ? input : lookUp(outputByName_, name);
}

const Port* PortTable::findIgnoringCase(std::string_view name) const {
    if (byLowerCase_.empty()) {
        for (const std::vector<Port>* ports : {&inputs_, &outputs_}) {
            for (const Port& port : *ports) {
                const Port*& known =
                    byLowerCase_.emplace(inLowerCase(port.name), &port).first->second;
                known = known != nullptr && known->name == port.name ? known : nullptr;
            }
        }
    }
    return lookUp(byLowerCase_, inLowerCase(name));
}

bool PortTable::isExpectation(std::string_view name, Side side) const {
    if (side == Side::Input || side == Side::Output) {
        return side == Side::Output;
    }
    return outputs_.empty() ? find(name, Side::Input) == nullptr
                            : find(name, Side::Output) != nullptr;
}

void PortTable::requireNoVariable(std::string_view input, const std::string& file) const {
    if (const Port* port = find(input, Side::Input); port != nullptr && port->type.isVariable) {
        throw Error(fmt::format("'{}' has no column for the input '{}'", file, input),
                    "add the column, or record into another file");
    }
}

}  // namespace retick
