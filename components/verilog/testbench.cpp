// A record holds each value just as Verilator does, so ports are copied byte for byte.
#include "components/verilog/testbench.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "components/native/c_text.h"
#include "components/native/record_layout.h"

namespace retick::verilog {
namespace {

constexpr std::string_view kPrelude =
#include "components/verilog/embedded/testbench_prelude.h.inc"
    ;

// Verilator sees no edge in the values that it starts with, where a four-state simulator sees one
// from x. So what is sensitive to an edge starts inverted, and an asynchronous reset acts at once.
constexpr std::string_view kHandler = R"(
namespace retick_testbench {{

{declarations}bool hasStarted;

void start() {{
    hasStarted = true;
{invert}    top->eval();
{invert}}}

void reset(const RetickCall& call) {{
    context = new VerilatedContext;
    context->threads(1);
    const char* arguments[] = {{"retick"}};
    context->commandArgs(1, arguments);
    top = new Vtop(context);
{setup}    for (unsigned long long cycle = 0; cycle < {resetTicks}ULL && finishFile == nullptr; ++cycle) {{
        {activate}
        {idle}
        if (!hasStarted) start();
        settle();
        {edge}
    }}
    if (finishFile != nullptr) {{
        retick_fail("the design called $finish at %s:%d, during its reset", finishFile, finishLine);
    }}
}}

{inputs}{outputs}
inline void tick(const unsigned char* in, unsigned char* out) {{
    apply(in, out);
    {idle}
    if (!hasStarted) start();
    settle();
{before}    {edge}
{after}}}

}}  // namespace retick_testbench

void retick_handle(const RetickCall* pointer) {{
    using namespace retick_testbench;
    const RetickCall call = *pointer;
    if (call.operation == RETICK_RESET) {{
        reset(call);
    }} else if (call.operation == RETICK_FINISH) {{
        top->final();
    }}
    for (size_t row = 0; call.operation == RETICK_TICKS && row < call.count{room}; ++row) {{
        if (finishFile != nullptr) {{
            retick_blame_last_tick();
            retick_fail("the design called $finish at %s:%d, before the end of the trace",
                        finishFile, finishLine);
        }}
        tick(call.in + row * {inputSize}, call.out + row * {outputSize});
        *call.done = row + 1;
    }}
}}
)";

/// A port or an inner signal, and how C++ names its address.
struct Wire {
    Port port;
    std::string object;
    bool isInner = false;
};

/// The members of Vtop, each with the line that declares it.
std::map<std::string, std::string> membersOf(const std::string& header) {
    std::map<std::string, std::string> members;
    std::istringstream lines(header);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t mark = line.find('&'); mark != std::string::npos) {
            const std::size_t begin = line.find_first_not_of(' ', mark + 1);
            const std::size_t end = line.find_first_of(",);", mark);
            if (begin < end) {
                members.emplace(line.substr(begin, end - begin), line);
            }
        }
    }
    return members;
}

Wire wireOf(const Node& port, const Design& design,
            const std::map<std::string, std::string>& members) {
    // A name that C++ reserves gets a prefix.
    auto member = members.find("__SYM__" + port["origName"]);
    member = member == members.end() ? members.find(port["origName"]) : member;
    const Type type = design.typeOf(port);
    if (member == members.end() || member->second.find("__struct__") != std::string::npos) {
        throw Error(fmt::format("the port '{}' has a type that a trace cannot hold", port["name"]),
                    "wrap the design in a module whose ports are packed");
    }
    return {{port["name"], type}, "top->" + member->first};
}

std::vector<Port> portsOf(const std::vector<Wire>& wires) {
    std::vector<Port> ports(wires.size());
    std::transform(wires.begin(), wires.end(), ports.begin(),
                   [](const Wire& wire) { return wire.port; });
    return ports;
}

bool isOneBit(const Type& type) {
    return type.base == Base::Integer && type.width == 1 && type.shape.empty();
}

std::vector<Wire>::iterator controlInput(std::vector<Wire>& inputs, const std::string& name,
                                         const Settings& setting, std::string_view role,
                                         std::string_view otherwise) {
    std::vector<std::string> names;
    for (auto wire = inputs.begin(); wire != inputs.end(); ++wire) {
        if (isOneBit(wire->port.type) && wire->port.name == name) {
            return wire;
        }
        if (isOneBit(wire->port.type)) {
            names.push_back(wire->port.name);
        }
    }
    const std::string near = suggest(name, names);
    names.resize(std::min<std::size_t>(names.size(), 8));
    setting.fail(fmt::format("the design has no one-bit input '{}' for its {}", name, role),
                 fmt::format("{}{}{}",
                             near.empty() && !names.empty()
                                 ? fmt::format("it has {}", fmt::join(names, ", "))
                                 : near,
                             names.empty() || otherwise.empty() ? ""
                             : near.empty()                     ? "; "
                                                                : " If so, ",
                             otherwise));
}

std::string copyIn(const Wire& wire, const Slot& slot) {
    const Type& type = slot.port.type;
    if (type.base == Base::String) {
        return fmt::format("takeStrings(&{}, retick_in + {}, {});", wire.object, slot.offset,
                           slot.elements);
    }
    std::string code = fmt::format(
        "static_assert(sizeof {0} == {2}, \"size\"); std::memcpy(&{0}, retick_in + {1}, {2});",
        wire.object, slot.offset, slot.elements * slot.elementSize);
    const unsigned wordBits = slot.elementSize > 8 ? 32 : slot.elementSize * 8;
    if (type.base == Base::Integer && type.isSigned && type.width % wordBits != 0) {
        code += fmt::format(" clearHighBits<uint{}_t>({}, {}, {}ULL);", wordBits, wire.object,
                            slot.elementSize * 8 / wordBits, (1ULL << type.width % wordBits) - 1);
    }
    return code;
}

std::string copyOut(const Wire& wire, const Slot& slot) {
    const std::string address = (wire.isInner ? "" : "&") + wire.object;
    if (slot.port.type.base == Base::String) {
        return fmt::format("giveStrings(retick_out + {}, {}, {});", slot.offset, address,
                           slot.elements);
    }
    const std::size_t size = slot.elements * slot.elementSize;
    return fmt::format(
        "{}std::memcpy(retick_out + {}, {}, {});",
        wire.isInner ? ""
                     : fmt::format("static_assert(sizeof {} == {}, \"size\"); ", wire.object, size),
        slot.offset, address, size);
}

class Writer {
public:
    Writer(const Design& design, const std::string& header, const VerilogSettings& settings)
        : design_(design), settings_(settings) {
        const std::map<std::string, std::string> members = membersOf(header);
        for (const Node* port : design.ports()) {
            const Wire wire = wireOf(*port, design, members);
            if ((*port)["dir"] != "input" && (*port)["dir"] != "output") {
                // Verilator drops what comes from outside, so the design would read 0.
                throw Error(fmt::format("the port '{}' is {}, which a trace cannot drive",
                                        wire.port.name, (*port)["dir"]),
                            "wrap the design in a module that has an input, an enable and an "
                            "output for it");
            }
            ((*port)["dir"] == "input" ? inputs_ : outputs_).push_back(wire);
        }
        takeClock();
        takeReset();
        for (const std::string& path : settings.inner) {
            addInner(path);
        }
    }

    Testbench write() const {
        const RecordLayout inputs(portsOf(inputs_));
        const RecordLayout outputs(portsOf(outputs_));
        const std::set<std::string> edgeSources = design_.edgeSources();
        std::vector<std::string> apply;
        std::string invert;
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            const Wire& wire = inputs_[index];
            const Slot& slot = inputs.slots[index];
            apply.push_back(wire.port.type.isVariable
                                ? fmt::format("    {}", copyIn(wire, slot))
                                : fmt::format("    {} = retick_in[{}] ? retick_in[{}] & 1 : {:d};",
                                              wire.object, slot.presence, slot.offset,
                                              !settings_.reset.isActiveHigh));
            if (isOneBit(wire.port.type) && edgeSources.contains(wire.port.name)) {
                invert += fmt::format("    {} ^= 1;\n", wire.object);
            }
        }
        std::vector<std::string> sample;
        bool hasTexts = false;
        for (std::size_t index = 0; index < outputs_.size(); ++index) {
            sample.push_back("    " + copyOut(outputs_[index], outputs.slots[index]));
            hasTexts = hasTexts || outputs_[index].port.type.base == Base::String;
        }
        const bool isAfter = settings_.timing.samplesAfter;
        const std::string handler = fmt::format(
            kHandler, fmt::arg("declarations", declarations_), fmt::arg("invert", invert),
            fmt::arg("setup", setup_), fmt::arg("activate", activate_), fmt::arg("idle", idle_),
            fmt::arg("resetTicks", activate_.empty() ? 0 : settings_.reset.ticks),
            fmt::arg("edge", edge_), fmt::arg("inputs", recordFunction("apply", apply)),
            fmt::arg("outputs", recordFunction("sample", sample)),
            fmt::arg("before", isAfter ? "" : "    sample(in, out);\n"),
            fmt::arg("after", isAfter ? "    sample(in, out);\n" : ""),
            fmt::arg("room", hasTexts ? " && !retick_reply_is_full()" : ""),
            fmt::arg("inputSize", inputs.size), fmt::arg("outputSize", outputs.size));
        return {portsOf(inputs_), portsOf(outputs_), std::string(kPrelude) + handler};
    }

private:
    void takeClock() {
        const Timing& timing = settings_.timing;
        if (timing.clock.empty()) {
            return;
        }
        const auto clock = controlInput(
            inputs_, timing.clock, settings_.link["clock"], "clock",
            R"(name it under "clock" in the verilog link of the schedule ('retick init' writes )"
            R"(one), or say "clock": null if there is none)");
        idle_ = fmt::format("{} = {:d};", clock->object, timing.onFallingEdge);
        edge_ = fmt::format("{} = {:d}; settle();", clock->object, !timing.onFallingEdge);
        inputs_.erase(clock);
    }

    /// It is inactive in each tick in which the trace does not drive it.
    void takeReset() {
        const ResetSequence& reset = settings_.reset;
        if (reset.port.empty()) {
            return;
        }
        const auto wire =
            controlInput(inputs_, reset.port, settings_.link["reset"]["port"], "reset", "");
        const Value inactive = Value::integer(reset.isActiveHigh ? 0 : 1);
        wire->port.type = Type::integer(1, false, false);
        wire->port.range = Range{inactive, inactive};
        activate_ = fmt::format("{} = {:d};", wire->object, reset.isActiveHigh);
    }

    void addInner(const std::string& path) {
        Wire wire{{path}, fmt::format("inner{}", outputs_.size()), true};
        try {
            wire.port.type = design_.typeOf(design_.variable(path));
        } catch (const Error& error) {
            settings_.link["inner"].fail(error.diagnostic().message, error.diagnostic().help);
        }
        const Slot slot = RecordLayout({wire.port}).slots[0];
        const std::string scoped = fmt::format("TOP.{}.{}", settings_.top, path);
        const std::size_t dot = scoped.rfind('.');
        declarations_ += fmt::format("const void* {};\n", wire.object);
        setup_ += fmt::format("    {} = innerSignal({}, {}, {});\n", wire.object,
                              cString(scoped.substr(0, dot)), cString(scoped.substr(dot + 1)),
                              slot.elements * slot.elementSize);
        outputs_.push_back(std::move(wire));
    }

    const Design& design_;
    const VerilogSettings& settings_;
    std::vector<Wire> inputs_;
    std::vector<Wire> outputs_;
    std::string declarations_;
    std::string setup_;
    std::string activate_;
    std::string idle_;
    std::string edge_;
};

}  // namespace

Testbench writeTestbench(const Design& design, const std::string& header,
                         const VerilogSettings& settings) {
    return Writer(design, header, settings).write();
}

}  // namespace retick::verilog
