// retick mutate
#include <fmt/format.h>

#include "cli/common_options.h"
#include "cli/quality/mutation_report.h"
#include "cli/slurm.h"
#include "schedules/check/selection.h"

namespace retick {
namespace {

using namespace quality;

class MutateCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return model_.after(slurm_.after(effort_.after(budget_.after(report_.after({
            pathsOption(paths_),
            filterOption(filters_),
            {"--min-score", "PERCENT", "Exit 1 if fewer are killed: above 1, up to 100, or 0",
             &minScore_},
            {"--prove", "", "Search the states, and leave out survivors that no inputs can kill",
             &proves_},
            {"--shard", "I/N", "Only part I of N, counted from 0; see 'retick merge'", &shard_},
        })))));
    }

    int run() override {
        // A gate of 0.9% would let everything pass, where 90% was surely meant.
        if (minScore_ && !(*minScore_ == 0 || (*minScore_ > 1 && *minScore_ <= 100))) {
            throw Error("--min-score takes a percentage above 1, up to 100, or 0",
                        "write 90 for nine in ten");
        }
        if (slurm_.isWanted() && !shard_.empty()) {
            throw Error("--on runs every shard, so it does not go with --shard",
                        "--shards N says how many");
        }
        const RunOptions run = model_.get();
        const Effort effort = effort_.get();
        const MutateOptions options{shard_.empty() ? Shard() : Shard::parse(shard_), proves_,
                                    budget_.get()};
        if (minScore_ && options.shard.count > 1 && !report_.writesJson()) {
            throw Error("--min-score is for all shards together, so with --shard it needs --json",
                        "'retick merge' applies it to the JSON files of all shards");
        }
        ReportFiles files = report_.open();
        Suite suite = findSuite(paths_, run, effort.jobs);
        keepMatching(suite, filters_);
        const Mutation mutation = slurm_.isWanted()
                                      ? mutateOnSlurm(suite, run)
                                      : mutateHere(suite, run, options, effort, files.console());
        return report_.tell(mutation, files);
    }

private:
    std::string stampOf(const Suite& suite, const RunOptions& run) const {
        return fingerprint(suite, run) + (proves_ ? "+prove" : "");
    }

    Mutation mutateHere(const Suite& suite, const RunOptions& run, const MutateOptions& options,
                        const Effort& effort, std::FILE* console) {
        const Baseline baseline = checkFirst(suite, run, effort);
        effort_.clearProgress();
        printBadCases(baseline, console);
        Mutation mutation = mutate(baseline, run, options, effort);
        effort_.clearProgress();
        mutation.minScore = minScore_;
        if (options.shard.count == 1) {
            mutation.requireScore();
        }
        if (!shard_.empty()) {
            mutation.shard = {options.shard, stampOf(suite, run)};
        }
        return mutation;
    }

    Mutation mutateOnSlurm(const Suite& suite, const RunOptions& run) {
        // Mutants are dealt out one by one, so even a single model has work for several nodes.
        constexpr std::size_t kPartsOfModel = 8;
        const std::string expected = stampOf(suite, run);
        std::vector<std::pair<std::string, Mutation>> parts;
        slurm_.run(commandLine("mutate", options(), slurm_.after(report_.after({}))),
                   suite.entries.size() * kPartsOfModel, [&](const std::string& file) {
                       Mutation part = readMutation(file);
                       if (part.error == "interrupted") {
                           throw Error(part.error);
                       }
                       if (!part.shard || part.shard->suite != expected) {
                           throw Error(
                               "its node sees other models or traces than there were at the start");
                       }
                       parts.emplace_back(fmt::format("shard {}", part.shard->shard.index),
                                          std::move(part));
                   });
        return mergeMutations(std::move(parts));
    }

    std::vector<std::string> paths_;
    std::vector<std::string> filters_;
    std::optional<double> minScore_;
    bool proves_ = false;
    std::string shard_;
    MutationReport report_;
    BudgetOptions budget_;
    EffortOptions effort_;
    Slurm slurm_;
    ModelOptions model_;
};

}  // namespace

extern const CommandKind kMutateCommand{
    "mutate", "Put small faults into the models, and show those that the traces miss",
    "retick mutate lamp.strl\n"
    "retick mutate models --prove --min-score 90 --json mutants.json",
    makeCommand<MutateCommand>};

}  // namespace retick
