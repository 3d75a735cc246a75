#include "schedules/kieler/execution.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "components/glob.h"
#include "components/simulator.h"
#include "schedules/kieler/java_stream.h"
#include "traces/files.h"
#include "traces/literal.h"

namespace retick {
namespace {

using Form = JavaItem::Form;
/// Of components, and of the properties of each. References make a list cheap to repeat.
constexpr std::size_t kMaxEntries = 1000;
constexpr std::size_t kMaxShown = 100;

struct KiemComponent {
    std::string name;
    bool isEnabled;
    std::map<std::string_view, std::string_view> properties{};

    std::string_view operator[](std::string_view key) const {
        const auto found = properties.find(key);
        return found == properties.end() ? "" : found->second;
    }
};

struct Meaning {
    std::string_view pattern;
    /// For a simulator the extension of its models, and else what to tell the user.
    std::string_view text;
};

constexpr Meaning kSimulators[] = {{"s.sim.sc", ".s"},
                                   {"s.sim.sj", ".s"},
                                   {"esterel.sim.c", ".strl"},
                                   {"esterel.cec.sim", ".strl"},
                                   {"ESTERELDATACOMPONENTID", ".strl"},
                                   {"sccharts.sim.*", ".sct"},
                                   {"synccharts.sim.*", ".kixs"},
                                   {"sim.sc", ".kixs"},
                                   {"uml2.sim", ".uml"},
                                   {"kaom.sim.ptolemy", ".kaom"}};

constexpr std::string_view kDisplay = "left out: 'retick debug' and 'check --html' show a run";
constexpr std::string_view kBenchmark = "left out: retick compares behaviour, not times or sizes";
constexpr Meaning kOthers[] = {
    {"sim.syncsignalreset*", "not needed: every signal starts a tick absent"},
    {"sim.table*", "left out: 'retick debug' takes inputs by hand and shows the values"},
    {"sim.trace", "became the replay link"},
    {"sim.signals.ui.*", kDisplay},
    {"*kivi*", kDisplay},
    {"kvid.*", kDisplay},
    {"*.viewmanagement", kDisplay},
    {"CircuitVisualization*", kDisplay},
    {"sim.benchmarktest", kBenchmark},
    {"*.BenchmarkCollector", kBenchmark}};

std::string_view lookUp(std::span<const Meaning> meanings, const std::string& name) {
    const auto found = std::find_if(meanings.begin(), meanings.end(), [&](const Meaning& meaning) {
        return matchesName(std::string(meaning.pattern), name);
    });
    return found == meanings.end() ? "" : found->text;
}

/// An identifier is the name, then flags as digits and a hash that may be negative.
std::string nameOf(std::string_view identifier) {
    constexpr std::string_view kPackage = "de.cau.cs.kieler.";
    identifier = identifier.substr(0, identifier.find_last_not_of("-0123456789") + 1);
    return std::string(
        identifier.substr(identifier.starts_with(kPackage) ? kPackage.size() : 0, kMaxShown));
}

std::vector<KiemComponent> componentsOf(const JavaItem& list, const std::string& file) {
    const auto require = [&](bool holds, std::string_view fault) {
        if (!holds) {
            throw Error(
                {.message = fmt::format("this is no KIEM schedule: {}", fault), .file = file});
        }
    };
    require(list.form == Form::Object && list.text.starts_with("java.util.") &&
                list.text.ends_with("List"),
            "it holds no list");
    std::vector<KiemComponent> components;
    for (const JavaItem* wrapper : list.elements) {
        const JavaItem& properties = wrapper->field("properties");
        require(std::max(list.elements.size(), properties.elements.size()) <= kMaxEntries,
                fmt::format("a list is longer than the limit of {}", kMaxEntries));
        require(wrapper->text.ends_with(".DataComponentWrapper") &&
                    wrapper->field("componentId").form == Form::String &&
                    wrapper->field("enabled").form == Form::Primitive,
                "an entry of its list is no component");
        KiemComponent& component = components.emplace_back(KiemComponent{
            nameOf(wrapper->field("componentId").text), wrapper->field("enabled").text[0] != 0});
        for (const JavaItem* property : properties.elements) {
            component.properties[property->field("key").text.substr(0, kMaxShown)] =
                property->field("value").text.substr(0, kMaxShown);
        }
    }
    return components;
}

std::string takeConfiguration(const KiemComponent& component, ImportedExecution& result) {
    const std::optional<Value> timeout = parseNumber(component["TIMEOUT"]);
    if (!timeout || timeout->kind() != Kind::Int || timeout->asInteger() <= 0) {
        return "left out: ticks run at full speed, and 'retick debug' can pace them";
    }
    result.tickTimeout = timeout->asReal() / 1000;
    return fmt::format("became a time-out of {} s for a tick; ticks run at full speed",
                       *result.tickTimeout);
}

std::string takeSimulator(const std::string& extension, ImportedExecution& result) {
    if (!result.extension.empty()) {
        return "left out: the chain has a simulator already";
    }
    result.extension = extension;
    if (const SimulatorKind* kind = simulatorFor("m" + extension)) {
        return fmt::format("became the {} link, which runs *{} without a compiler", kind->name,
                           extension);
    }
    return fmt::format(
        "became an exec link for *{}, which retick cannot run itself: fill in its command",
        extension);
}

std::string takeValidation(const KiemComponent& component, ImportedExecution& result) {
    result.ignoresExtra =
        equalsIgnoringCase(component["Ignore additionally generated signals"], "true");
    return fmt::format(
        "became the validate link{}; it checks every %% variable that a trace states",
        result.ignoresExtra ? R"(, with "ignore_extra")" : "");
}

std::string take(const KiemComponent& component, ImportedExecution& result) {
    if (!component.isEnabled) {
        return component.name.starts_with("sim.kart.")
                   ? "switched off in KIEM, but every chain replays and validates"
                   : "left out: it is switched off";
    }
    if (component.name == ".config") {
        return takeConfiguration(component, result);
    }
    if (component.name == "sim.kart.replay") {
        return equalsIgnoringCase(component["Training mode"], "true")
                   ? "became the replay link; in the place of its training mode, run 'retick "
                     "accept'"
                   : "became the replay link, which replays every trace";
    }
    if (component.name == "sim.kart.validation") {
        return takeValidation(component, result);
    }
    if (const std::string_view extension = lookUp(kSimulators, component.name);
        !extension.empty()) {
        return takeSimulator(std::string(extension), result);
    }
    const std::string_view note = lookUp(kOthers, component.name);
    return std::string(note.empty() ? "left out: retick has nothing like it" : note);
}

}  // namespace

ImportedExecution importExecution(const std::filesystem::path& path) {
    const SourceText source = readSource(path, kMaxJavaStreamSize);
    const JavaStream stream(source.file, source.text);
    ImportedExecution result;
    for (const KiemComponent& component : componentsOf(stream.root(), source.file)) {
        std::string note = take(component, result);
        result.notes.emplace_back(component.name, std::move(note));
    }
    return result;
}

}  // namespace retick
