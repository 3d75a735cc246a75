// The summary stands first in the file, so the cases wait as text until the run has ended.
#include <deque>

#include "cli/reports/reports.h"
#include "schedules/check/result_json.h"
#include "traces/atomic_file.h"

namespace retick {
namespace {

class JsonReporter : public Reporter {
public:
    JsonReporter(const std::string& file, std::optional<ShardStamp> shard)
        : file_(file), shard_(std::move(shard)) {}

    void onCase(const CaseResult& result) override {
        cases_.push_back((cases_.empty() ? "\n" : ",\n") + caseJson(result));
    }

    void onEnd(const Summary& summary) override {
        file_.sink().write(resultHead(summary, shard_));
        for (const std::string& text : cases_) {
            file_.sink().write(text);
        }
        file_.sink().write(kResultTail);
        file_.commit();
    }

private:
    AtomicFile file_;
    std::optional<ShardStamp> shard_;
    std::deque<std::string> cases_;
};

}  // namespace

std::unique_ptr<Reporter> jsonReporter(const std::string& file, std::optional<ShardStamp> shard) {
    return std::make_unique<JsonReporter>(file, std::move(shard));
}

}  // namespace retick
