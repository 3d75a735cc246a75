// A target for reading a trace with no simulator: it takes every name, and holds one tick.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/column_pool.h"
#include "traces/reader.h"
#include "traces/writer.h"

namespace retick {

class TickColumns : public TraceTarget {
public:
    static constexpr Row kRow = 0;

    TickColumns() = default;
    /// Offers a simulator's ports to the reader, and gives the columns their types.
    TickColumns(std::vector<Port> inputs, std::vector<Port> outputs, Timing timing);
    TickColumns(const TickColumns&) = delete;
    TickColumns& operator=(const TickColumns&) = delete;

    Column& column(std::string_view name, Side side, Place place) override;
    std::vector<Port> inputs() const override { return inputs_; }
    std::vector<Port> outputs() const override { return outputs_; }
    Timing timing() const override { return layout_.timing; }

    /// Adds a name that an earlier reading of the file has found. In a format that checks only what
    /// it names, an output is a don't-care until the reader gets to it.
    void foresee(const std::string& name, Side side);
    /// Empties the row and reads the next tick into it. False at the end of the trace.
    bool read(TraceReader& reader);
    /// The names so far, in order of first mention, ready for a writer.
    Layout& layout() { return layout_; }
    const Layout& layout() const { return layout_; }
    /// The numbers of the fields that the row may list, in rising order.
    std::span<const std::uint32_t> awakeFields() { return awake_.items(); }

private:
    using Key = std::pair<Side, std::string>;

    std::vector<Port> inputs_;
    std::vector<Port> outputs_;
    std::map<Key, Type> types_;
    std::map<Key, Column*> byName_;
    ColumnPool columns_{kRow + 1};
    std::set<Column*> foreseenOutputs_;
    Layout layout_;
    AwakeList awake_;
};

}  // namespace retick
