// The reactive input format of Lustre and Lutin programs, on pipes.
//
// The child first declares `#inputs` and `#outputs`, each on one line or between `#@` and `@#`. A
// request is a value for each input, and the answer one for each output, over any number of lines.
// Where a line has `#outs`, its values stand behind that. Any other `#` starts a comment.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "components/exec/protocol.h"
#include "traces/rif/rif_syntax.h"

namespace retick {
namespace {

constexpr std::string_view kAwaited = "declared its #inputs and #outputs";

/// The list that `line` starts behind its keyword.
std::vector<Port> readDeclarations(Child& child, std::string_view line, bool isBlock) {
    std::vector<Port> ports;
    while (true) {
        while (std::optional<Port> port = takeRifDeclaration(line)) {
            port->type.isVariable = true;
            ports.push_back(std::move(*port));
        }
        line = trimBlanks(line);
        if (isBlock ? line == "@#" || line == "#@" : line.empty()) {
            return ports;
        }
        if (!line.empty()) {
            throw child.fault("wrote a declaration that cannot be read", line, 0,
                              R"(one is "NAME":TYPE)");
        }
        line = child.readLine(kAwaited);
    }
}

ChildInterface readInterface(Child& child) {
    std::optional<std::vector<Port>> inputs;
    std::optional<std::vector<Port>> outputs;
    while (!inputs || !outputs) {
        const std::string_view line = child.readLine(kAwaited);
        std::string_view rest = trimBlanks(line);
        const bool isBlock = rest.starts_with("#@") || rest.starts_with("@#");
        if (isBlock || rest.starts_with('#')) {
            rest.remove_prefix(isBlock ? 2 : 1);
            const std::string_view keyword = takeRifWord(rest);
            if (keyword == "inputs" || keyword == "outputs") {
                auto& ports = keyword == "inputs" ? inputs : outputs;
                ports = readDeclarations(child, rest, isBlock);
                continue;
            }
        }
        child.log(line);
    }
    if (outputs->empty()) {
        throw child.fault("declares no outputs, so its ticks cannot be told apart");
    }
    return {std::move(*inputs), std::move(*outputs)};
}

/// The part of a line that holds outputs.
std::string_view valuesOf(std::string_view line) {
    std::string_view rest = line;
    const char* first = line.data();
    for (std::string_view word = takeRifWord(rest); !word.empty(); word = takeRifWord(rest)) {
        if (word == "#outs") {
            first = rest.data();
        } else if (word == "#step") {
            takeRifWord(rest);
            first = rest.data();
        } else if (word.starts_with('#')) {
            return {first, word.data()};
        }
    }
    return {first, line.data() + line.size()};
}

class RifProtocol : public Protocol {
public:
    RifProtocol(Child& child, ChildPorts& ports) : child_(child), ports_(ports) {
        const ChildInterface interface = readInterface(child);
        const std::vector<Input>& inputs = ports.inputs();
        if (!std::equal(
                inputs.begin(), inputs.end(), interface.inputs.begin(), interface.inputs.end(),
                [](const Input& input, const Port& port) { return input.name == port.name; })) {
            throw child.fault("declares other inputs than when it was first started");
        }
        for (const Port& port : interface.outputs) {
            outputs_.emplace_back(port.name, &ports.output(port.name));
        }
    }

    void writeRequest(Row row, ByteSink& sink) override {
        text_.clear();
        for (const Input& input : ports_.inputs()) {
            text_ += text_.empty() ? "" : " ";
            const Value value = input.column->value(row);
            if (!appendRifValue(text_, value, false)) {
                throw Error(
                    fmt::format("the rif protocol cannot carry {}", describe(input.name, value)));
            }
        }
        sink.write(text_ += '\n');
    }

    void readAnswer(Row row) override {
        for (std::size_t next = 0; next < outputs_.size();) {
            const std::string_view line = child_.readLine();
            std::string_view rest =
                line.find('#') == std::string_view::npos ? line : valuesOf(line);
            for (std::string_view word = takeRifWord(rest); !word.empty();
                 word = takeRifWord(rest)) {
                if (next == outputs_.size()) {
                    throw child_.fault(fmt::format("wrote more values than its {} outputs", next),
                                       line, 0);
                }
                const auto& [name, column] = outputs_[next++];
                if (!parseRifValue(word, column->type().base, *column, row) ||
                    !column->present(row)) {
                    throw child_.fault(fmt::format("wrote no value that fits '{}'", name), line,
                                       word.data() - line.data());
                }
            }
        }
    }

    /// A program with no inputs does not wait to be asked.
    bool isAnswer(std::string_view line) const override {
        return !ports_.inputs().empty() && !trimBlanks(valuesOf(line)).empty();
    }

private:
    Child& child_;
    ChildPorts& ports_;
    std::vector<std::pair<std::string, Column*>> outputs_;
    std::string text_;
};

std::unique_ptr<Protocol> open(Child& child, ChildPorts& ports) {
    return std::make_unique<RifProtocol>(child, ports);
}

}  // namespace

const ProtocolKind kRifProtocol{"rif", open, readInterface, false};

}  // namespace retick
