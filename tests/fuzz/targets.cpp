// libFuzzer's entry. RETICK_FUZZ names the parser, which may throw an Error and nothing else.
#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "components/esterel/library.h"
#include "components/esterel/lowering.h"
#include "components/fmu/interface.h"
#include "components/reaction/model.h"
#include "components/s/parser.h"
#include "schedules/debug/condition.h"
#include "schedules/debug/typed_inputs.h"
#include "schedules/kieler/java_stream.h"
#include "schedules/kieler/properties.h"
#include "schedules/suite/schedule.h"
#include "tests/fuzz/traces.h"
#include "traces/format.h"

namespace retick::test {
namespace {

using Target = std::function<void(const std::string&)>;

/// So that no file around it is read.
constexpr const char* kFolder = "/nonexistent/";

SourceText sourceOf(const std::string& text) {
    return {std::string(kFolder) + "input", text};
}

void fuzzEsterel(const std::string& text) {
    esterel::Library library(sourceOf(text));
    const esterel::Module& main = library.check(library.root());
    reaction::makeModel(esterel::lower(main, library.files()).program);
}

void fuzzDebugger(const std::string& text) {
    Frame frame;
    Signal& input = frame.signal("N");
    input.inputPort = {"N", Type::integer(8, true, false)};
    input.input = &frame.addColumn(input.inputPort.type);
    frame.signal("X").observed = &frame.addColumn({});
    if (text.starts_with("set")) {
        parseInputs(text.substr(3), frame);
    } else {
        parseCondition(text, frame)(1);
    }
}

std::map<std::string, Target> allTargets() {
    std::map<std::string, Target> targets = {
        {"s", [](const std::string& text) { reaction::makeModel(s::parse(sourceOf(text))); }},
        {"strl", fuzzEsterel},
        {"json", [](const std::string& text) { Schedule::parse(sourceOf(text), kFolder); }},
        {"xml",
         [](const std::string& text) {
             fmu::Interface(fmu::Description::parse(sourceOf(text)), {}).plan.encode();
         }},
        {"execution", [](const std::string& text) { JavaStream("input", text).root(); }},
        {"properties", parseProperties},
        {"debugger", fuzzDebugger}};
    for (const Format* format : allFormats()) {
        const std::string extension(format->extension);
        targets[extension.substr(1)] = std::bind_front(fuzzTrace, "input" + extension);
    }
    return targets;
}

/// Without a name it lists the targets.
Target chosenTarget() {
    const std::map<std::string, Target> targets = allTargets();
    const char* name = std::getenv("RETICK_FUZZ");
    if (name != nullptr && targets.contains(name)) {
        return targets.at(name);
    }
    for (const auto& target : targets) {
        fmt::print("{}\n", target.first);
    }
    std::exit(name == nullptr ? 0 : 2);
}

Target chosen;

}  // namespace
}  // namespace retick::test

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    retick::test::chosen = retick::test::chosenTarget();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    try {
        retick::test::chosen({bytes, size});
    } catch (const retick::Error& error) {
        error.diagnostic().render();
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
