#include "components/c/c_simulator.h"

#include <algorithm>

#include "components/c/harness.h"
#include "components/c/mutation.h"
#include "components/native/instrumentation.h"
#include "components/native/port_file.h"

namespace retick {
namespace c {
namespace {

namespace fs = std::filesystem;

Interface interfaceOf(Builder& builder, const CSettings& settings) {
    switch (settings.style) {
        case Style::Kieler:
            return kielerInterface(builder, settings);
        case Style::Esterel:
            return esterelInterface(builder, settings);
        case Style::General:
            break;
    }
    return generalInterface(builder, settings);
}

bool isCompiled(const fs::path& file) {
    return file.extension() == ".o" || file.extension() == ".a" || file.extension() == ".so";
}

Build build(const CSettings& given, const LinkContext& context, bool isInstrumented = false) {
    BuildKey key = given.key(context);
    key.words.emplace_back(isInstrumented ? "instrumented" : "plain");
    return cachedBuild(key, context, [&](Builder& builder) {
        const Interface interface = interfaceOf(builder, given);
        const CSettings settings = isInstrumented ? instrumentSources(builder, given) : given;
        savePorts(builder, portsOf(interface.inputs), portsOf(interface.outputs));
        const fs::path harness = builder.write(
            settings.fileName("harness"), writeHarness(interface, settings.includes(), settings));
        // The user's choice of warnings is for the user's code.
        std::vector<fs::path> objects = {
            settings.compiler.compile(builder, harness, {"-Wno-error"})};
        for (const fs::path& source : settings.separate) {
            objects.push_back(isCompiled(source) ? source
                                                 : settings.compiler.compile(builder, source));
        }
        settings.compiler.link(builder, objects,
                               settings.isCpp || std::any_of(settings.separate.begin(),
                                                             settings.separate.end(), isCpp));
    });
}

std::shared_ptr<Model> load(const Settings& link, const LinkContext& context) {
    const CSettings settings(link, context);
    NativeProgram program = programOf(build(settings, context), context);
    program.buildForGdb = [settings, context] {
        CSettings plain = settings;
        plain.compiler.flags.insert(plain.compiler.flags.end(), {"-O0", "-g"});
        return build(plain, context);
    };
    program.gdbCommands = {"tbreak retick_step", "continue", "step"};
    return std::make_shared<InstrumentableModel>(std::move(program), context, [settings, context] {
        return build(settings, context, true);
    });
}

}  // namespace
}  // namespace c

SimulatorKind cSimulator() {
    return {.name = "c",
            .keys = {"style", "sources", "header", "flags", "compiler", "state", "reset", "step",
                     "inputs", "outputs"},
            .load = c::load,
            .sources = c::namedFiles,
            .cost = kNativeCost};
}

}  // namespace retick
