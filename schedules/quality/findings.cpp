#include "schedules/quality/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "components/links/record.h"

namespace retick::quality {

void requireInputs(const Interface& interface) {
    if (interface.isOpen && interface.inputs.empty()) {
        throw Error(
            "the simulator declares no inputs to draw from, and no trace shows any",
            R"(list them in the schedule: "signals": {"ON": {"dir": "in", "type": "pure"}})");
    }
}

std::string inputsText(const Stimulus& stimulus, const InputSpace& inputs) {
    std::vector<std::string> ticks;
    for (const Letter& letter : stimulus) {
        std::vector<std::string> names;
        for (const Given& given : letter) {
            names.push_back(describe(inputs.ports()[given.input].name, given.value));
        }
        ticks.push_back(fmt::format("{};", fmt::join(names, " ")));
    }
    return fmt::format("{}", fmt::join(ticks, " "));
}

std::size_t saveTraces(const Subject& subject, const std::vector<CommentedTrace>& traces,
                       const std::string& file, const EditOptions& options) {
    const Schedule& schedule = subject.model->schedule();
    // The edit writes from the chain's columns, so it goes first.
    std::optional<Rig> rig;
    std::optional<TraceEdit> edit;
    const auto record = std::make_shared<Record>(
        [&](const Layout& layout) -> TraceWriter& {
            return edit.emplace(file, layout, options).writer();
        },
        schedule.rules, schedule.mainReplay().rename);
    rig.emplace(subject, Rig::Setup{.withAssertions = false, .sink = record});
    for (const CommentedTrace& trace : traces) {
        record->setComment(trace.comment);
        if (const Outcome outcome = rig->run(*trace.ticks); isFault(outcome)) {
            subject.model->context().abort->check();
            throw Error({.message = fmt::format("nothing was saved, since a new trace does not "
                                                "pass when it runs again: at tick {}, {}",
                                                faultTick(outcome), faultText(outcome)),
                         .file = subject.model->entry().path,
                         .help = "the model must give the same outputs for the same inputs"});
        }
    }
    return edit.value().commit();
}

}  // namespace retick::quality
