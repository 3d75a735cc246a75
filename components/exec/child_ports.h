// The inputs and outputs of a child process, declared or met along the way.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "components/simulator.h"
#include "core/component.h"

namespace retick {

/// What is known of a child's signals before it runs.
struct ChildInterface {
    std::vector<Port> inputs{};
    std::vector<Port> outputs{};
    /// Whether that side is not known. Open outputs are only declared once they are met.
    bool hasOpenInputs = false;
    bool hasOpenOutputs = false;
};

class ChildPorts {
public:
    /// The interface outlives this.
    ChildPorts(Wiring& wiring, const ChildInterface& interface);

    /// May grow between two blocks of ticks.
    const std::vector<Input>& inputs() const { return wiring_.inputs(); }
    bool hasOpenOutputs() const { return interface_.hasOpenOutputs; }
    const std::vector<Port>& declaredOutputs() const { return interface_.outputs; }
    /// Adds the name if outputs are open, with `type`. Throws Error.
    Column& output(std::string_view name, const Type& type = {});

    /// Brings the answers in [first, rows.next) into their declared types. At one that does not fit
    /// it sets `rows.next` back to that row, and throws Error.
    void fitOutputs(Row first, Rows& rows);

private:
    Column& add(Port port);

    Wiring& wiring_;
    const ChildInterface& interface_;
    std::map<std::string, Column*, std::less<>> outputs_;
};

}  // namespace retick
