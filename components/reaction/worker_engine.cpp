// The component that stands for an engine in a worker.
#include "components/reaction/worker_engine.h"

#include <algorithm>

#include "components/reaction/engine.h"
#include "components/reaction/port_list.h"
#include "components/reaction/wire.h"

namespace retick::reaction {
namespace {

/// The inputs of one call stay within the processor's cache.
constexpr std::size_t kCallBytes = std::size_t{256} << 10;
constexpr std::size_t kCellBytes = sizeof(Kind) + sizeof(std::uint64_t);

bool holdsText(const Column& column) {
    return column.type().base == Base::String;
}

class WorkerEngine final : public Probe, public Explainer {
public:
    WorkerEngine(std::shared_ptr<const Plan> plan, std::vector<Watch> watches,
                 std::shared_ptr<const WorkerHost> host)
        : plan_(std::move(plan)),
          watches_(std::move(watches)),
          host_(std::move(host)),
          worker_(host_->command, host_->context.timeouts.tick, *host_->context.abort,
                  "the host code"),
          counts_(watches_.size()) {}

    void connect(Wiring& wiring) override {
        Engine(plan_, nullptr, {}).connect(ports_.emplace(&wiring));
    }

    void reset() override {
        isRunning_ = false;
        countsBefore_ = counts_;
        worker_.reset();
        request()(host_->setup, plan_->program, watches_);
        Unpacker reply = call(kStartEngine);
        rethrow(takeFault(reply));
        isRunning_ = true;
    }

    void advance(Rows& rows) override {
        while (rows.next < rows.end) {
            const std::size_t count = sendInputs(rows);
            try {
                call(kRunTicks, count);
            } catch (const Error&) {
                receiveOutputs(rows);
                throw;
            }
            Unpacker reply = receiveOutputs(rows);
            const Raised fault = takeFault(reply);
            for (std::size_t index = 0; index < counts_.size(); ++index) {
                counts_[index] = countsBefore_[index] + reply.take<std::uint64_t>();
            }
            rethrow(fault);
            Unpacker::require(worker_.done() > 0);
        }
    }

    // There is no `stop`: the process stays until the next reset, to explain its last tick.

    std::string log() override { return worker_.log(); }
    std::span<const std::uint64_t> counts() override { return counts_; }

    void takeNotes() override { takesNotes_ = true; }
    std::vector<std::string> names() const override { return namesOf(plan_->program); }

    std::vector<NamedValue> locals() const override {
        return isRunning_ ? call(kListLocals).take<std::vector<NamedValue>>()
                          : std::vector<NamedValue>();
    }

    std::vector<Diagnostic> why(std::string_view name) const override {
        if (!isRunning_) {
            throw Error("no tick has just been completed", "step first");
        }
        request()(name);
        Unpacker reply = call(kExplain);
        rethrow(takeFault(reply));
        return reply.take<std::vector<Diagnostic>>();
    }

private:
    using Raised = std::pair<Fault, Diagnostic>;

    static Raised takeFault(Unpacker& reply) {
        const auto fault = reply.take<Fault>();
        return {fault, fault == Fault::None ? Diagnostic() : reply.take<Diagnostic>()};
    }

    void rethrow(Raised raised) const {
        if (raised.first == Fault::None) {
            return;
        }
        raised.second.log = worker_.log();
        if (raised.first == Fault::EndlessTick) {
            throw EndlessTick(std::move(raised.second));
        }
        throw Error(std::move(raised.second));
    }

    Packer request() const { return Packer({worker_.request(), kWorkerAreaSize}); }

    Unpacker reply() const {
        return Unpacker({worker_.reply() + sizeof(Span), kWorkerAreaSize - sizeof(Span)});
    }

    /// If the process ends or hangs within a call of host code, the error points at that call.
    Unpacker call(WorkerOperation operation, std::size_t count = 0) const {
        try {
            worker_.call(operation, count);
        } catch (const Error& error) {
            isRunning_ = false;
            const auto span = Unpacker({worker_.reply(), sizeof(Span)}).take<Span>();
            const auto& sources = plan_->program.sources;
            if (span.empty() || span.file >= sources.size() ||
                std::size_t{span.offset} + span.length > sources[span.file]->text.size()) {
                throw;
            }
            Diagnostic placed = plan_->program.at(span, error.diagnostic().message);
            placed.help = error.diagnostic().help;
            placed.log = error.diagnostic().log;
            throw Error(std::move(placed));
        }
        return reply();
    }

    std::size_t ticksForCall(const Rows& rows) const {
        const std::vector<const Column*>& inputs = ports_->inputColumns;
        const std::size_t most = std::clamp<std::size_t>(
            kCallBytes / kCellBytes / (inputs.size() + 1), 1, rows.end - rows.next);
        std::size_t count = most;
        for (const Column* input : inputs) {
            std::size_t bytes = 0;
            for (std::size_t index = 0; holdsText(*input) && index < count; ++index) {
                const Row row = rows.next + index;
                bytes += hasBytes(input->kind(row)) ? input->bytes(row).size() : 0;
                count = bytes > kCallBytes ? index + 1 : count;
            }
        }
        return count;
    }

    std::size_t sendInputs(const Rows& rows) {
        const std::size_t count = ticksForCall(rows);
        Packer packer = request();
        packer(takesNotes_);
        for (const Column* input : ports_->inputColumns) {
            packer.putBytes(input->kinds() + rows.next, count * sizeof(Kind));
            if (input->type().base != Base::Pure) {
                packer.putBytes(input->words() + rows.next, count * sizeof(std::uint64_t));
            }
            for (Row row = rows.next; holdsText(*input) && row < rows.next + count; ++row) {
                if (hasBytes(input->kind(row))) {
                    packer(input->bytes(row));
                }
            }
        }
        return count;
    }

    /// Gives what follows them.
    Unpacker receiveOutputs(Rows& rows) {
        Unpacker outputs = reply();
        for (const Row end = rows.next + worker_.done(); rows.next < end; ++rows.next) {
            for (auto number = outputs.take<std::uint32_t>(); number != kEndOfTick;
                 number = outputs.take<std::uint32_t>()) {
                const auto kind = outputs.take<Kind>();
                Unpacker::require(number < ports_->outputColumns.size() && kind <= Kind::String);
                Column& column = *ports_->outputColumns[number];
                if (hasBytes(kind)) {
                    column.setString(rows.next, outputs.take<std::string_view>());
                } else {
                    column.set(rows.next, kind, outputs.take<std::uint64_t>());
                }
            }
        }
        return outputs;
    }

    std::shared_ptr<const Plan> plan_;
    std::vector<Watch> watches_;
    std::shared_ptr<const WorkerHost> host_;
    mutable Worker worker_;
    mutable bool isRunning_ = false;
    std::optional<PortList> ports_;
    bool takesNotes_ = false;
    /// Each trace's process counts from 0.
    std::vector<std::uint64_t> counts_;
    std::vector<std::uint64_t> countsBefore_;
};

}  // namespace

EngineStarter inWorker(std::shared_ptr<const WorkerHost> host) {
    return [host = std::move(host)](std::shared_ptr<const Plan> plan, std::vector<Watch> watches) {
        return std::make_unique<WorkerEngine>(std::move(plan), std::move(watches), host);
    };
}

}  // namespace retick::reaction
