// The default protocol: a line in and a line out for each tick, as traces/json_tick.h spells them.
#include "components/exec/protocol.h"
#include "traces/json_tick.h"

namespace retick {
namespace {

class JsonProtocol : public Protocol {
public:
    JsonProtocol(Child& child, ChildPorts& ports)
        : child_(child),
          ports_(ports),
          reader_([&ports](std::string_view name, Side, Place) { return &ports.output(name); }) {}

    void writeRequest(Row row, ByteSink& sink) override {
        const std::vector<Input>& inputs = ports_.inputs();
        while (writer_.size() < inputs.size()) {
            writer_.add(inputs[writer_.size()].name, *inputs[writer_.size()].column);
        }
        writer_.write(sink, row);
        sink.put('\n');
    }

    void readAnswer(Row row) override {
        const std::string_view line = child_.readLine();
        try {
            reader_.readObject(line, row);
        } catch (const Error& error) {
            throw child_.garbage(error, line);
        }
    }

    bool isAnswer(std::string_view line) const override { return !trimBlanks(line).empty(); }

private:
    Child& child_;
    ChildPorts& ports_;
    JsonTickReader reader_;
    JsonTickWriter writer_;
};

std::unique_ptr<Protocol> open(Child& child, ChildPorts& ports) {
    return std::make_unique<JsonProtocol>(child, ports);
}

}  // namespace

const ProtocolKind kJsonProtocol{"json", open};

}  // namespace retick
