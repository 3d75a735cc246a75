// Runs a program that calls host code, engine and all, in a worker process. A call is then a plain
// one, and a crash is still only an error. worker_engine.cpp is retick's side, and
// worker_server.cpp the worker's.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "components/native/build_cache.h"
#include "components/native/worker.h"
#include "components/reaction/host.h"
#include "components/reaction/model.h"

namespace retick::reaction {

/// The calls behind RETICK_RESET. A reply starts with the Span of the host call that is under way,
/// which is empty outside one.
enum WorkerOperation : std::uint8_t {
    /// The host's setup, the program and the watches. Replies with a fault.
    kStartEngine = RETICK_FIRST_FREE,
    /// Whether to take notes, and the input columns. Replies with the outputs of each tick that was
    /// done, a fault, and the counts.
    kRunTicks,
    kListLocals,
    /// A name. Replies with a fault, or else the reasons.
    kExplain,
    kFirstOwnOperation,
};

/// On the wire, a Diagnostic follows unless it is None.
enum class Fault : std::uint8_t { None, Error, EndlessTick };

/// Ends the outputs of a tick, each of which starts with its number.
inline constexpr std::uint32_t kEndOfTick = kNone;

struct WorkerHost {
    /// A builtInWorker whose handler calls `serveEngine`.
    Command command;
    /// What `OpenHost` gets.
    std::string setup;
    /// Kept for as long as the model lives.
    Build build;
    LinkContext context;
};

EngineStarter inWorker(std::shared_ptr<const WorkerHost> host);

using OpenHost = std::unique_ptr<Host> (*)(std::string_view setup);
void serveEngine(const RetickCall& call, OpenHost openHost);

}  // namespace retick::reaction
