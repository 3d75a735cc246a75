// Every name that the harness adds starts with retick, and it includes no system header, so nothing
// in it can collide with the model.
#include "components/c/harness.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "components/native/c_text.h"
#include "components/native/record_layout.h"

namespace retick::c {
namespace {

using Form = CType::Form;
using Way = Binding::Way;

constexpr std::string_view kPrelude =
#include "components/c/embedded/harness_prelude.h.inc"
    ;

/// Stands for the directive that leads back from the schedule's lines to the harness's own.
constexpr std::string_view kResume = "#line RETICK_RESUME";

constexpr std::string_view kHandler = R"(
static void retick_reset(void) {{{reset};
{resume}
}}

static void retick_step(void) {{{step};
{resume}
}}

{inputs}{outputs}
void retick_handle(const RetickCall* retick_pointer) {{
    const RetickCall retick_call = *retick_pointer;
    unsigned long retick_row = 0;
    if (retick_call.operation == RETICK_RESET) {{
        retick_reset();
    }}
    while (retick_call.operation == RETICK_TICKS && retick_row < retick_call.count{room}) {{
        const unsigned char* retick_in = retick_call.in + retick_row * {inputSize};
        unsigned char* retick_out = retick_call.out + retick_row * {outputSize};
        retick_apply(retick_in, retick_out);
        retick_step();
        retick_sample(retick_in, retick_out);
        *retick_call.done = (unsigned)++retick_row;
    }}
}}
)";

std::string storedType(const Slot& slot) {
    const Type& type = slot.port.type;
    switch (type.base) {
        case Base::Real:
            return "retick_double";
        case Base::Float:
            return "retick_float";
        case Base::String:
            return "RetickText";
        default:
            return fmt::format("retick_{}int{}",
                               type.base == Base::Integer && type.isSigned ? "" : "u",
                               slot.elementSize * 8);
    }
}

/// The type of a function's parameter or result.
std::string spelling(const CType& type) {
    return type.form == Form::Enumeration && type.name == "enum" ? "unsigned" : type.name;
}

/// The slot's element within a record, for the present indices.
std::string cell(const Slot& slot, std::string_view record) {
    std::string index = "0";
    const std::vector<std::uint32_t>& shape = slot.port.type.shape;
    for (std::size_t depth = 0; depth < shape.size(); ++depth) {
        index = fmt::format("({}) * {} + retick_i{}", index, shape[depth], depth);
    }
    return fmt::format("(({}{}*)({} + {}))[{}]", record == "retick_in" ? "const " : "",
                       storedType(slot), record, slot.offset, index);
}

std::string forEachElement(const Slot& slot, std::string statement) {
    const std::vector<std::uint32_t>& shape = slot.port.type.shape;
    for (std::size_t depth = shape.size(); depth-- > 0;) {
        statement = fmt::format(
            "{{ unsigned retick_i{0}; for (retick_i{0} = 0; retick_i{0} < {1}; ++retick_i{0}) {2} "
            "}}",
            depth, shape[depth], statement);
    }
    return statement;
}

std::string assignment(const Binding& binding, const std::string& object, const Slot& slot) {
    const std::string value = cell(slot, "retick_in");
    const std::string name = cString(binding.port.name);
    switch (binding.type.form) {
        case Form::TextPointer:
            return fmt::format("{} = retick_lasting_text({});", object, value);
        case Form::TextArray:
            return fmt::format("__builtin_strcpy({}, retick_fitting_text({}, {}, {}));", object,
                               value, binding.type.size, name);
        case Form::TextObject:
            return fmt::format("{0}.assign(retick_text({1}), {1}.size);", object, value);
        case Form::Enumeration:
            return fmt::format("{0} = RETICK_AS_TYPE_OF({0}, {1});", object, value);
        case Form::Integer:
            // For a bit-field whose width the probe could not see. Otherwise this compiles to
            // nothing.
            return fmt::format(
                "{{ const {0} retick_value = {2}; if (({1} = retick_value) != retick_value) "
                "retick_fail(\"the value of '%s' does not fit its bit-field\", {3}); }}",
                storedType(slot), object, value, name);
        default:
            return fmt::format("{} = {};", object, value);
    }
}

std::string reading(const Binding& binding, const std::string& value, const Slot& slot,
                    std::string_view record) {
    const std::string target = cell(slot, record);
    switch (binding.type.form) {
        case Form::Bool:
            return fmt::format("{} = {} != 0;", target, value);
        case Form::TextPointer:
            return fmt::format("{} = retick_put_string({});", target, value);
        case Form::TextArray:
            return fmt::format("{} = retick_put_array({}, {});", target, value, binding.type.size);
        case Form::TextObject:
            return fmt::format(
                "{{ const std::string& retick_value = {}; "
                "{} = retick_put_bytes(retick_value.data(), retick_value.size()); }}",
                value, target);
        default:
            return fmt::format("{} = ({}){};", target, storedType(slot), value);
    }
}

/// The pieces of a harness, as the ports add to them.
class Writer {
public:
    void addInput(const Binding& binding, const Slot& slot) {
        std::string statement;
        if (binding.way == Way::Sensor) {
            statement = addSensor(binding, slot);
        } else if (binding.way == Way::Object) {
            statement = forEachElement(slot, assignment(binding, binding.access, slot));
        } else if (slot.port.type.base == Base::String) {
            // The generated code copies it into a buffer of that size.
            statement =
                fmt::format("{}((char*)retick_fitting_text({}, STRLEN, {}));", binding.access,
                            cell(slot, "retick_in"), cString(slot.port.name));
        } else {
            statement = fmt::format("{}({});", binding.access,
                                    slot.elementSize == 0 ? "" : cell(slot, "retick_in"));
        }
        if (!slot.port.type.isVariable) {
            const std::string flag = binding.presence.empty() ? "" : binding.presence + " = ";
            statement =
                fmt::format("if (({}retick_in[{}])) {{ {} }}", flag, slot.presence, statement);
        }
        add(inputs, binding, statement);
    }

    void addOutput(const Binding& binding, const Slot& slot) {
        if (binding.way == Way::Function) {
            addOutputFunction(binding, slot);
            return;
        }
        std::string statement =
            forEachElement(slot, reading(binding, binding.access, slot, "retick_out"));
        if (!slot.port.type.isVariable) {
            statement = fmt::format("if ((retick_out[{}] = {} != 0)) {{ {} }}", slot.presence,
                                    binding.presence, statement);
        }
        add(outputs, binding, statement);
    }

    std::string definitions;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;

private:
    static void add(std::vector<std::string>& code, const Binding& binding,
                    const std::string& statement) {
        const std::string mark = binding.origin.lineMark();
        code.push_back(fmt::format("{}    {}\n{}", mark, statement, mark.empty() ? "" : kResume));
    }

    std::string addSensor(const Binding& binding, const Slot& slot) {
        definitions += fmt::format(
            "static {0} retick_value_{1};\nstatic int retick_given_{1};\n{0} {1}(void) {{\n"
            "    if (!retick_given_{1}) retick_fail(\"the sensor '%s' is read before it has a "
            "value\", {2});\n"
            "    return retick_value_{1};\n}}\n",
            spelling(binding.type), binding.access, cString(binding.port.name));
        return fmt::format("retick_given_{} = 1; {}", binding.access,
                           assignment(binding, "retick_value_" + binding.access, slot));
    }

    void addOutputFunction(const Binding& binding, const Slot& slot) {
        const bool isPure = slot.elementSize == 0;
        definitions += fmt::format(
            "void {}({}) {{ if (retick_current) {{ retick_current[{}] = 1; {} }} }}\n",
            binding.access, isPure ? "void" : spelling(binding.type) + " retick_given",
            slot.presence, isPure ? "" : reading(binding, "retick_given", slot, "retick_current"));
        if (!std::exchange(hasOutputFunctions_, true)) {
            inputs.emplace_back("    retick_current = retick_out;");
        }
        inputs.push_back(fmt::format("    retick_out[{}] = 0;", slot.presence));
    }

    bool hasOutputFunctions_ = false;
};

std::string withOwnLines(const std::string& code, const std::string& fileName) {
    std::istringstream lines(code);
    std::string numbered;
    std::size_t next = 2;
    for (std::string line; std::getline(lines, line); ++next) {
        numbered += line == kResume ? fmt::format("#line {} \"{}\"", next, fileName) : line;
        numbered += '\n';
    }
    return numbered;
}

}  // namespace

std::vector<Port> portsOf(const std::vector<Binding>& bindings) {
    std::vector<Port> ports(bindings.size());
    std::transform(bindings.begin(), bindings.end(), ports.begin(),
                   [](const Binding& binding) { return binding.port; });
    return ports;
}

std::string writeHarness(const Interface& interface, const std::string& includes,
                         const CSettings& settings) {
    const RecordLayout inputs(portsOf(interface.inputs));
    const RecordLayout outputs(portsOf(interface.outputs));
    Writer writer;
    for (std::size_t index = 0; index < inputs.slots.size(); ++index) {
        writer.addInput(interface.inputs[index], inputs.slots[index]);
    }
    bool hasTexts = false;
    for (std::size_t index = 0; index < outputs.slots.size(); ++index) {
        writer.addOutput(interface.outputs[index], outputs.slots[index]);
        hasTexts = hasTexts || outputs.slots[index].port.type.base == Base::String;
    }
    const std::string handler =
        fmt::format(kHandler, fmt::arg("reset", interface.reset.placed()),
                    fmt::arg("step", interface.step.placed()), fmt::arg("resume", kResume),
                    fmt::arg("inputs", recordFunction("retick_apply", writer.inputs)),
                    fmt::arg("outputs", recordFunction("retick_sample", writer.outputs)),
                    fmt::arg("room", hasTexts ? " && !retick_reply_is_full()" : ""),
                    fmt::arg("inputSize", inputs.size), fmt::arg("outputSize", outputs.size));
    return withOwnLines(fmt::format("{}{}{};\n{}\n{}{}", includes, kPrelude,
                                    interface.state.placed(), kResume, writer.definitions, handler),
                        settings.fileName("harness"));
}

}  // namespace retick::c
