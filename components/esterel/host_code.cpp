// Builds a program's host C, and runs it in a worker process.
#include "components/esterel/host_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "components/esterel/host_harness.h"
#include "components/esterel/host_library.h"
#include "components/native/compiler.h"
#include "traces/files.h"

namespace retick::esterel {
namespace {

Build build(const Lowered& lowered, const HostFiles& files, const LinkContext& context) {
    const bool hasHeader = std::filesystem::exists(files.header);
    if (!hasHeader && files.sources.empty()) {
        const auto first = std::find_if(lowered.routines.begin(), lowered.routines.end(),
                                        std::mem_fn(&HostRoutine::needsC));
        Diagnostic diagnostic =
            lowered.program.at(lowered.program.routines[first - lowered.routines.begin()].span,
                               fmt::format("'{}' is host code, but there is no header '{}'",
                                           first->name, displayPath(files.header).string()));
        diagnostic.help =
            R"(define it there, or name other C with the link's "header" or "sources")";
        throw Error(std::move(diagnostic));
    }
    Compiler compiler;
    // Host routines are mostly tiny, so optimising them costs more time than it saves.
    compiler.flags = {"-O0"};
    compiler.flags.insert(compiler.flags.end(), files.flags.begin(), files.flags.end());
    try {
        return buildLibrary(
            hostHarness(lowered.routines, hasHeader ? files.header : "", !files.sources.empty()),
            files.sources, compiler, context);
    } catch (const Error& error) {
        if (error.diagnostic().log.find("undefined reference") == std::string::npos) {
            throw;
        }
        Diagnostic diagnostic = error.diagnostic();
        diagnostic.help =
            R"(define it in the header, or list its C file under the link's "sources")";
        throw Error(std::move(diagnostic));
    }
}

/// Tells whether any routine is left to call.
bool foldConstants(reaction::Program& program, const std::vector<Value>& values) {
    for (reaction::Expression& expression : program.expressions) {
        if (expression.op == reaction::Op::Call && values.at(expression.target).present()) {
            expression.op = reaction::Op::Constant;
            expression.constant = values[std::exchange(expression.target, reaction::kNone)];
        }
    }
    return !std::all_of(values.begin(), values.end(), std::mem_fn(&Value::present));
}

}  // namespace

reaction::EngineStarter buildHost(Lowered& lowered, const HostFiles& files,
                                  const LinkContext& context) {
    if (lowered.routines.empty()) {
        return {};
    }
    const Build built = lowered.callsC() ? build(lowered, files, context) : Build();
    auto host = std::make_shared<const reaction::WorkerHost>(workerHost(
        lowered.callsC() ? built.folder() / kLibraryName : "", lowered.routines, built, context));
    const auto isConstant = [](const HostRoutine& routine) {
        return routine.form == HostRoutine::Form::Constant;
    };
    if (std::any_of(lowered.routines.begin(), lowered.routines.end(), isConstant) &&
        !foldConstants(lowered.program, knownConstants(*host))) {
        lowered.program.routines.clear();
        lowered.routines.clear();
        return {};
    }
    return reaction::inWorker(std::move(host));
}

}  // namespace retick::esterel
