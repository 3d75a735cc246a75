// Checks traces from a C++ program, as `retick check` does from a shell.
#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "components/reactor.h"
#include "core/abort.h"
#include "schedules/results/results.h"

namespace retick {

/// A link of a chain that is written in C++.
struct ReactorLink {
    /// For messages.
    std::string name;
    /// Called once for each trace, on the thread that runs it.
    std::function<std::unique_ptr<Reactor>()> make;
};

/// The name of a type as it is written in source.
std::string typeName(const std::type_info& type);

/// The link that runs each trace on a new `Concrete(arguments...)`.
template <typename Concrete, typename... Arguments>
ReactorLink linkOf(Arguments... arguments) {
    return {typeName(typeid(Concrete)), [=] { return std::make_unique<Concrete>(arguments...); }};
}

struct Options {
    /// They get the events of the run, and must outlive it.
    std::vector<Reporter*> reporters{};
    /// A request on it ends the run. The cases that have not run are skipped, and it is no pass.
    const Abort* abort = &Abort::never();
    /// Threads; 0 for one on each core.
    std::size_t jobs = 1;
    bool failFast = false;

    /// For `checkTrace`: the keys of the validate link, such as R"({"ignore": ["stamp"]})".
    std::string validate{};
    /// For `checkTrace`: signals that must hold in every tick, such as an observer's.
    std::vector<std::string> always{};

    /// For `check`: the schedule file that takes the place of every retick.json.
    std::string schedule{};
    /// For `check`: more simulators for that file, by what `use` calls them.
    std::map<std::string, ReactorLink> links{};
};

/// What a run found. Nothing that is wrong with a file or a reactor is thrown; it is in here.
struct Result {
    Summary summary{};
    std::vector<CaseResult> cases{};

    /// Whether `retick check` would have exited with 0.
    explicit operator bool() const { return summary.exitCode() == 0; }
    /// What `retick check` would have printed.
    std::string text() const;
};

/// Writes `text()`, so that a test framework shows it with a failed assertion.
std::ostream& operator<<(std::ostream& stream, const Result& result);

/// Checks the models under some paths.
[[nodiscard]] Result check(const std::vector<std::string>& paths, const Options& options = {});

/// Checks each trace of a file against a chain. A link reads what earlier ones wrote in this tick,
/// and what later ones wrote in the last.
[[nodiscard]] Result checkTrace(const std::string& traceFile, const std::vector<ReactorLink>& chain,
                                const Options& options = {});

/// The same for classes that need no arguments.
template <typename First, typename... Others>
[[nodiscard]] Result checkTrace(const std::string& traceFile, const Options& options = {}) {
    return checkTrace(traceFile, {linkOf<First>(), linkOf<Others>()...}, options);
}

/// Runs a chain on the inputs of `inputFile`, and appends what it does to `traceFile`. Tells the
/// number of ticks. Throws Error, and then leaves the file as it was.
Tick recordTrace(const std::string& inputFile, const std::string& traceFile,
                 const std::vector<ReactorLink>& chain);

}  // namespace retick
