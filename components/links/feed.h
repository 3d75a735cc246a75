// One trace file on its way into the frame: binds its names to columns and fits its values.
#pragma once

#include <optional>
#include <unordered_set>

#include "components/links/replay.h"

namespace retick {

class Feed : public TraceTarget {
public:
    /// Opens the source. Throws Error.
    Feed(const TraceSource& source, Frame& frame, const Rules& rules, Replay::Reads reads);

    TraceReader& reader() { return *reader_; }
    const std::string& file() const { return source_.file; }
    /// Whether the file declares its names before the first tick.
    bool hasHeader() const { return hasHeader_; }

    /// Gives the cells of [first, end) their ports' types. At an input that cannot be taken, it
    /// moves `end` to that row and tells why.
    std::optional<Diagnostic> fit(Row first, Row& end);
    /// What an input variable is where the file does not give it. Absent if nothing says so.
    Value defaultOf(const Signal& signal) const;
    Diagnostic diagnostic(Place place, std::string message, std::string help = {}) const;

    Column& column(std::string_view name, Side side, Place place) override;
    std::vector<Port> inputs() const override;
    std::vector<Port> outputs() const override;
    Timing timing() const override;

private:
    struct Binding {
        Signal* signal;
        Column* column;
        bool isInput;
        /// Whether the file leaves its direction open, as other tools' files do.
        bool isPlain;
    };

    Side sideOf(const std::string& name, Side stated, Place place) const;
    Column& bindInput(const std::string& name, Place place, bool isPlain);
    Column& bindOutput(const std::string& name, Side stated, Place place, bool isPlain);
    Diagnostic unknownName(const std::string& name, Side stated, Place place) const;
    std::string ownName(const std::string& name) const;
    std::optional<Diagnostic> settle(const Binding& binding, Row row);
    std::optional<Diagnostic> settleEmpty(const Binding& binding, Row row);

    const TraceSource& source_;
    Frame& frame_;
    const Rules& rules_;
    Replay::Reads reads_;
    bool hasHeader_ = false;
    std::vector<Binding> bindings_;
    AwakeList awake_;
    std::unordered_set<const Column*> bound_;
    std::unique_ptr<TraceReader> reader_;
};

}  // namespace retick
