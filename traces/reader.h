// The streaming interface behind which every trace format is read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/column.h"
#include "core/type.h"

namespace retick {

/// What a file says of a name's direction.
enum class Side : std::uint8_t {
    Input,
    Output,
    Extra,    ///< An extra variable of ESO: an input if the simulator has that input, else output.
    Unknown,  ///< A plain column name: the simulator decides.
};

/// What a trace is read into. It knows the simulator's interface, if there is one.
class TraceTarget {
public:
    virtual ~TraceTarget() = default;

    /// The column for a name, valid for the reader's life. Ask once per name and side, in the
    /// tick that first needs it, and in tick 0 at the latest for every name of a header. Its type
    /// settles text that could mean several things. Store values as the file spells them: the
    /// target fits them to the type. Throws Error at `place` if the name cannot be taken.
    virtual Column& column(std::string_view name, Side side, Place place) = 0;

    /// The ports that the trace can drive, and those that it can check. Empty if not declared.
    virtual std::vector<Port> inputs() const = 0;
    virtual std::vector<Port> outputs() const = 0;
    virtual Timing timing() const = 0;
};

/// How to read formats that do not say everything themselves.
struct ReadOptions {
    /// For a dump: the clock, if not the simulator's, and the scope that holds the ports.
    std::string clock{};
    std::string scope{};
    /// The direction of plain names, for a file that holds only inputs or only expectations.
    Side side = Side::Unknown;
    /// Whether an empty cell of a variable keeps the last value.
    bool emptyHolds = false;
    /// Whether another file ends the trace, so that a timed file may hold its last row.
    bool endless = false;
};

class TraceReader {
public:
    virtual ~TraceReader() = default;

    /// Moves to the start of the next trace, over what is left of this one, and also after
    /// `readTick` has thrown. False at the end of the file.
    virtual bool nextTrace() = 0;
    /// Reads one tick into `row` of the target's columns, which is absent before, with the place
    /// of each cell that it sets. False at the end of the trace. Throws Error on bad input.
    virtual bool readTick(Row row) = 0;

    /// True if a name that is left out is absent, as in ESO. False if the file names its columns
    /// and says nothing of the other signals.
    virtual bool listsWhatIsPresent() const = 0;
    /// Whether an output clause or column has been seen, even an empty one.
    virtual bool statesExpectations() const = 0;
    /// Whether it makes use of `ReadOptions::endless`, and so never ends a trace.
    virtual bool isEndless() const { return false; }
    /// Where the tick just read states its outputs, or else where it starts.
    virtual Place tickPlace() const = 0;
    /// The time of the tick just read in `timeUnit`s, for a dump. The unit is empty otherwise.
    virtual std::uint64_t tickTime() const { return 0; }
    virtual std::string timeUnit() const { return {}; }
    /// The bytes read so far, after decompression.
    virtual std::uint64_t offset() const = 0;
};

}  // namespace retick
