// How the ticks of a trace are put to a child process, and its answers read.
#pragma once

#include <memory>
#include <string_view>

#include "components/exec/child.h"
#include "components/exec/child_ports.h"
#include "traces/byte_sink.h"

namespace retick {

/// One conversation with one process. Faults are Errors.
class Protocol {
public:
    virtual ~Protocol() = default;

    /// Writes a tick's inputs. It runs ahead of `readAnswer`.
    virtual void writeRequest(Row row, ByteSink& sink) = 0;
    virtual void readAnswer(Row row) = 0;
    /// Whether a line behind the last tick would have been taken for an answer, or for garbage.
    virtual bool isAnswer(std::string_view line) const = 0;
};

struct ProtocolKind {
    std::string_view name;
    /// Reads the child's greeting, if the protocol has one.
    std::unique_ptr<Protocol> (*open)(Child& child, ChildPorts& ports);
    /// Reads the interface from the greeting of a child started for that. Null if there is none.
    ChildInterface (*readInterface)(Child& child) = nullptr;
    /// Whether the child must exit with success at the end of its input.
    bool exitsCleanly = true;
};

extern const ProtocolKind kJsonProtocol;
extern const ProtocolKind kKielerProtocol;
extern const ProtocolKind kCsimulProtocol;
extern const ProtocolKind kRifProtocol;

}  // namespace retick
