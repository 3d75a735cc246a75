// retick compare
#include "schedules/quality/compare.h"

#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/quality/options.h"
#include "schedules/quality/findings.h"
#include "traces/format.h"

namespace retick {
namespace {

using namespace quality;

std::string findingText(const Finding& finding, const Subject& first, const Subject& second,
                        const Palette& palette) {
    const Clash& clash = finding.clash;
    std::string text;
    if (clash.kind == Clash::Kind::Differs) {
        text = fmt::format("{}  {} and {}, at tick {}\n", palette.bad("DIFFERENT"),
                           printable(first.name()), printable(second.name()), clash.tick);
        for (const Difference& signal : clash.outcome.divergence.value().signals) {
            text +=
                printable(fmt::format("{} gives {}, {} gives {}{}", first.name(),
                                      describe(signal.name, signal.expected), second.name(),
                                      describe(signal.name, signal.observed),
                                      signal.detail.empty() ? "" : " (" + signal.detail + ")")) +
                "\n";
        }
        text += clash.outcome.waveform.ticks > 0
                    ? waveformText(clash.outcome.waveform, clash.tick, palette)
                    : "";
    } else {
        text =
            fmt::format("{}  only {} errs, at tick {}\n{}", palette.bad("ERROR"),
                        printable((clash.kind == Clash::Kind::FirstErrs ? first : second).name()),
                        clash.tick, clash.outcome.error.value().render());
    }
    return text +
           fmt::format("  inputs: {}\n\nFound in {}. {}\n", printable(finding.inputs),
                       finding.origin.empty() ? "generated inputs" : printable(finding.origin),
                       finding.isMinimal
                           ? "No tick and no input can be dropped."
                           : "Shrinking was cut short, so there may be shorter inputs.");
}

std::string agreementText(const Compared& compared, const Palette& palette) {
    std::string text;
    if (compared.sharedErrors > 0) {
        text = fmt::format(
            "Both ended in an error in the same tick {}, and were not compared behind it.\n{}",
            counted(compared.sharedErrors, "time"),
            compared.sharedError ? compared.sharedError->render("note") : "");
    }
    for (const std::string& line : compared.leftOut) {
        text += fmt::format("Left out: {}.\n", printable(line));
    }
    if (compared.isEquivalent && !compared.leftOut.empty()) {
        return text + fmt::format("no difference on the inputs that both take: {} searched\n",
                                  counted(compared.states, "state"));
    }
    if (compared.isEquivalent) {
        return text +
               fmt::format("{}: {} searched, with all inputs{}\n", palette.good("equivalent"),
                           counted(compared.states, "state"),
                           compared.isRestricted ? " that the ranges and relations allow" : "");
    }
    const std::string steps =
        compared.steps > 0 ? fmt::format(", and {} from {}", counted(compared.steps, "single tick"),
                                         counted(compared.states, "state"))
                           : "";
    return text +
           fmt::format(
               "no difference found in {} of {} and {}{}\nThat is no proof{}.\n{}",
               counted(compared.ticks, "tick"), counted(compared.recordedTraces, "recorded trace"),
               counted(compared.generatedTraces, "generated trace"), steps,
               compared.whyNotExhausted.empty() ? "" : ": " + printable(compared.whyNotExhausted),
               stopText(compared.stop));
}

class CompareCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after(effort_.after(budget_.after({
            {"MODEL", "", "The model whose outputs are taken as right", &path_, true},
            {"--against", "OTHER", "Another model, or another of MODEL's implementations", &other_,
             true},
            {"--against-schedule", "FILE", "The schedule for OTHER alone", &otherSchedule_},
            {"--save", "FILE", "Append a difference to this trace file, with MODEL's outputs",
             &file_},
            overwriteOption(edit_.overwrite),
        })));
    }

    int run() override {
        const RunOptions run = model_.get();
        const Effort effort = effort_.get();
        const SearchOptions search = budget_.get();
        if (!file_.empty()) {
            formatOf(file_);
            requireChangeable(file_, edit_.overwrite);
        }
        const RunOptions own = optionsFor(path_, run);
        const ModelEntry entry = findModel(path_, own);
        LoadedModel model(entry, own);
        Subject first{&model, entry.implementations(own)[0]};
        const std::vector<Implementation>& implementations = entry.schedule->implementations;
        const auto named =
            std::find_if(implementations.begin(), implementations.end(),
                         [&](const Implementation& each) { return each.name == other_; });
        if (named != implementations.end()) {
            const Subject second{&model, static_cast<std::size_t>(named - implementations.begin())};
            if (first.implementation == second.implementation) {
                if (!run.implementation.empty() || implementations.size() == 1) {
                    throw Error(fmt::format("'{}' would be compared with itself", other_));
                }
                first.implementation = 1;
            }
            return report(first, second, search, effort);
        }
        RunOptions others = optionsFor(other_, run);
        others.traceFile.clear();
        others.implementation.clear();
        if (!otherSchedule_.empty()) {
            others = {.schedule = otherSchedule_, .timeout = run.timeout, .abort = run.abort};
        }
        const ModelEntry otherEntry = findModel(other_, others);
        LoadedModel other(otherEntry, others);
        return report(first, {&other, 0}, search, effort);
    }

private:
    /// `--exec` and `--ext` are for the one of the two that retick could not run without them.
    RunOptions optionsFor(const std::string& path, RunOptions run) const {
        const auto isMeant = [&](const std::string& each) {
            return run.extension.empty()
                       ? simulatorFor(std::filesystem::path(each).filename().string()) == nullptr
                       : each.ends_with(run.extension);
        };
        if (!isMeant(path) && (isMeant(path_) || isMeant(other_))) {
            run.extension.clear();
            run.command.clear();
        }
        return run;
    }

    int report(const Subject& first, const Subject& second, const SearchOptions& search,
               const Effort& effort) {
        const Compared compared = compare(first, second, search, effort);
        effort_.clearProgress();
        std::FILE* console = file_ == "-" ? stderr : stdout;
        const Palette palette = paletteFor(console);
        if (!compared.finding) {
            if (compared.valuesCompared == 0 && !interruption().requested()) {
                print(compared.sharedError ? compared.sharedError->render() : "", stderr);
                throw Error("nothing was compared: no tick had an output to compare");
            }
            print(agreementText(compared, palette), console);
            return interruption().requested() ? 2 : 0;
        }
        const Finding& finding = *compared.finding;
        print(findingText(finding, first, second, palette), console);
        if (!file_.empty() && finding.clash.kind == Clash::Kind::FirstErrs) {
            print(fmt::format("Nothing was saved, since {} gives no outputs for the last tick.\n",
                              printable(first.name())),
                  console);
        } else if (!file_.empty()) {
            rearm();
            const std::string comment =
                printable(fmt::format("{} differs in the last tick; the outputs are those of {}",
                                      second.name(), first.name()));
            const std::size_t number = saveTraces(first, {{&finding.ticks, comment}}, file_, edit_);
            print(fmt::format("{}: added trace {} with {}\n", printable(file_), number,
                              counted(finding.ticks.size(), "tick")),
                  console);
        }
        return finding.clash.kind == Clash::Kind::Differs ? 1 : 2;
    }

    std::string path_;
    std::string other_;
    std::string otherSchedule_;
    std::string file_;
    EditOptions edit_;
    BudgetOptions budget_;
    EffortOptions effort_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kCompareCommand{
    "compare", "Run two models back to back, and shrink a difference",
    "retick compare lamp.strl --against lamp_new.strl --save lamp.eso\n"
    "retick compare lamp.strl --against lamp.py --exec 'python3 {model}'\n"
    "retick compare lamp.s --implementation interpreted --against compiled",
    makeCommand<CompareCommand>};

}  // namespace retick
