#include "components/fmu/fmu_simulator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "components/fmu/archive.h"
#include "components/fmu/importer.h"
#include "components/fmu/interface.h"
#include "components/native/native_model.h"
#include "components/process/temporary_folder.h"

namespace retick {
namespace fmu {
namespace {

#ifdef __aarch64__
constexpr std::string_view kPlatform = "aarch64-linux";
#else
constexpr std::string_view kPlatform = "x86_64-linux";
#endif

/// The workers end before the folder that they run from is removed.
struct UnpackedModel {
    TemporaryFolder folder;
    std::optional<NativeModel> model;
};

std::string findBinary(const Archive& archive, const Description& description) {
    std::string wanted =
        fmt::format("binaries/{}/{}.so", description.version == 2 ? "linux64" : kPlatform,
                    description.identifier);
    std::set<std::string> others;
    for (const std::string& name : archive.names()) {
        if (name == wanted) {
            return wanted;
        }
        const std::filesystem::path path = name;
        if (name.starts_with("binaries/") && path.stem() == description.identifier) {
            others.insert(path.parent_path().filename());
        }
    }
    archive.fail(fmt::format("the FMU has no binary for this platform: '{}' is missing", wanted),
                 others.empty() ? "compile its sources, or export it again for Linux"
                                : fmt::format("it is built for {}; export it again for Linux",
                                              fmt::join(others, ", ")));
}

double stepOf(const Settings& setting, const Description& description, const Archive& archive) {
    if (setting) {
        if (!(setting.number() > 0) || !std::isfinite(setting.number())) {
            setting.fail("the step is a number of seconds above 0");
        }
        return setting.number();
    }
    if (!description.step) {
        archive.fail("the FMU's default experiment gives no step size",
                     R"(give the seconds per tick in the schedule ('retick init' writes one): )"
                     R"({"use": "fmu", "step": 0.1})");
    }
    return *description.step;
}

std::string setupIn(const std::filesystem::path& folder, const std::string& binary, Plan plan) {
    plan.library = folder / binary;
    plan.resources = folder / (plan.version == 2 ? "resources" : "resources/");
    return plan.encode();
}

/// A run unpacks anew, since an FMU may write to its folder. Only gdb needs a copy that lasts.
Build lastingCopy(const LinkContext& context) {
    const std::filesystem::path file = std::filesystem::absolute(context.model);
    return cachedBuild({{"fmu", file}}, context, [&](Builder& builder) {
        builder.dependOn(file);
        Archive(file).unpack(builder.folder() / "fmu", *context.abort);
    });
}

std::shared_ptr<Model> load(const Settings& link, const LinkContext& context) {
    const Archive archive(context.model);
    const Description description = Description::parse(archive.read("modelDescription.xml"));
    const std::string binary = findBinary(archive, description);
    Interface interface(description, link);
    Plan& plan = interface.plan;
    plan.step = stepOf(link["step"], description, archive);

    const auto unpacked = std::make_shared<UnpackedModel>();
    const std::filesystem::path& folder = unpacked->folder.path();
    archive.unpack(folder, *context.abort);
    NativeProgram program{
        .command = builtInWorker(handleCall),
        .inputs = std::move(interface.inputs),
        .outputs = std::move(interface.outputs),
        .timing = {.step = plan.step, .samplesAfter = plan.samplesAfter},
        .setup = setupIn(folder, binary, plan),
        .subject = "the FMU",
        .setupForGdb = [=] { return setupIn(lastingCopy(context).folder() / "fmu", binary, plan); },
        .gdbCommands = {fmt::format("tbreak fmi{}DoStep", plan.version), "continue"}};
    program.command.folder = context.folder;
    return {unpacked, &unpacked->model.emplace(std::move(program), context)};
}

}  // namespace
}  // namespace fmu

SimulatorKind fmuSimulator() {
    return {.name = "fmu",
            .keys = {"step", "sample", "parameters", "tunable", "inner"},
            .extensions = {".fmu"},
            .load = fmu::load,
            .cost = kNativeCost};
}

}  // namespace retick
