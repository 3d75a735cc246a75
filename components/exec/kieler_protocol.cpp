// The simulation executables of KIELER. The child first sends its state as a line of JSON, and
// then answers each line of inputs with all of its variables. It keeps an input that a request
// leaves out, and passes over names that it does not know, so each request is complete and checked.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "components/exec/kieler_greeting.h"
#include "components/exec/protocol.h"
#include "traces/json_tick.h"

namespace retick {
namespace {

class KielerProtocol : public Protocol {
public:
    KielerProtocol(Child& child, ChildPorts& ports)
        : child_(child),
          ports_(ports),
          greeting_(KielerGreeting::read(child)),
          reader_([this](std::string_view name, Side, Place) {
              const auto found = cells_.find(name);
              return found == cells_.end() ? nullptr : &found->second;
          }) {
        for (const KielerVariable& variable : greeting_.variables) {
            byName_.emplace(variable.port.name, &variable);
        }
    }

    void writeRequest(Row row, ByteSink& sink) override {
        while (requests_.size() < ports_.inputs().size()) {
            addRequest(ports_.inputs()[requests_.size()]);
        }
        text_ = "{";
        for (const Request& request : requests_) {
            appendInput(request, row);
        }
        if (text_.ends_with(',')) {
            text_.pop_back();
        }
        text_ += "}\n";
        sink.write(text_);
    }

    void readAnswer(Row row) override {
        if (!std::exchange(hasAnswers_, true)) {
            addAnswers();
        }
        const std::string_view message = readKielerMessage(child_, "answered");
        for (auto& named : cells_) {
            if (hasBytes(named.second.kind(0))) {
                named.second.recycle(0, 0, 1);
            }
            named.second.setPresent(0, false);
        }
        try {
            reader_.readObject(message, 0);
        } catch (const Error& error) {
            throw child_.garbage(error, message);
        }
        for (const Answer& answer : answers_) {
            storeOutput(answer, message, row);
        }
    }

    bool isAnswer(std::string_view line) const override { return !kielerMessage(line).empty(); }

private:
    struct Request {
        const KielerVariable* variable;
        const Column* column;
        /// `"NAME":` and `"NAME_val":`.
        std::string key;
        std::string valueKey;
    };

    struct Answer {
        const KielerVariable* variable;
        /// Null for a variable.
        const Column* presence;
        /// Null for a pure signal.
        const Column* value;
        Column* output;
    };

    const KielerVariable* find(const std::string& name) const {
        const auto found = byName_.find(name);
        return found == byName_.end() ? nullptr : found->second;
    }

    Error lacks(std::string_view side, const std::string& name) const {
        std::vector<std::string> names;
        names.reserve(greeting_.variables.size());
        for (const KielerVariable& variable : greeting_.variables) {
            names.push_back(variable.port.name);
        }
        return child_.fault(fmt::format("has no {} '{}'", side, name), suggest(name, names));
    }

    /// A name that the child lacks is only a fault in a tick that gives it.
    void addRequest(const Input& input) {
        const KielerVariable* variable = find(input.name);
        requests_.push_back({variable, input.column, jsonString(input.name) + ":",
                             jsonString(input.name + std::string(kKielerValueSuffix)) + ":"});
        if (!greeting_.hasInterface && ports_.hasOpenOutputs()) {
            std::erase_if(answers_,
                          [&](const Answer& answer) { return answer.variable == variable; });
            driven_.insert(variable);
        }
    }

    void appendInput(const Request& request, Row row) {
        const Column& column = *request.column;
        if (request.variable == nullptr) {
            if (column.present(row)) {
                throw lacks("input", ports_.inputs()[&request - requests_.data()].name);
            }
            return;
        }
        const Port& port = request.variable->port;
        Value value = column.value(row);
        if (column.type() != port.type) {
            const std::optional<Value> fitted =
                value.present() ? port.type.fit(value) : port.type.rest();
            if (!fitted) {
                throw child_.fault(fmt::format("cannot take {}: its input is {}",
                                               describe(port.name, value), port.type.describe()));
            }
            value = *fitted;
        }
        text_ += request.key;
        if (!port.type.isVariable) {
            text_ += value.present() ? "true," : "false,";
            if (!value.present() || value.kind() == Kind::Pure) {
                return;
            }
            text_ += request.valueKey;
        }
        // The child would take the line for malformed, and tick with its old inputs.
        if (isReal(value.kind()) && !std::isfinite(value.asReal())) {
            throw Error(
                fmt::format("the kieler protocol cannot carry {}", describe(port.name, value)));
        }
        appendJson(text_, value.kind() == Kind::Pure ? Value::integer(1) : value);
        text_ += ',';
    }

    /// Where one key of the answer is read to. It is boolean so that `false` counts as given.
    const Column* cell(const std::string& name, const Type& type) {
        const bool isBoolean = type.base == Base::Bool && type.shape.empty();
        return &cells_.try_emplace(name, Type::variable(isBoolean ? Base::Bool : Base::Untyped), 1)
                    .first->second;
    }

    void addAnswer(const KielerVariable& variable) {
        const Port& port = variable.port;
        Answer answer{&variable, nullptr, nullptr, &ports_.output(port.name, port.type)};
        if (port.type.isVariable) {
            answer.value = cell(port.name, port.type);
        } else {
            answer.presence = cell(port.name, Type::variable(Base::Bool));
        }
        if (variable.isValuedSignal()) {
            answer.value = cell(port.name + std::string(kKielerValueSuffix), port.type);
        }
        answers_.push_back(answer);
    }

    void addAnswers() {
        if (!ports_.hasOpenOutputs()) {
            for (const Port& port : ports_.declaredOutputs()) {
                const KielerVariable* variable = find(port.name);
                if (variable == nullptr) {
                    throw lacks("output", port.name);
                }
                addAnswer(*variable);
            }
            return;
        }
        for (const KielerVariable& variable : greeting_.variables) {
            if (variable.isOutput && !driven_.contains(&variable)) {
                addAnswer(variable);
            }
        }
    }

    void storeOutput(const Answer& answer, std::string_view message, Row row) {
        const Port& port = answer.variable->port;
        const auto require = [&](bool isThere) {
            if (!isThere) {
                throw child_.fault(fmt::format("left '{}' out of its answer", port.name), message,
                                   0);
            }
        };
        if (answer.presence != nullptr) {
            require(answer.presence->present(0));
            const bool isPresent = answer.presence->value(0).truthy();
            if (!isPresent || answer.value == nullptr) {
                answer.output->setPresent(row, isPresent);
                return;
            }
        }
        if (answer.value->present(0)) {
            answer.output->copy(row, *answer.value, 0);
            return;
        }
        // The child spells NaN, the infinities and a null pointer as `null`.
        const std::string key = port.name.substr(port.name.rfind('.') + 1) +
                                std::string(answer.presence == nullptr ? "" : kKielerValueSuffix);
        require(message.find(jsonString(key)) != std::string_view::npos);
        answer.output->set(row,
                           port.type.base == Base::String ? Value::string({}) : Value::real(NAN));
    }

    Child& child_;
    ChildPorts& ports_;
    KielerGreeting greeting_;
    std::map<std::string_view, const KielerVariable*> byName_;
    std::vector<Request> requests_;
    std::vector<Answer> answers_;
    bool hasAnswers_ = false;
    /// With no interface, whatever the trace drives is taken for an input, and so for no output.
    std::set<const KielerVariable*> driven_;
    std::map<std::string, Column, std::less<>> cells_;
    JsonTickReader reader_;
    std::string text_;
};

std::unique_ptr<Protocol> open(Child& child, ChildPorts& ports) {
    return std::make_unique<KielerProtocol>(child, ports);
}

ChildInterface readInterface(Child& child) {
    const KielerGreeting greeting = KielerGreeting::read(child);
    if (!greeting.hasInterface) {
        return {.hasOpenInputs = true, .hasOpenOutputs = true};
    }
    ChildInterface interface;
    for (const KielerVariable& variable : greeting.variables) {
        if (variable.isInput) {
            interface.inputs.push_back(variable.port);
        }
        if (variable.isOutput) {
            interface.outputs.push_back(variable.port);
        }
    }
    return interface;
}

}  // namespace

const ProtocolKind kKielerProtocol{"kieler", open, readInterface, false};

}  // namespace retick
