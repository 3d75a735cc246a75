// Calls host code from within a worker.
#include "components/esterel/host_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>

#include "components/esterel/embedded/retick_host.h"
#include "components/reaction/plan.h"
#include "components/reaction/wire.h"

namespace retick::esterel {
namespace {

using reaction::DataType;
using reaction::Id;
using reaction::Packer;
using reaction::Unpacker;

constexpr std::uint32_t kListConstants = reaction::kFirstOwnOperation;

/// What a worker needs to know of a routine.
struct Signature {
    HostRoutine::Form form{};
    std::string name;
    /// Those of the reference arguments, or that of the result.
    std::vector<DataType> results;
    std::uint32_t argumentCount = 0;
};

class HostLibrary final : public reaction::Host {
public:
    explicit HostLibrary(std::string_view setup) {
        Unpacker unpacker({reinterpret_cast<const unsigned char*>(setup.data()), setup.size()});
        const auto file = unpacker.take<std::string>();
        routines_.resize(unpacker.take<std::size_t>());
        // A constant has a second result.
        std::size_t slots = 2;
        for (Signature& routine : routines_) {
            unpacker(routine.form, routine.name, routine.results, routine.argumentCount);
            slots = std::max<std::size_t>(slots, routine.argumentCount);
        }
        in_.resize(slots);
        out_.resize(slots);
        texts_.resize(slots);
        current = this;
        if (file.empty()) {
            return;
        }
        void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        void* entry = library != nullptr ? dlsym(library, "retick_call_host") : nullptr;
        if (entry == nullptr) {
            throw Error(fmt::format("cannot load the host code: {}", dlerror()));
        }
        entry_ = reinterpret_cast<Entry>(entry);
    }

    Value call(Id id, std::span<Value> arguments, reaction::Span /*span*/) override {
        const Signature& routine = routines_[id];
        if (routine.form == HostRoutine::Form::TaskResult) {
            throw Error(fmt::format("task '{}' returns, but a trace cannot tell the new values of "
                                    "its reference arguments",
                                    routine.name),
                        "let its return signal carry the result");
        }
        for (std::size_t slot = 0; slot < arguments.size(); ++slot) {
            const Value& argument = arguments[slot];
            in_[slot] = {{argument.asInteger()}, argument.bytes().c_str(), argument.bytes().size()};
        }
        const RetickHostCall call{id, in_.data(), out_.data(), setBytes, keep, retick_fail};
        entry_(&call);
        if (routine.form != HostRoutine::Form::Procedure) {
            return resultAt(0, routine.results.front());
        }
        for (std::size_t slot = 0; slot < routine.results.size(); ++slot) {
            arguments[slot] = resultAt(slot, routine.results[slot]);
        }
        return {};
    }

    std::vector<Value> knownConstants() {
        std::vector<Value> values(routines_.size());
        for (Id id = 0; id < values.size(); ++id) {
            const Signature& routine = routines_[id];
            if (routine.form == HostRoutine::Form::Constant &&
                routine.results.front() != DataType::Opaque) {
                const Value value = call(id, {}, {});
                values[id] = out_[1].number.integer != 0 ? value : Value();
            }
        }
        return values;
    }

private:
    using Entry = void (*)(const RetickHostCall*);

    static void setBytes(int slot, const void* bytes, unsigned long size) {
        current->texts_[slot].assign(static_cast<const char*>(bytes), size);
    }

    static char* keep(const RetickSlot* text) {
        return retick_lasting_bytes(text->bytes, text->size);
    }

    Value resultAt(std::size_t slot, DataType type) const {
        const Kind kind = reaction::kindOf(type);
        return kind == Kind::String
                   ? Value::string(texts_[slot])
                   : Value(kind, static_cast<std::uint64_t>(out_[slot].number.integer));
    }

    /// A worker's process has one at a time.
    static inline HostLibrary* current = nullptr;

    std::vector<Signature> routines_;
    Entry entry_ = nullptr;
    std::vector<RetickSlot> in_;
    std::vector<RetickSlot> out_;
    std::vector<std::string> texts_;
};

std::unique_ptr<reaction::Host> openLibrary(std::string_view setup) {
    return std::make_unique<HostLibrary>(setup);
}

void handle(const RetickCall* call) {
    if (call->operation != kListConstants) {
        reaction::serveEngine(*call, openLibrary);
        return;
    }
    HostLibrary library(Unpacker({call->in, kWorkerAreaSize}).take<std::string_view>());
    Packer({call->out, kWorkerAreaSize})(library.knownConstants());
}

}  // namespace

reaction::WorkerHost workerHost(const std::filesystem::path& library,
                                const std::vector<HostRoutine>& routines, Build build,
                                const LinkContext& context) {
    const auto area = std::make_unique_for_overwrite<unsigned char[]>(kWorkerAreaSize);
    Packer packer({area.get(), kWorkerAreaSize});
    packer(library.native(), routines.size());
    for (const HostRoutine& routine : routines) {
        std::vector<DataType> results;
        for (const HostType& type :
             routine.result ? std::vector{*routine.result} : routine.references) {
            results.push_back(type.type);
        }
        packer(routine.form, routine.name, results,
               static_cast<std::uint32_t>(routine.references.size() + routine.parameters.size()));
    }
    Command command = builtInWorker(handle);
    command.folder = context.folder;
    return {std::move(command), std::string(area.get(), area.get() + packer.size()),
            std::move(build), context};
}

std::vector<Value> knownConstants(const reaction::WorkerHost& host) {
    Worker worker(host.command, host.context.timeouts.tick, *host.context.abort, "the host code");
    worker.reset();
    Packer({worker.request(), kWorkerAreaSize})(host.setup);
    worker.call(kListConstants);
    return Unpacker({worker.reply(), kWorkerAreaSize}).take<std::vector<Value>>();
}

}  // namespace retick::esterel
