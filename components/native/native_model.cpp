#include "components/native/native_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "components/gdb_target.h"
#include "components/native/journal.h"

namespace retick {
namespace {

/// The records of one call stay within the processor's cache.
constexpr std::size_t kCallBytes = std::size_t{256} << 10;
constexpr std::size_t kCallTextBytes = std::size_t{1} << 20;

/// Code tells a port's type, but only the schedule knows which of its values make sense.
std::vector<Port> withDeclaredRanges(std::vector<Port> ports, const DeclaredSignals& signals) {
    std::unordered_map<std::string_view, const Range*> ranges;
    for (const Port& declared : signals.inputs) {
        if (declared.range) {
            ranges.emplace(declared.name, &*declared.range);
        }
    }
    for (Port& port : ports) {
        const auto found = ranges.find(port.name);
        if (found == ranges.end()) {
            continue;
        }
        Type element = port.type;
        element.shape.clear();
        const std::optional<Value> low = element.fit(found->second->low);
        const std::optional<Value> high = element.fit(found->second->high);
        if (!low || !high) {
            throw Error(fmt::format("the range of '{}' does not fit: the input is {}", port.name,
                                    port.type.describe()));
        }
        port.range = Range{*low, *high};
    }
    return ports;
}

}  // namespace

class NativeComponent : public Probe, public GdbTarget {
public:
    NativeComponent(const NativeModel& model, std::uint32_t mutant)
        : model_(model), mutant_(mutant) {}
    ~NativeComponent() override {
        if (worker_) {
            worker_->stop();
            model_.giveBack(std::move(worker_));
        }
    }

    void connect(Wiring& wiring) override {
        for (const Slot& slot : model_.inputs_.slots) {
            inputs_.push_back(&wiring.reads(slot.port));
            if (slot.port.type.base == Base::String) {
                texts_.push_back(inputs_.back());
            }
        }
        for (const Slot& slot : model_.outputs_.slots) {
            outputs_.push_back(&wiring.writes(slot.port));
        }
        const Timing& own = model_.program_.timing;
        frame_ = &wiring.frame();
        Timing& timing = frame_->timing;
        timing.step = own.step ? own.step : timing.step;
        if (!own.clock.empty()) {
            timing.clock = own.clock;
            timing.onFallingEdge = own.onFallingEdge;
        }
        timing.samplesAfter = timing.samplesAfter || own.samplesAfter;
    }

    void reset() override {
        if (!worker_) {
            worker_ = model_.borrowWorker();
        }
        const std::string& setup = model_.program_.setup;
        if (setup.size() > kWorkerAreaSize) {
            throw Error(
                fmt::format("the start values take more than {} MB", kWorkerAreaSize >> 20));
        }
        std::copy(setup.begin(), setup.end(), worker_->request());
        if (journal_) {
            journal_.emplace(setup, model_.inputs_.size);
        }
        worker_->reset(setup.size(), mutant_);
    }

    void advance(Rows& rows) override {
        while (rows.next < rows.end) {
            const std::size_t count = ticksForCall(rows);
            for (std::size_t index = 0; index < inputs_.size(); ++index) {
                pack(model_.inputs_.slots[index], model_.inputs_.size, *inputs_[index], rows.next,
                     count, *worker_);
            }
            if (journal_) {
                journal_->add(*worker_, count);
            }
            try {
                worker_->call(RETICK_TICKS, count);
            } catch (const Error& error) {
                collect(rows);
                if (worker_->blamesLastTick()) {
                    frame_->outcome.error = error.diagnostic();
                    frame_->outcome.errorTick = frame_->tickAt(rows.next - 1);
                }
                throw;
            }
            if (worker_->done() == 0) {
                throw Error(model_.program_.subject + " wrote to memory that is not its own");
            }
            if (journal_) {
                journal_->cutLast(worker_->done());
            }
            collect(rows);
        }
    }

    void finish() override { worker_->call(RETICK_FINISH); }

    void stop() noexcept override {
        if (worker_) {
            worker_->stop();
        }
    }

    std::string log() override { return worker_ ? worker_->log() : std::string(); }

    /// A worker that was used before has counted already.
    void countFromZero(std::size_t points) {
        worker_ = model_.newWorker();
        counts_ = worker_->counts().first(points);
    }

    std::span<const std::uint64_t> counts() override { return counts_; }

    void keepInputs() override { journal_.emplace(std::string(), 0); }

    std::vector<std::string> gdbCommand(Tick tick) override {
        if (!journal_ || tick >= journal_->ticks()) {
            throw Error(fmt::format("tick {} has not been run", tick));
        }
        if (model_.program_.setupForGdb) {
            journal_->replaceSetup(model_.program_.setupForGdb());
        }
        return gdbCommandFor(model_.program_, journal_->through(tick), model_.context_);
    }

private:
    std::size_t ticksForCall(const Rows& rows) const {
        const std::size_t record = std::max({model_.inputs_.size, model_.outputs_.size, 1U});
        const std::size_t most =
            std::clamp<std::size_t>(kCallBytes / record, 1, rows.end - rows.next);
        std::size_t bytes = 0;
        for (std::size_t count = 0; count < most && !texts_.empty(); ++count) {
            for (const Column* column : texts_) {
                const Row row = rows.next + count;
                bytes += hasBytes(column->kind(row)) ? column->bytes(row).size() + 1 : 0;
            }
            if (bytes > kCallTextBytes) {
                return std::max<std::size_t>(count, 1);
            }
        }
        return most;
    }

    void collect(Rows& rows) {
        const std::size_t done = worker_->done();
        for (std::size_t index = 0; index < outputs_.size(); ++index) {
            unpack(model_.outputs_.slots[index], model_.outputs_.size, *worker_, *outputs_[index],
                   rows.next, done);
        }
        rows.next += done;
    }

    const NativeModel& model_;
    std::uint32_t mutant_;
    std::span<const std::uint64_t> counts_;
    Frame* frame_ = nullptr;
    std::unique_ptr<Worker> worker_;
    std::vector<const Column*> inputs_;
    std::vector<const Column*> texts_;
    std::vector<Column*> outputs_;
    std::optional<Journal> journal_;
};

NativeModel::NativeModel(NativeProgram program, LinkContext context)
    : program_(std::move(program)),
      context_(std::move(context)),
      inputs_(withDeclaredRanges(program_.inputs, *context_.signals)),
      outputs_(program_.outputs) {}

std::unique_ptr<Component> NativeModel::start() const {
    return startMutant(0);
}

std::unique_ptr<Probe> NativeModel::startProbe(std::size_t points) const {
    auto probe = std::make_unique<NativeComponent>(*this, 0);
    probe->countFromZero(points);
    return probe;
}

std::unique_ptr<Component> NativeModel::startMutant(std::uint32_t mutant) const {
    return std::make_unique<NativeComponent>(*this, mutant);
}

std::unique_ptr<Worker> NativeModel::borrowWorker() const {
    {
        const std::lock_guard lock(mutex_);
        if (!idle_.empty()) {
            std::unique_ptr<Worker> worker = std::move(idle_.back());
            idle_.pop_back();
            return worker;
        }
    }
    return newWorker();
}

std::unique_ptr<Worker> NativeModel::newWorker() const {
    return std::make_unique<Worker>(program_.command, context_.timeouts.tick, *context_.abort,
                                    program_.subject);
}

void NativeModel::giveBack(std::unique_ptr<Worker> worker) const {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(worker));
}

}  // namespace retick
