// A schedule file, read and checked.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "components/links/assertion.h"
#include "components/links/rules.h"
#include "components/settings.h"
#include "components/simulator.h"
#include "schedules/results/results.h"
#include "schedules/suite/path_filter.h"
#include "traces/reader.h"

namespace retick {

inline constexpr std::string_view kScheduleName = "retick.json";

using Renaming = std::map<std::string, std::string>;

struct ReplayLink {
    /// With placeholders. Empty for the trace files that the model owns.
    std::string file{};
    /// Whether a model may lack that file.
    bool isOptional = false;
    ReadOptions options{};
    Renaming rename{};
};

struct SimulatorLink {
    const SimulatorKind* kind = nullptr;
    Settings settings{};
    Renaming rename{};
};

/// The simulators of a chain, in order. A schedule without `implementations` has one, with no name.
struct Implementation {
    std::string name{};
    std::vector<SimulatorLink> links{};
    /// The link that runs the model under test, and not its environment.
    std::size_t subject = 0;
};

/// An entry of `expect`.
struct Expectation {
    Settings setting;
    PathFilter match;
    Verdict verdict = Verdict::Fail;
    std::optional<std::size_t> trace{};
    std::optional<Tick> tick{};
    std::string signal{};
    std::string message{};
    std::string implementation{};
};

struct Schedule {
    /// As messages name it. Empty if the model's extension or the command line stands in for it.
    std::string file{};
    /// Absolute. Its paths and globs start here, and its commands run here.
    std::filesystem::path folder{};
    Settings settings{};

    /// Empty if any file that owns a trace is a model.
    PathFilter models{};
    PathFilter exclude{};
    /// Patterns that take the place of pairing by name.
    std::vector<std::string> traces{};

    std::vector<ReplayLink> replays{};
    std::vector<Implementation> implementations{};
    std::vector<AssertedSignal> assertions{};
    bool validates = false;
    std::shared_ptr<Rules> rules = std::make_shared<Rules>();

    std::vector<Expectation> expectations{};
    std::shared_ptr<const DeclaredSignals> signals = std::make_shared<DeclaredSignals>();
    Timeouts timeouts{};

    /// Throws Error.
    static std::shared_ptr<Schedule> load(const std::filesystem::path& path);
    /// The same from text. `kinds` are simulators of the caller's, which must outlive it.
    static std::shared_ptr<Schedule> parse(SourceText source, const std::filesystem::path& folder,
                                           const std::vector<const SimulatorKind*>& kinds = {});
    /// Replay, this simulator and validate, in the working directory. `keys` are more of the link's
    /// members as JSON text, each behind a comma.
    static std::shared_ptr<Schedule> around(const SimulatorKind& kind,
                                            const std::string& keys = {});

    /// The links' names, such as "replay -> s -> validate".
    std::string describeChain(const Implementation& implementation) const;
    /// Whether a model's trace files are those that bear its name.
    bool pairsByName() const { return traces.empty() && mainReplay().file.empty(); }
    /// The replay link of the file that holds the expectations.
    const ReplayLink& mainReplay() const;
};

}  // namespace retick
