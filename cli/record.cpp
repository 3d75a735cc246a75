// retick record
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cli/common_options.h"
#include "cli/stand_in.h"
#include "cli/terminal.h"
#include "schedules/training/live_training.h"

namespace retick {
namespace {

class RecordCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after({
            {"PATH", "", "One model; or models and folders, to run each model on its .esi", &paths_,
             true},
            {"--inputs", "FILE", "Take the inputs of this file; - is standard input, in ESO",
             &training_.inputs},
            {"--trace", "N", "Take only trace N of the inputs", &trace_},
            {"--random", "TICKS", "Draw random inputs for so many ticks", &ticks_},
            {"--seed", "N", "Draw the same inputs as an earlier run with this seed", &seed_},
            {"--live", "", "Answer a running program, in JSON lines on standard input and output",
             &isLive_},
            {"--replace", "N", "Replace trace N instead of appending", &replace_},
            overwriteOption(training_.edit.overwrite),
        });
    }

    int run() override {
        const bool hasInputs = isLive_ || ticks_ || !training_.inputs.empty();
        require(!ticks_ || training_.inputs.empty(),
                "inputs come from --inputs or from --random, not from both");
        require(!isLive_ || (!ticks_ && training_.inputs.empty()),
                "with --live, the inputs come from standard input alone");
        require(ticks_ != 0U, "--random takes a number of ticks from 1 on");
        require(!seed_ || ticks_, "--seed needs --random TICKS");
        require(!trace_ || !training_.inputs.empty(),
                "--trace picks a trace of --inputs FILE; --replace N replaces a recorded one");
        require(
            !replace_ || hasInputs,
            "--replace needs --inputs or --random; 'retick accept' records the same inputs again");
        require(!hasInputs || paths_.size() == 1,
                "--inputs, --random and --live are for one model");
        run_ = model_.get();
        if (hasInputs) {
            recordOne();
        } else {
            recordBatch();
        }
        return status_;
    }

private:
    static void require(bool holds, const char* message) {
        if (!holds) {
            throw Error(message);
        }
    }

    void recordOne() {
        const ModelEntry entry = findModel(paths_[0], run_);
        training_.trace = trace_;
        training_.randomTicks = ticks_.value_or(0);
        training_.seed = seed_ ? *seed_ : std::random_device()();
        training_.edit.replace = replace_;
        if (isLive_) {
            goOnBehindStandIn();
        }
        LoadedModel model(entry, run_);
        record(model, {});
    }

    void recordBatch() {
        Suite suite = findSuite(paths_, run_);
        std::move(suite.untraced.begin(), suite.untraced.end(), std::back_inserter(suite.entries));
        if (std::ranges::all_of(suite.entries, [](const ModelEntry& entry) {
                return entry.stimuli.empty() && (!entry.problem || entry.lacksTrace);
            })) {
            throw Error("there are no inputs to record: no model here has an .esi file",
                        "give one model with --inputs FILE or --random TICKS");
        }
        training_.skipsKnown = true;
        for (const ModelEntry& entry : suite.entries) {
            interruption().check();
            if (entry.problem && (!entry.lacksTrace || entry.stimuli.empty())) {
                report(*entry.problem);
                continue;
            }
            LoadedModel model(entry, run_);
            for (const std::string& stimulus : entry.stimuli) {
                training_.inputs = stimulus;
                record(model, stimulus);
            }
        }
    }

    void record(LoadedModel& model, const std::string& stimulus) {
        training_.traceFile = recordingFile(model.entry(), run_, stimulus);
        training_.implementation = model.entry().implementations(run_)[0];
        const Trained done = isLive_ ? trainLive(model, training_) : train(model, training_);
        const std::string file = printable(training_.traceFile);
        const std::string seed = ticks_ ? fmt::format(" (--seed {})", training_.seed) : "";
        if (done.fault) {
            report(*done.fault);
        }
        if (done.fault && done.traces == 0) {
            print(fmt::format("nothing was recorded in {}{}\n", file, seed), stderr);
            return;
        }
        const std::string known =
            done.known > 0 ? fmt::format("; {} already recorded", counted(done.known, "trace"))
                           : "";
        const std::string traces = done.traces == 1 ? fmt::format("trace {}", done.first)
                                                    : fmt::format("traces {} to {}", done.first,
                                                                  done.first + done.traces - 1);
        print(done.traces == 0
                  ? fmt::format("{}: nothing new{}\n", file, known)
                  : fmt::format("{}: {} {} with {}{}{}\n", file, replace_ ? "replaced" : "recorded",
                                traces, counted(done.ticks, "tick"), seed, known),
              isLive_ || training_.traceFile == "-" ? stderr : stdout);
        if (done.isUniform) {
            print("warning: no output changes in this recording, so it checks little\n", stderr);
        }
    }

    void report(const CaseResult& result) {
        print(failureText(result, paletteFor(stderr)), stderr);
        status_ = std::max(status_, result.verdict == Verdict::Fail ? 1 : 2);
    }

    std::vector<std::string> paths_;
    std::optional<std::uint64_t> trace_;
    std::optional<std::uint64_t> ticks_;
    std::optional<std::uint64_t> seed_;
    std::optional<std::uint64_t> replace_;
    bool isLive_ = false;
    ModelOptions model_;
    Training training_;
    RunOptions run_;
    int status_ = 0;
};

}  // namespace

extern const CommandKind kRecordCommand{"record",
                                        "Run a model on inputs, and keep its outputs as a trace",
                                        "retick record lamp.s --random 100\n"
                                        "echo 'ON; ; OFF;' | retick record lamp.s --inputs -\n"
                                        "retick record models/",
                                        makeCommand<RecordCommand>};

}  // namespace retick
