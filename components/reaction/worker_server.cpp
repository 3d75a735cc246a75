// The engine inside a worker. The process lives for one trace.
#include "components/reaction/engine.h"
#include "components/reaction/port_list.h"
#include "components/reaction/wire.h"
#include "components/reaction/worker_engine.h"

namespace retick::reaction {
namespace {

/// A reply is sent early once it holds so much.
constexpr std::size_t kFullReply = kWorkerAreaSize / 16;

template <typename Work>
void putFaultOf(Packer& reply, const Work& work) {
    try {
        work();
    } catch (const EndlessTick& error) {
        reply(Fault::EndlessTick, error.diagnostic());
        return;
    } catch (const Error& error) {
        reply(Fault::Error, error.diagnostic());
        return;
    }
    reply(Fault::None);
}

class Server {
public:
    Server(Unpacker& request, OpenHost openHost, const RetickCall& call)
        : host_(openHost(request.take<std::string_view>())), call_(call) {
        auto plan = std::make_shared<const Plan>(request.take<Program>());
        engine_.emplace(std::move(plan), std::make_unique<Relay>(*this),
                        request.take<std::vector<Watch>>());
        engine_->connect(ports_);
        engine_->reset();
    }

    void serve(const RetickCall& call, Unpacker& request, Packer& reply) {
        if (call.operation == kRunTicks) {
            reply_ = &reply;
            receiveInputs(request, call.count);
            putFaultOf(reply, [&] { runTicks(call.count); });
            for (const std::uint64_t count : engine_->counts()) {
                reply(count);
            }
        } else if (call.operation == kListLocals) {
            reply(engine_->locals());
        } else if (call.operation == kExplain) {
            std::vector<Diagnostic> reasons;
            putFaultOf(reply, [&] { reasons = engine_->why(request.take<std::string>()); });
            reply(reasons);
        }
    }

private:
    /// Before each call of the host, it leaves in the reply what retick needs if that call never
    /// returns: its place, and the outputs of all earlier ticks.
    class Relay final : public Host {
    public:
        explicit Relay(Server& server) : server_(server) {}

        void call(const CallSite& site, std::uint64_t* words, std::string* texts) override {
            if (server_.sent_ != server_.rows_.next) {
                server_.sendOutputs();
            }
            std::memcpy(server_.call_.out, &site.span, sizeof(Span));
            server_.host_->call(site, words, texts);
            std::memset(server_.call_.out, 0, sizeof(Span));
        }

    private:
        Server& server_;
    };

    void receiveInputs(Unpacker& request, std::size_t count) {
        if (request.take<bool>()) {
            engine_->takeNotes();
        }
        for (Column& input : ports_.ownInputs) {
            input.recycle(0, 0, count);
            std::memcpy(input.kinds(), request.takeBytes(count), count);
            if (input.type().base != Base::Pure) {
                const std::size_t size = count * sizeof(std::uint64_t);
                std::memcpy(input.words(), request.takeBytes(size), size);
            }
            for (Row row = 0; input.type().base == Base::String && row < count; ++row) {
                if (hasBytes(input.kind(row))) {
                    input.setString(row, request.take<std::string_view>());
                }
            }
        }
        for (Column* output : ports_.outputColumns) {
            output->recycle(0, 0, count);
        }
    }

    void runTicks(std::size_t count) {
        rows_ = {0, 0};
        sent_ = 0;
        while (rows_.end < count && reply_->size() < kFullReply) {
            rows_.end = std::min(count, rows_.end + Ports::kLongestBatch);
            try {
                engine_->advance(rows_);
            } catch (const Error&) {
                sendOutputs();
                throw;
            }
            sendOutputs();
        }
    }

    void sendOutputs() {
        try {
            while (sent_ < rows_.next) {
                sendOutputs(sent_);
                *call_.done = ++sent_;
            }
        } catch (const Error& error) {
            // Half a tick in the reply leaves no place for a fault.
            retick_fail("%s", error.diagnostic().message.c_str());
        }
    }

    void sendOutputs(Row row) {
        Ports& ports = engine_->ports();
        forEachBit({ports.outputs(row), ports.outputWords()}, [&](std::uint32_t number) {
            const Column& column = *ports_.outputColumns[number];
            if (const Kind kind = ports.outputKind(number); hasBytes(kind)) {
                (*reply_)(number, kind, column.bytes(row));
            } else {
                (*reply_)(number, kind, column.word(row));
            }
        });
        (*reply_)(kEndOfTick);
    }

    std::unique_ptr<Host> host_;
    /// Its pointers are the same in each call.
    RetickCall call_;
    PortList ports_;
    std::optional<Engine> engine_;

    Packer* reply_ = nullptr;
    Rows rows_{};
    Row sent_ = 0;
};

}  // namespace

void serveEngine(const RetickCall& call, OpenHost openHost) {
    // Never destroyed, as host code may call `exit` from within the engine.
    static Server* server = nullptr;
    Unpacker request({call.in, kWorkerAreaSize});
    Packer reply({call.out, kWorkerAreaSize});
    reply(Span());
    if (call.operation == kStartEngine) {
        putFaultOf(reply, [&] { server = new Server(request, openHost, call); });
    } else if (server != nullptr) {
        server->serve(call, request, reply);
    }
}

}  // namespace retick::reaction
