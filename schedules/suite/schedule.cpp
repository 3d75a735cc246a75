#include "schedules/suite/schedule.h"

#include <fmt/format.h>

#include <algorithm>

#include "schedules/suite/chain_reader.h"
#include "schedules/suite/fixtures.h"
#include "traces/files.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

std::chrono::duration<double> secondsOf(const Settings& setting,
                                        std::chrono::duration<double> fallback) {
    if (setting.number(1) <= 0) {
        setting.fail("a time-out must be more than 0 seconds");
    }
    return std::chrono::duration<double>(setting.number(fallback.count()));
}

Expectation expectationOf(const Settings& entry, const Schedule& schedule) {
    entry.allowOnly({"match", "verdict", "trace", "tick", "signal", "message", "implementation"});
    if (entry["match"].texts().empty()) {
        entry["match"].fail(
            "an 'expect' entry needs 'match', a glob of the models that it is about");
    }
    entry["verdict"].text();
    const std::string verdict = entry["verdict"].choice({"fail", "error", "skip"});
    Expectation expectation{entry, PathFilter(entry["match"].texts()),
                            verdict == "fail"    ? Verdict::Fail
                            : verdict == "error" ? Verdict::Error
                                                 : Verdict::Skip};
    if (entry["trace"]) {
        expectation.trace = entry["trace"].count();
    }
    if (entry["tick"]) {
        expectation.tick = entry["tick"].count();
    }
    expectation.signal = entry["signal"].text("");
    expectation.message = entry["message"].text("");
    if (entry["implementation"]) {
        std::vector<std::string> names;
        names.reserve(schedule.implementations.size());
        for (const Implementation& implementation : schedule.implementations) {
            names.push_back(implementation.name);
        }
        expectation.implementation = entry["implementation"].choice(names);
    }
    if (expectation.verdict == Verdict::Skip) {
        entry.allowOnly({"match", "verdict", "message", "implementation"});
    }
    return expectation;
}

/// Without `models`, the extensions of the simulator under test say which files are models.
PathFilter modelsOf(const Schedule& schedule) {
    const Settings setting = schedule.settings["models"];
    std::vector<std::string> globs = setting.texts();
    if (setting && globs.empty()) {
        setting.fail("'models' is empty, so it leaves nothing to check");
    }
    if (!setting) {
        for (const Implementation& implementation : schedule.implementations) {
            for (const std::string& extension :
                 implementation.links[implementation.subject].kind->extensions) {
                globs.push_back("*" + extension);
            }
        }
    }
    return PathFilter(globs);
}

}  // namespace

std::shared_ptr<Schedule> Schedule::load(const fs::path& path) {
    return parse(readSource(path), fs::absolute(path).lexically_normal().parent_path());
}

std::shared_ptr<Schedule> Schedule::parse(SourceText source, const fs::path& folder,
                                          const std::vector<const SimulatorKind*>& kinds) {
    auto schedule = std::make_shared<Schedule>();
    schedule->file = source.file;
    schedule->folder = folder;
    const Settings root = schedule->settings = Settings::parse(std::move(source));
    if (root["version"].count(1) != 1) {
        root["version"].fail("this retick reads schedules of version 1",
                             "a newer release may read it");
    }
    root.allowOnly({"$schema", "version", "models", "exclude", "traces", "chain", "implementations",
                    "expect", "signals", "defaults", "x", "timeout", "build", "setup", "teardown"});
    readChain(*schedule, kinds);
    Fixtures::check(root);
    schedule->models = modelsOf(*schedule);
    schedule->exclude = PathFilter(root["exclude"].texts());
    schedule->traces = root["traces"].texts();
    schedule->rules->readDefaults(root["defaults"]);
    schedule->rules->readUnknowns(root["x"]);
    schedule->signals = std::make_shared<DeclaredSignals>(DeclaredSignals::parse(root["signals"]));
    if (root["timeout"].isNumber()) {
        root["timeout"].fail("a time-out says what it is for",
                             R"(as in "timeout": {"tick": 30} or {"build": 900})");
    }
    root["timeout"].allowOnly({"tick", "build"});
    schedule->timeouts = {secondsOf(root["timeout"]["tick"], Timeouts().tick),
                          secondsOf(root["timeout"]["build"], Timeouts().build)};
    for (const Settings& entry : root["expect"].items()) {
        schedule->expectations.push_back(expectationOf(entry, *schedule));
    }
    return schedule;
}

std::shared_ptr<Schedule> Schedule::around(const SimulatorKind& kind, const std::string& keys) {
    return parse(
        {{},
         fmt::format(
             R"({{"chain": [{{"use": "replay"}}, {{"use": "{}"{}}}, {{"use": "validate"}}]}})",
             kind.name, keys)},
        fs::current_path(), {&kind});
}

std::string Schedule::describeChain(const Implementation& implementation) const {
    std::string text = "replay";
    for (const SimulatorLink& link : implementation.links) {
        text += " -> " + link.kind->name;
    }
    return text + (assertions.empty() ? "" : " -> assert") + (validates ? " -> validate" : "");
}

const ReplayLink& Schedule::mainReplay() const {
    const auto rank = [](const ReplayLink& link) {
        return link.file.empty() ? 2 : link.options.side != Side::Input && !link.isOptional ? 1 : 0;
    };
    return *std::max_element(
        replays.rbegin(), replays.rend(),
        [&](const ReplayLink& a, const ReplayLink& b) { return rank(a) < rank(b); });
}

}  // namespace retick
