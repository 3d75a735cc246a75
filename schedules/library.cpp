#include "schedules/library.h"

#include <fmt/format.h>

#include <boost/core/demangle.hpp>
#include <deque>
#include <ostream>

#include "components/links/record.h"
#include "components/links/replay.h"
#include "components/reactor_component.h"
#include "schedules/check/runner.h"
#include "schedules/results/failure_text.h"
#include "traces/files.h"
#include "traces/json_tick.h"
#include "traces/trace_file.h"

namespace retick {
namespace fs = std::filesystem;
namespace {

class ReactorModel : public Model {
public:
    explicit ReactorModel(ReactorLink link) : link_(std::move(link)) {}

    std::unique_ptr<Component> start() const override { return componentOf(link_.make); }

private:
    ReactorLink link_;
};

/// The caller's links as simulators that a schedule can name.
class OwnKinds {
public:
    void add(std::string name, const ReactorLink& link) {
        pointers_.push_back(&kinds_.emplace_back(SimulatorKind{
            .name = std::move(name), .load = [link](const Settings&, const LinkContext&) {
                return std::make_shared<ReactorModel>(link);
            }}));
    }
    bool has(const std::string& name) const {
        return std::any_of(kinds_.begin(), kinds_.end(),
                           [&](const SimulatorKind& kind) { return kind.name == name; });
    }
    const std::vector<const SimulatorKind*>& all() const { return pointers_; }

private:
    std::deque<SimulatorKind> kinds_;
    std::vector<const SimulatorKind*> pointers_;
};

class Collector : public Reporter {
public:
    void onCase(const CaseResult& result) override { cases.push_back(result); }

    std::vector<CaseResult> cases;
};

/// `find` may set the run's schedule. What it throws becomes the run's one case.
Result runSuite(const Options& options, const std::function<Suite(RunOptions&)>& find) {
    RunOptions run{.abort = options.abort};
    Suite suite;
    try {
        suite = find(run);
    } catch (...) {
        auto problem = std::make_shared<CaseResult>();
        problem->setError(currentDiagnostic());
        suite.entries = {{.problem = std::move(problem)}};
    }
    Collector collector;
    std::vector<Reporter*> reporters = options.reporters;
    reporters.push_back(&collector);
    Summary summary =
        checkSuite(suite, run, {.jobs = options.jobs, .failFast = options.failFast}, reporters);
    return {std::move(summary), std::move(collector.cases)};
}

std::string scheduleText(const std::vector<ReactorLink>& chain, const Options& options,
                         OwnKinds& kinds) {
    std::string text = R"({"chain": [{"use": "replay"})";
    for (const ReactorLink& link : chain) {
        std::string name = link.name;
        while (kinds.has(name)) {
            name += '\'';
        }
        text += fmt::format(R"(, {{"use": {}}})", jsonString(name));
        kinds.add(std::move(name), link);
    }
    for (const std::string& name : options.always) {
        text += fmt::format(R"(, {{"use": "assert", "always": {}}})", jsonString(name));
    }
    const bool hasRules =
        !options.validate.empty() &&
        !Settings::parse({"Options::validate", options.validate}).members().empty();
    const std::string rules =
        hasRules ? ",\n" + options.validate.substr(options.validate.find('{') + 1) : "}";
    return text + R"(, {"use": "validate")" + rules + "\n]}";
}

void refuseOption(bool isGiven, std::string_view option, std::string_view instead) {
    if (isGiven) {
        throw Error(fmt::format("Options::{} would have no effect here", option),
                    std::string(instead));
    }
}

}  // namespace

std::string typeName(const std::type_info& type) {
    constexpr std::string_view kUnnamed = "(anonymous namespace)::";
    const std::string name = boost::core::demangle(type.name());
    return name.starts_with(kUnnamed) ? name.substr(kUnnamed.size()) : name;
}

std::string Result::text() const {
    std::string text;
    for (const CaseResult& result : cases) {
        if (result.isBad()) {
            text += failureText(result) + "\n";
        }
    }
    return text + summaryText(summary);
}

std::ostream& operator<<(std::ostream& stream, const Result& result) {
    return stream << result.text();
}

Result check(const std::vector<std::string>& paths, const Options& options) {
    OwnKinds kinds;
    return runSuite(options, [&](RunOptions& run) {
        refuseOption(!options.validate.empty(), "validate", "put its keys in the schedule");
        refuseOption(!options.always.empty(), "always", "put an assert link in the schedule");
        refuseOption(!options.links.empty() && options.schedule.empty(), "links",
                     "name the schedule that uses them in Options::schedule");
        for (const auto& [name, link] : options.links) {
            kinds.add(name, link);
        }
        if (options.links.empty()) {
            run.schedule = options.schedule;
        } else {
            run.ownSchedule = Schedule::parse(
                readSource(options.schedule),
                fs::absolute(options.schedule).lexically_normal().parent_path(), kinds.all());
        }
        return findSuite(paths, run);
    });
}

Result checkTrace(const std::string& traceFile, const std::vector<ReactorLink>& chain,
                  const Options& options) {
    OwnKinds kinds;
    return runSuite(options, [&](RunOptions& run) {
        refuseOption(!options.schedule.empty() || !options.links.empty(), "schedule",
                     "call retick::check");
        run.ownSchedule = Schedule::parse({{}, scheduleText(chain, options, kinds)},
                                          fs::current_path(), kinds.all());
        return Suite{.entries = {{.path = chain.front().name,
                                  .schedule = run.ownSchedule,
                                  .traceFiles = {{traceFile}}}},
                     .wholeSchedules = {run.ownSchedule}};
    });
}

Tick recordTrace(const std::string& inputFile, const std::string& traceFile,
                 const std::vector<ReactorLink>& chain) {
    const auto replay = std::make_shared<Replay>(std::vector<TraceSource>{{inputFile}}, nullptr,
                                                 Replay::Reads::InputsOnly);
    std::vector<Link> links{{"replay", replay}};
    for (const ReactorLink& link : chain) {
        links.push_back({link.name, componentOf(link.make)});
    }
    std::unique_ptr<TraceEdit> edit;
    links.push_back({"record", std::make_shared<Record>([&](const Layout& layout) -> TraceWriter& {
                         edit = std::make_unique<TraceEdit>(traceFile, layout);
                         return edit->writer();
                     })});
    Scheduler scheduler(links);
    Tick ticks = 0;
    while (replay->nextTrace()) {
        const Outcome outcome = scheduler.run();
        if (outcome.error) {
            throw Error(*outcome.error);
        }
        ticks += outcome.ticks;
    }
    if (!edit) {
        throw Error(Diagnostic{.message = "the file holds no tick to record", .file = inputFile});
    }
    edit->commit();
    return ticks;
}

}  // namespace retick
