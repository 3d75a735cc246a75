// Builds a program's host C, and runs it in a worker process.
#include "components/esterel/host_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "components/esterel/host_harness.h"
#include "components/native/compiler.h"
#include "components/native/worker.h"
#include "traces/files.h"

namespace retick::esterel {
namespace {

using reaction::DataType;
using reaction::Id;

constexpr std::size_t kSlotSize = 8;
static_assert(sizeof(RetickText) == kSlotSize);

bool travelsAsText(DataType type) {
    return type == DataType::String || type == DataType::Opaque;
}

Kind kindOf(DataType type) {
    switch (type) {
        case DataType::Boolean:
            return Kind::Bool;
        case DataType::Integer:
            return Kind::Int;
        case DataType::Float:
            return Kind::Float;
        default:
            return Kind::Real;
    }
}

/// What the components of one model share.
struct HostProgram {
    std::vector<HostRoutine> routines;
    LinkContext context;
    std::optional<Build> build{};
};

class WorkerHost final : public reaction::Host {
public:
    explicit WorkerHost(std::shared_ptr<const HostProgram> program) : program_(std::move(program)) {
        const LinkContext& context = program_->context;
        if (program_->build) {
            worker_.emplace(workerCommand(*program_->build, context), context.timeouts.tick,
                            *context.abort, "the host code");
        }
    }

    /// A trace that calls nothing starts no process.
    void reset() override { isStarted_ = false; }

    void stop() noexcept override {
        if (worker_) {
            worker_->stop();
        }
    }

    std::string log() override { return isStarted_ ? worker_->log() : ""; }

    Value call(Id id, std::span<Value> arguments) override {
        const HostRoutine& routine = program_->routines[id];
        if (!routine.needsC()) {
            throw Error(fmt::format("task '{}' returns, but a trace cannot tell the new values of "
                                    "its reference arguments",
                                    routine.name),
                        "let its return signal carry the result");
        }
        if (!std::exchange(isStarted_, true)) {
            worker_->reset();
        }
        std::size_t slot = 0;
        for (const auto* types : {&routine.references, &routine.parameters}) {
            for (const HostType& type : *types) {
                send(slot, type.type, arguments[slot]);
                ++slot;
            }
        }
        worker_->call(RETICK_FIRST_FREE + id);
        for (slot = 0; slot < routine.references.size(); ++slot) {
            arguments[slot] = received(slot, routine.references[slot].type);
        }
        return routine.result ? received(0, routine.result->type) : Value();
    }

    /// The value of a constant if the compiler knew it, and otherwise absent.
    Value knownValue(Id constant) {
        const Value value = call(constant, {});
        return received(1, DataType::Boolean).truthy() ? value : Value();
    }

private:
    void send(std::size_t slot, DataType type, const Value& value) {
        const std::uint64_t word =
            travelsAsText(type) ? std::bit_cast<std::uint64_t>(worker_->putText(value.bytes()))
                                : value.word();
        std::memcpy(worker_->request() + slot * kSlotSize, &word, kSlotSize);
    }

    Value received(std::size_t slot, DataType type) const {
        std::uint64_t word = 0;
        std::memcpy(&word, worker_->reply() + slot * kSlotSize, kSlotSize);
        if (travelsAsText(type)) {
            return Value::string(std::string(worker_->text(std::bit_cast<RetickText>(word))));
        }
        return {kindOf(type), word};
    }

    std::shared_ptr<const HostProgram> program_;
    std::optional<Worker> worker_;
    bool isStarted_ = false;
};

Build build(const Lowered& lowered, const HostFiles& files, const LinkContext& context) {
    const bool hasHeader = std::filesystem::exists(files.header);
    if (!hasHeader && files.sources.empty()) {
        const auto first = std::find_if(lowered.routines.begin(), lowered.routines.end(),
                                        std::mem_fn(&HostRoutine::needsC));
        Diagnostic diagnostic =
            lowered.program.at(lowered.program.routines[first - lowered.routines.begin()].span,
                               fmt::format("'{}' is host code, but there is no header '{}'",
                                           first->name, displayPath(files.header).string()));
        diagnostic.help =
            R"(define it there, or name other C with the link's "header" or "sources")";
        throw Error(std::move(diagnostic));
    }
    Compiler compiler;
    compiler.flags = files.flags;
    return buildWorker(
        hostHarness(lowered.routines, hasHeader ? files.header : "", !files.sources.empty()),
        files.sources, compiler, context);
}

/// Tells whether any routine is left to call.
bool foldConstants(reaction::Program& program, const std::shared_ptr<const HostProgram>& host) {
    std::optional<WorkerHost> asked;
    std::vector<Value> values(host->routines.size());
    for (Id id = 0; id < values.size(); ++id) {
        const HostRoutine& routine = host->routines[id];
        if (routine.form == HostRoutine::Form::Constant &&
            routine.result->type != DataType::Opaque) {
            values[id] = (asked ? *asked : asked.emplace(host)).knownValue(id);
        }
    }
    for (reaction::Expression& expression : program.expressions) {
        if (expression.op == reaction::Op::Call && values[expression.target].present()) {
            expression.op = reaction::Op::Constant;
            expression.constant = values[std::exchange(expression.target, reaction::kNone)];
        }
    }
    return !std::all_of(values.begin(), values.end(), std::mem_fn(&Value::present));
}

}  // namespace

reaction::HostFactory buildHost(Lowered& lowered, const HostFiles& files,
                                const LinkContext& context) {
    if (lowered.routines.empty()) {
        return {};
    }
    auto host = std::make_shared<HostProgram>(HostProgram{lowered.routines, context});
    if (lowered.callsC()) {
        host->build = build(lowered, files, context);
    }
    if (!foldConstants(lowered.program, host)) {
        lowered.program.routines.clear();
        lowered.routines.clear();
        return {};
    }
    return [host] { return std::make_unique<WorkerHost>(host); };
}

}  // namespace retick::esterel
