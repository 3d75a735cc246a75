#include "schedules/debug/typed_inputs.h"

#include <fmt/format.h>

#include "traces/eso.h"
#include "traces/tick_columns.h"

namespace retick {
namespace {

bool isInput(const Signal* signal) {
    return signal != nullptr && signal->input != nullptr && !signal->isWired;
}

TickInputs readTick(const std::string& text, const Frame& frame) {
    std::vector<Port> ports;
    for (const Signal& signal : frame.signals()) {
        if (isInput(&signal)) {
            ports.push_back(signal.inputPort);
        }
    }
    TickColumns columns(ports, {}, {});
    const auto reader =
        readEso(ByteSource::fromText("", text.ends_with(';') ? text : text + "\n;"), columns, {});
    TickInputs inputs;
    const bool hasTick = reader->nextTrace() && columns.read(*reader);
    for (const Field& field : columns.layout().fields) {
        inputs[field.name] = field.column->value(TickColumns::kRow);
    }
    if (!hasTick || reader->statesExpectations() || columns.read(*reader) || reader->nextTrace()) {
        throw Error("only the inputs of one tick can be set", "they read like: A N(3)");
    }
    return inputs;
}

/// Takes each `!NAME` off the front of the text.
std::vector<std::string> takeAbsent(std::string& text) {
    std::vector<std::string> names;
    while (text.starts_with('!')) {
        const std::size_t end = text.find(' ');
        names.push_back(text.substr(1, end - 1));
        text.erase(0, text.find_first_not_of(' ', end));
    }
    return names;
}

Value fitted(const std::string& name, const Value& value, const Frame& frame) {
    const Signal* signal = frame.find(name);
    if (!isInput(signal) && (!frame.hasOpenInputs || (signal != nullptr && signal->isWired))) {
        throw Error(signal != nullptr && signal->observed != nullptr
                        ? fmt::format("'{}' is an output, and cannot be set", name)
                        : fmt::format("the simulator has no input '{}'", name),
                    suggest(name, inputNames(frame)));
    }
    const Port port = isInput(signal) ? signal->inputPort : Port{.takesBareName = true};
    const std::optional<Value> result = port.type.fit(value);
    if (!result) {
        throw Error(fmt::format("{} does not fit: the input is {}", describe(name, value),
                                port.type.describe()));
    }
    if (value.kind() == Kind::Any ||
        (result->kind() == Kind::Pure && port.type.base > Base::Pure && !port.takesBareName)) {
        throw Error(
            fmt::format("the input '{}' needs a value: it is {}", name, port.type.describe()));
    }
    return *result;
}

}  // namespace

TickInputs parseInputs(std::string text, Frame& frame) {
    const std::vector<std::string> absent = takeAbsent(text);
    TickInputs inputs;
    try {
        inputs = readTick(text, frame);
    } catch (const Error& error) {
        throw Error(error.diagnostic().message, error.diagnostic().help);
    }
    for (const std::string& name : absent) {
        inputs[name] = Value();
    }
    for (auto& [name, value] : inputs) {
        value = fitted(name, value, frame);
    }
    for (const auto& [name, value] : inputs) {
        if (Signal& signal = frame.signal(name); signal.input == nullptr) {
            signal.input = &frame.addColumn({});
            signal.inputPort = {.name = name, .takesBareName = true};
        }
    }
    return inputs;
}

std::string inputsText(const TickInputs& inputs, const Frame& frame) {
    std::string text;
    for (const Signal& signal : frame.signals()) {
        if (const auto input = inputs.find(signal.name); input != inputs.end()) {
            text += (text.empty() ? "" : " ") + describe(signal.name, input->second);
        }
    }
    return text.empty() ? "no input" : printable(text);
}

std::vector<std::string> inputNames(const Frame& frame) {
    std::vector<std::string> names;
    for (const Signal& signal : frame.signals()) {
        if (isInput(&signal)) {
            names.push_back(signal.name);
        }
    }
    return names;
}

}  // namespace retick
