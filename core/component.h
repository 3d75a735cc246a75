// One link of a chain.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/column.h"
#include "core/frame.h"
#include "core/type.h"

namespace retick {

/// An input of a link, under the link's own name for it.
struct Input {
    std::string name;
    const Column* column;
};

/// How a component reaches the frame. It lives as long as the component does.
class Wiring {
public:
    virtual ~Wiring() = default;

    /// Declares an input. When a row is run, its cell has the port's type: it is absent or of that
    /// kind for a signal, and never absent for a variable. It comes from the trace, from an earlier
    /// link in this tick, or from a later link in the last one.
    virtual const Column& reads(Port port) = 0;
    /// Declares an output. Its cells are absent until the component sets them.
    virtual Column& writes(Port port) = 0;

    /// For a component that declares no inputs: `inputs` gains each name that is on offer.
    virtual void readsAnything() = 0;
    /// For a component that declares no outputs: it may call `writes` as it meets new names.
    virtual void writesAnything() = 0;
    /// Grows only between calls of `advance`.
    virtual const std::vector<Input>& inputs() const = 0;

    virtual void relate(Relation relation) = 0;
    virtual Frame& frame() = 0;
    /// The frame's name for one of the link's, and the other way round.
    virtual std::string frameName(std::string_view name) const = 0;
    virtual std::string ownName(std::string_view name) const = 0;
};

/// The rows that a link is to run. `next` tells how far it got, also when it throws.
struct Rows {
    Row next;
    Row end;
};

/// In the order in which they stand in a chain.
enum class Role : std::uint8_t {
    Source,     ///< Brings the inputs, and decides when the trace ends.
    Simulator,  ///< Reads inputs and writes outputs.
    Sink,       ///< Judges or stores what the others wrote.
};

/// For each trace the scheduler calls `reset`, runs the ticks, calls `finish` if the trace reached
/// its end, and always calls `stop`, last link first. A fault is an exception, best an Error.
class Component {
public:
    virtual ~Component() = default;

    virtual Role role() const { return Role::Simulator; }
    /// Declares what it reads and writes. Called once, in chain order.
    virtual void connect(Wiring& wiring) = 0;
    virtual void reset() {}

    /// Runs one tick. A component overrides either this or `advance`.
    virtual void step(Row row);
    /// Runs many ticks. All of their inputs are there, so a child process can be fed ahead. If it
    /// throws, the rows before `rows.next` still count. A source may bring fewer rows than asked,
    /// and ends the trace by bringing none.
    virtual void advance(Rows& rows);

    virtual void finish() {}
    /// Lets go of what the trace needed, such as a child process.
    virtual void stop() noexcept {}

    /// The state between two ticks, or nothing if it can only be reached by running from reset.
    /// Equal bytes mean equal futures.
    virtual std::optional<std::string> save() const { return std::nullopt; }
    virtual void restore(std::string_view state);

    /// The end of what it printed in this trace, to be shown with a failure.
    virtual std::string log() { return {}; }
};

}  // namespace retick
