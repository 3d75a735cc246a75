#include "components/verilog/verilog_simulator.h"

#include "components/native/port_file.h"
#include "components/native/source_list.h"
#include "components/verilog/mutation.h"
#include "components/verilog/testbench.h"
#include "components/verilog/verilator.h"

namespace retick {
namespace verilog {
namespace {

namespace fs = std::filesystem;

enum class Purpose : std::uint8_t { Run, Gdb, Mutation };

/// gdb shows the generated C++, so that is then kept.
Build build(VerilogSettings settings, const LinkContext& context, Purpose purpose) {
    const bool isForGdb = purpose == Purpose::Gdb;
    if (isForGdb) {
        settings.compiler.flags.insert(settings.compiler.flags.end(), {"-O0", "-g"});
    }
    BuildKey key = settings.key(context);
    key.words.push_back(std::to_string(static_cast<int>(purpose)));
    return cachedBuild(key, context, [&](Builder& builder) {
        Verilator verilator(builder, settings, isForGdb ? builder.folder() : builder.scratch());
        const Design design(verilator.describe(), settings.top);
        const Testbench testbench = writeTestbench(design, verilator.translate(), settings);
        if (purpose == Purpose::Mutation) {
            instrumentSources(builder, verilator);
            verilator.translate();
        }
        savePorts(builder, testbench.inputs, testbench.outputs);
        verilator.compile(testbench.code);
    });
}

std::shared_ptr<Model> load(const Settings& link, const LinkContext& context) {
    const VerilogSettings settings(link, context);
    NativeProgram program = programOf(build(settings, context, Purpose::Run), context);
    program.timing = settings.timing;
    program.subject = "the design";
    program.buildForGdb = [settings, context] { return build(settings, context, Purpose::Gdb); };
    program.gdbCommands = {"tbreak Vtop::eval_step", "continue"};
    return std::make_shared<InstrumentableModel>(std::move(program), context, [settings, context] {
        return build(settings, context, Purpose::Mutation);
    });
}

std::vector<fs::path> sources(const Settings& link, const LinkContext& context) {
    return listedFiles(link["sources"], context);
}

}  // namespace
}  // namespace verilog

SimulatorKind verilogSimulator() {
    return {.name = "verilog",
            .keys = {"top", "sources", "includes", "defines", "parameters", "flags", "clock",
                     "edge", "sample", "reset", "inner"},
            .extensions = {".v", ".sv"},
            .load = verilog::load,
            .sources = verilog::sources,
            .cost = kNativeCost,
            .hasSubmodules = true};
}

}  // namespace retick
