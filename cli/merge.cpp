// retick merge
#include "schedules/check/merge.h"

#include "cli/quality/mutation_report.h"
#include "cli/reports/reports.h"

namespace retick {
namespace {

class MergeCommand : public CliCommand {
public:
    std::vector<Option> options() override {
        return reports_.after({{"RESULT", "", "The JSON result of each shard", &files_, true}});
    }

    int run() override {
        if (quality::isMutationResult(files_[0])) {
            return quality::mergeMutationFiles(files_, reports_.after({}));
        }
        std::vector<StoredResult> results;
        results.reserve(files_.size());
        for (const std::string& file : files_) {
            results.push_back(readResult(file));
        }
        return mergeResults(results, reports_.open()).exitCode();
    }

private:
    std::vector<std::string> files_;
    Reports reports_;
};

}  // namespace

extern const CommandKind kMergeCommand{"merge", "Join the JSON results of shards into one report",
                                       "retick merge shard-*.json --junit report.xml",
                                       makeCommand<MergeCommand>};

}  // namespace retick
