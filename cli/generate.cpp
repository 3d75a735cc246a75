// retick generate
#include "schedules/quality/generate.h"

#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/quality/options.h"
#include "cli/quality/texts.h"
#include "schedules/quality/findings.h"
#include "schedules/training/training.h"

namespace retick {
namespace {

using namespace quality;

/// Someone has to review them.
constexpr Tick kUsualMostTicks = 900;

/// What the new traces leave undone, and why.
std::string remainderText(const Generated& made, const Palette& palette) {
    std::string text;
    bool isAnyOpen = false;
    bool isAnyProved = false;
    bool isAnyLeftOut = false;
    for (const Goal& goal : made.goals) {
        if (goal.level != Fate::Survived) {
            continue;
        }
        const bool isProved = goal.isBeyondReach && !goal.isLeftOut;
        (goal.isLeftOut ? isAnyLeftOut : isProved ? isAnyProved : isAnyOpen) = true;
        const char* openness = goal.isLeftOut                        ? "needs more ticks"
                               : goal.kind == Goal::Kind::KillMutant ? "survived"
                                                                     : "not found";
        if (goal.kind == Goal::Kind::KillMutant) {
            text += mutantText(made.mutation.mutants[goal.mutant],
                               isProved ? "equivalent" : openness, palette);
        } else {
            text += fmt::format("{}: {}\n", palette.notable(isProved ? "impossible" : openness),
                                printable(goal.text));
        }
    }
    if (isAnyProved) {
        text +=
            fmt::format("All {} were searched, with all inputs{}.\n", counted(made.states, "state"),
                        made.isRestricted ? " that the ranges and relations allow" : "");
    }
    if (isAnyOpen && !made.whyNotExhausted.empty()) {
        text += fmt::format("What is left may or may not be possible: {}.\n",
                            printable(made.whyNotExhausted));
    }
    if (isAnyLeftOut) {
        text +=
            "Some traces were found, and left out to keep the new ones short; --max-ticks allows "
            "more.\n";
    }
    return text + stopText(made.stop);
}

class GenerateCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after(effort_.after(budget_.after({
            {"MODEL", "", "The model that gets new traces", &path_, true},
            {"--max-ticks", "N",
             fmt::format("The most ticks of all new traces together (default {})", kUsualMostTicks),
             &mostTicks_},
            {"--json", "FILE", "Write every mutant as JSON; - is standard output", &json_},
            overwriteOption(edit_.overwrite),
        })));
    }

    int run() override {
        if (mostTicks_ == 0U) {
            throw Error("--max-ticks takes a number from 1 on");
        }
        const RunOptions run = model_.get();
        const Effort effort = effort_.get();
        const SearchOptions search = budget_.get();
        ReportFiles files({json_});
        Suite suite{.entries = {findModel(path_, run)}};
        ModelEntry& entry = suite.entries[0];
        const std::string file = recordingFile(entry, run);
        requireChangeable(file, edit_.overwrite);
        // The file that is to get the traces need not be there yet.
        std::erase_if(entry.traceFiles,
                      [&](const TraceFile& each) { return each.path == file && each.bytes == 0; });
        std::FILE* console = file == "-" ? stderr : files.console();
        if (!entry.traceFiles.empty()) {
            const Baseline baseline = checkFirst(suite, run, effort);
            effort_.clearProgress();
            printBadCases(baseline, console);
            if (!baseline.badCases.empty()) {
                throw Error("the model must pass its traces before its behaviour is recorded",
                            "fix the model, or take its outputs with 'retick accept'");
            }
        }
        LoadedModel model(entry, run);
        const Subject subject = Subject::instrument(model, entry.implementations(run)[0]);
        Generated made = generate(subject, search, mostTicks_.value_or(kUsualMostTicks), effort);
        effort_.clearProgress();
        const bool isInterrupted = made.stop == Budget::Stop::Interrupted;
        if (isInterrupted) {
            made.mutation.error = "interrupted";
            rearm();
        }
        const Palette palette = paletteFor(console);
        const std::string saved = save(subject, made, file, search.seed);
        files.write(json_, [&] { return mutationJson(made.mutation); });
        print(faultText(made, palette) + remainderText(made, palette) + saved, console);
        if (!made.mutation.mutants.empty()) {
            print(mutationSummary(made.mutation, palette), console);
        }
        return isInterrupted || (made.fault && made.traces.empty() && entry.traceFiles.empty()) ? 2
                                                                                                : 0;
    }

private:
    static std::string faultText(const Generated& made, const Palette& palette) {
        if (!made.fault) {
            return {};
        }
        return fmt::format(
            "{} the unchanged model fails on some inputs, which the new traces avoid\n{}  inputs: "
            "{}\n\n",
            palette.notable("warning:"), failureText(made.fault->result, palette),
            printable(made.fault->inputs));
    }

    std::string save(const Subject& subject, const Generated& made, const std::string& file,
                     std::uint64_t seed) const {
        if (made.traces.empty()) {
            return fmt::format("{}: nothing new\n", printable(file));
        }
        std::vector<CommentedTrace> traces;
        Tick ticks = 0;
        for (const NewTrace& trace : made.traces) {
            std::string purpose = purposeOf(trace, made.goals);
            purpose.pop_back();
            traces.push_back({&trace.ticks, fmt::format("generated with --seed {}; the outputs are "
                                                        "the model's own and need review\n{}",
                                                        seed, purpose)});
            ticks += trace.ticks.size();
        }
        const std::size_t first = saveTraces(subject, traces, file, edit_);
        return fmt::format(
            "{}: added {} with {}\nTheir outputs are the model's present behaviour, right or "
            "wrong: review them.\n",
            printable(file),
            traces.size() == 1 ? fmt::format("trace {}", first)
                               : fmt::format("traces {} to {}", first, first + traces.size() - 1),
            counted(ticks, "tick"));
    }

    std::string path_;
    std::optional<std::uint64_t> mostTicks_;
    std::string json_;
    EditOptions edit_;
    BudgetOptions budget_;
    EffortOptions effort_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kGenerateCommand{"generate",
                                          "Record short new traces for what the present ones miss",
                                          "retick generate lamp.strl\n"
                                          "retick generate lamp.strl --seed 2 --budget 100000000",
                                          makeCommand<GenerateCommand>};

}  // namespace retick
