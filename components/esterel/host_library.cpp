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

using reaction::CallSite;
using reaction::DataType;
using reaction::Id;
using reaction::Operand;
using reaction::Packer;
using reaction::Unpacker;

constexpr std::uint32_t kListConstants = reaction::kFirstOwnOperation;

/// What a worker needs to know of a routine.
struct Signature {
    HostRoutine::Form form{};
    std::string name;
    DataType result = DataType::Pure;
};

/// The memory that one call of host code has asked for. It is used again by the next.
class Rooms {
public:
    void clear() { used_ = 0; }

    /// Zeros.
    char* take(std::size_t size) {
        if (used_ == rooms_.size()) {
            rooms_.emplace_back();
        }
        std::vector<Line>& room = rooms_[used_++];
        if (room.size() * sizeof(Line) <= size) {
            room.resize(size / sizeof(Line) + 1);
        }
        room[0] = {};
        std::fill_n(room.begin() + 1, size / sizeof(Line), Line());
        return room[0].bytes;
    }

private:
    struct alignas(64) Line {
        char bytes[64];
    };
    std::vector<std::vector<Line>> rooms_;
    std::size_t used_ = 0;
};

class HostLibrary final : public reaction::Host {
public:
    explicit HostLibrary(std::string_view setup) {
        Unpacker unpacker({reinterpret_cast<const unsigned char*>(setup.data()), setup.size()});
        const auto file = unpacker.take<std::string>();
        routines_.resize(unpacker.take<std::size_t>());
        for (Signature& routine : routines_) {
            unpacker(routine.form, routine.name, routine.result);
        }
        // A constant has a second result.
        numbers_.resize(std::max<std::size_t>(unpacker.take<std::size_t>(), 2));
        given_.resize(numbers_.size());
        services_ = {numbers_.data(), size, bytes, text, room, setText, retick_fail};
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

    void call(const CallSite& site, std::uint64_t* words, std::string* texts) override {
        const Signature& routine = routines_[site.routine];
        if (routine.form == HostRoutine::Form::TaskResult) {
            throw Error(fmt::format("task '{}' returns, but a trace cannot tell the new values of "
                                    "its reference arguments",
                                    routine.name),
                        "let its return signal carry the result");
        }
        RetickNumber* number = numbers_.data();
        for (const Operand& argument : site.arguments) {
            const std::uint64_t word = words[argument.where];
            number++->retick_integer = word == reaction::kUnwritten ? 0 : word;
        }
        site_ = &site;
        texts_ = texts;
        rooms_.clear();
        entry_(site.routine, &services_);
        for (std::size_t slot = 0; slot < site.results.size(); ++slot) {
            const auto [where, type] = site.results[slot];
            words[where] = reaction::isText(type) ? 0 : numbers_[slot].retick_integer;
            if (type == DataType::Opaque) {
                texts[where] = given_[slot];
            }
        }
    }

    std::vector<Value> knownConstants() {
        std::vector<Value> values(routines_.size());
        for (Id id = 0; id < values.size(); ++id) {
            const DataType type = routines_[id].result;
            if (routines_[id].form != HostRoutine::Form::Constant || type == DataType::Opaque) {
                continue;
            }
            std::uint64_t word = 0;
            std::string content;
            call({.routine = id, .results = {{0, type}}}, &word, &content);
            if (numbers_[1].retick_integer != 0) {
                values[id] = Value(reaction::kindOf(type), word, std::move(content));
            }
        }
        return values;
    }

private:
    using Entry = void (*)(unsigned routine, const RetickHost*);

    static const std::string& argument(int slot) {
        return current->texts_[current->site_->arguments[slot].where];
    }

    static unsigned long size(int slot) { return argument(slot).size(); }

    static void* bytes(int slot, unsigned long size) {
        char* const copy = current->rooms_.take(size);
        argument(slot).copy(copy, size);
        return copy;
    }

    static char* text(int slot) { return retick_lasting_bytes(argument(slot).c_str(), size(slot)); }

    static void* room(int slot, unsigned long size) {
        char* const zeros = current->rooms_.take(size);
        if (slot >= 0) {
            current->given_[slot] = {zeros, size};
        }
        return zeros;
    }

    static void setText(int slot, const char* text) {
        current->texts_[current->site_->results[slot].where] = text != nullptr ? text : "";
    }

    /// A worker's process has one at a time.
    static inline HostLibrary* current = nullptr;

    std::vector<Signature> routines_;
    Entry entry_ = nullptr;
    RetickHost services_{};

    /// Of the call that is under way.
    const CallSite* site_ = nullptr;
    std::string* texts_ = nullptr;
    std::vector<RetickNumber> numbers_;
    std::vector<std::string_view> given_;
    Rooms rooms_;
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
    std::size_t slots = 0;
    for (const HostRoutine& routine : routines) {
        packer(routine.form, routine.name, routine.result ? routine.result->type : DataType::Pure);
        slots = std::max(slots, routine.references.size() + routine.parameters.size());
    }
    packer(slots);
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
