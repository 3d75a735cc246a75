#include "components/exec/child_ports.h"

#include <fmt/format.h>

#include "core/fit.h"
#include "traces/limits.h"

namespace retick {
namespace {

/// Tells the first row whose cell does not fit, or `end`.
Row fitColumn(Column& column, Row first, Row end) {
    const Type& type = column.type();
    if (type == Type{}) {
        return end;
    }
    Row row = fitRows(column, first, end, true);
    while (row < end && column.kind(row) == Kind::Pure && type.isVariable) {
        const std::optional<Value> one = type.fit(Value::pure());
        if (!one) {
            break;
        }
        column.set(row, *one);
        row = fitRows(column, row + 1, end, true);
    }
    return row;
}

}  // namespace

ChildPorts::ChildPorts(Wiring& wiring, const ChildInterface& interface)
    : wiring_(wiring), interface_(interface) {
    for (const Port& port : interface.inputs) {
        wiring.reads(port);
    }
    if (interface.hasOpenInputs) {
        wiring.readsAnything();
    }
    if (interface.hasOpenOutputs) {
        wiring.writesAnything();
        return;
    }
    for (const Port& port : interface.outputs) {
        add(port);
    }
}

Column& ChildPorts::add(Port port) {
    std::string name = port.name;
    Column& column = wiring_.writes(std::move(port));
    outputs_.emplace(std::move(name), &column);
    return column;
}

Column& ChildPorts::output(std::string_view name, const Type& type) {
    if (const auto found = outputs_.find(name); found != outputs_.end()) {
        return *found->second;
    }
    const std::vector<Port>& declared = interface_.outputs;
    if (!interface_.hasOpenOutputs) {
        std::vector<std::string> names;
        names.reserve(declared.size());
        for (const Port& port : declared) {
            names.push_back(port.name);
        }
        throw Error(
            fmt::format("the simulator wrote '{}', which \"signals\" does not declare as an output",
                        printable(name)),
            suggest(name, names));
    }
    if (name.empty() || name.size() > kMaxNameLength || outputs_.size() >= kMaxNames) {
        throw Error(fmt::format("a simulator may write up to {} names, each of 1 to {} bytes",
                                kMaxNames, kMaxNameLength));
    }
    return add({std::string(name), type});
}

void ChildPorts::fitOutputs(Row first, Rows& rows) {
    const std::pair<const std::string, Column*>* misfit = nullptr;
    for (const auto& output : outputs_) {
        if (const Row row = fitColumn(*output.second, first, rows.next); row < rows.next) {
            rows.next = row;
            misfit = &output;
        }
    }
    if (misfit != nullptr) {
        const Column& column = *misfit->second;
        throw Error(fmt::format("the simulator wrote {}, but that output is {}",
                                describe(misfit->first, column.value(rows.next)),
                                column.type().describe()));
    }
}

}  // namespace retick
