#include "schedules/training/live_training.h"

#include <unistd.h>

#include "components/links/live.h"
#include "components/links/record.h"
#include "traces/format.h"
#include "traces/tick_columns.h"

namespace retick {
namespace {

/// Stands behind the recorder, and so sees just the ticks that are kept.
class TickCounter : public Component {
public:
    explicit TickCounter(Tick& ticks) : ticks_(ticks) {}

    Role role() const override { return Role::Sink; }
    void connect(Wiring&) override {}
    void step(Row) override { ++ticks_; }

private:
    Tick& ticks_;
};

/// A live run cannot be repeated, so what would spoil the commit must be found before it.
void requireRoom(const Training& training) {
    if (training.traceFile == "-") {
        throw Error("standard output carries the answers, so the trace needs a file");
    }
    requireChangeable(training.traceFile, training.edit.overwrite);
    std::size_t traces = 0;
    if (std::error_code fault;
        std::filesystem::file_size(training.traceFile, fault) > 0 && !fault) {
        TickColumns columns;
        for (const auto reader = openTrace(training.traceFile, columns); reader->nextTrace();
             ++traces) {
            while (training.edit.replace != traces && columns.read(*reader)) {
            }
        }
    }
    if (training.edit.replace >= traces) {
        throw noSuchTrace(training.traceFile, *training.edit.replace, traces);
    }
}

}  // namespace

Trained trainLive(LoadedModel& model, const Training& training) {
    const Abort& abort = *model.context().abort;
    const Renaming& rename = model.schedule().mainReplay().rename;
    CaseResult result = model.entry().result(training.implementation);
    Trained trained;
    try {
        requireRoom(training);
        // The edit writes from the chain's columns, so it is destroyed first.
        std::optional<Scheduler> scheduler;
        std::optional<TraceEdit> edit;
        TraceSource requests = liveRequests(STDIN_FILENO, abort);
        requests.rename = rename;
        const auto replay = std::make_shared<Replay>(std::vector{requests}, model.schedule().rules,
                                                     Replay::Reads::InputsOnly);
        const auto recorder = std::make_shared<Record>(
            [&](const Layout& layout) -> TraceWriter& {
                return edit.emplace(training.traceFile, layout, training.edit).writer();
            },
            model.schedule().rules, rename);
        Tick ticks = 0;
        // A tick is kept before it is answered, so the program never sees one that is lost.
        scheduler.emplace(
            model.chain({.source = replay,
                         .sinks = {recorder, std::make_shared<TickCounter>(ticks),
                                   std::make_shared<LiveAnswers>(STDOUT_FILENO, abort, rename)},
                         .implementation = training.implementation}),
            SchedulerOptions{.ticksAfter = 0, .abort = &abort});
        replay->nextTrace();
        scheduler->reset();
        while (scheduler->advance(1) > 0) {
        }
        Outcome outcome = scheduler->resume();
        if (outcome.divergence ||
            (outcome.error && !(abort.requested() && outcome.error->message == "interrupted"))) {
            result.setOutcome(std::move(outcome));
        } else if (ticks == 0) {
            throw Error("no tick came on standard input",
                        R"(a tick is a line such as {"ON":true})");
        }
        if (ticks > 0) {
            trained = {.first = edit->commit(), .traces = 1, .ticks = ticks};
        }
    } catch (...) {
        result.setError(currentDiagnostic());
    }
    if (result.isBad()) {
        trained.fault = std::move(result);
    }
    return trained;
}

}  // namespace retick
