// What a reader needs to know of the simulator's interface.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "traces/reader.h"
#include "traces/writer.h"

namespace retick {

/// A reader that carries values forward lets absent signals rest only if it has more than these.
inline constexpr std::size_t kFewNames = 48;

class PortTable {
public:
    PortTable(std::vector<Port> inputs, std::vector<Port> outputs);
    explicit PortTable(const TraceTarget& target) : PortTable(target.inputs(), target.outputs()) {}
    PortTable(const PortTable&) = delete;
    PortTable& operator=(const PortTable&) = delete;

    const std::vector<Port>& inputs() const { return inputs_; }
    const std::vector<Port>& outputs() const { return outputs_; }
    bool empty() const { return inputs_.empty() && outputs_.empty(); }

    /// Null if there is none. Sides other than Input and Output take either.
    const Port* find(std::string_view name, Side side = Side::Unknown) const;
    /// The one port that differs from `name` in letter case alone, or null.
    const Port* findIgnoringCase(std::string_view name) const;
    /// Whether a column of this name and side holds something to check.
    bool isExpectation(std::string_view name, Side side) const;
    /// For an input that a table is to gain. Throws Error if its old traces would need a value.
    void requireNoVariable(std::string_view input, const std::string& file) const;

private:
    std::vector<Port> inputs_;
    std::vector<Port> outputs_;
    std::unordered_map<std::string_view, const Port*> inputByName_;
    std::unordered_map<std::string_view, const Port*> outputByName_;
    /// Built on first use. Null where several names meet.
    mutable std::unordered_map<std::string, const Port*> byLowerCase_;
};

/// The interface that the fields of a recording stand for.
std::vector<Port> inputsOf(const Layout& layout);
std::vector<Port> outputsOf(const Layout& layout);

}  // namespace retick
