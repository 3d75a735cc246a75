// A model whose ticks run in a worker.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "components/mutants.h"
#include "components/native/build_cache.h"
#include "components/native/record_layout.h"
#include "components/native/worker.h"
#include "components/simulator.h"

namespace retick {

/// Starting a worker's process is dear, and its ticks are cheap.
inline constexpr TraceCost kNativeCost{.start = 400, .tick = 0.5};

/// The handler gets RETICK_RESET with `setup` as its request and the size of that as its count;
/// RETICK_TICKS with records as in record_layout.h; and RETICK_FINISH if the trace reached its end.
/// It must set every byte of presence in its reply, and may return after fewer ticks than asked.
struct NativeProgram {
    Command command;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    /// Given to the frame, if it has a step or a clock or samples after.
    Timing timing{};
    std::string setup{};
    /// Where the program lies, if it was built.
    Build build{};
    /// How messages name it.
    std::string subject = "the model";
    /// Builds it without optimisation, for gdb. If this is empty, gdb gets `command`.
    std::function<Build()> buildForGdb{};
    /// Takes the place of `setup` under gdb, if that names files which end with this run.
    std::function<std::string()> setupForGdb{};
    /// What takes gdb from the start of the handler into the user's code.
    std::vector<std::string> gdbCommands{};
};

/// Keeps its workers between traces.
class NativeModel : public Model {
public:
    NativeModel(NativeProgram program, LinkContext context);
    std::unique_ptr<Component> start() const override;
    /// For an instrumented program. Mutants are counted from 1.
    std::unique_ptr<Probe> startProbe(std::size_t points) const;
    std::unique_ptr<Component> startMutant(std::uint32_t mutant) const;

    const NativeProgram& program() const { return program_; }
    const LinkContext& context() const { return context_; }

private:
    friend class NativeComponent;
    std::unique_ptr<Worker> newWorker() const;
    std::unique_ptr<Worker> borrowWorker() const;
    void giveBack(std::unique_ptr<Worker> worker) const;

    NativeProgram program_;
    LinkContext context_;
    RecordLayout inputs_;
    RecordLayout outputs_;
    mutable std::mutex mutex_;
    mutable std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace retick
