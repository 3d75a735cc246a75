#include "schedules/check/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "schedules/results/ending.h"

namespace retick {
namespace {

/// A setting is unused only if no shard has met its signal.
std::vector<UnusedSettings> unusedInAll(const std::vector<StoredResult>& results) {
    std::vector<UnusedSettings> unused = results[0].summary.unused;
    for (const StoredResult& result : results) {
        for (UnusedSettings& settings : unused) {
            const auto own = std::find_if(
                result.summary.unused.begin(), result.summary.unused.end(),
                [&](const UnusedSettings& other) { return other.schedule == settings.schedule; });
            std::erase_if(settings.errors, [&](const Diagnostic& error) {
                return own == result.summary.unused.end() ||
                       std::none_of(
                           own->errors.begin(), own->errors.end(),
                           [&](const Diagnostic& other) { return other.place == error.place; });
            });
        }
    }
    return unused;
}

}  // namespace

void requireAllShards(const std::vector<ShardFile>& files) {
    constexpr std::size_t kMostNamed = 20;
    if (files.size() == 1 && !files[0].stamp) {
        return;
    }
    const ShardFile& first = files.at(0);
    std::vector<const ShardFile*> byIndex(first.stamp ? first.stamp->shard.count : 0);
    for (const ShardFile& one : files) {
        if (!one.stamp) {
            throw Error({.message = "this is the result of a whole run, not of a shard",
                         .file = one.file,
                         .help = "run each part with --shard I/N"});
        }
        const auto [index, count] = one.stamp->shard;
        if (count != byIndex.size()) {
            throw Error({.message = fmt::format("this is one of {} shards, but {} is one of {}",
                                                count, first.file, byIndex.size()),
                         .file = one.file});
        }
        if (one.stamp->suite != first.stamp->suite) {
            throw Error(
                {.message = fmt::format("this shard is of another suite than {}", first.file),
                 .file = one.file,
                 .help = "all shards need the same models, traces, schedules, paths and options"});
        }
        if (byIndex[index] != nullptr) {
            throw Error({.message = fmt::format("shard {}/{} is repeated: {} holds it too", index,
                                                count, byIndex[index]->file),
                         .file = one.file});
        }
        byIndex[index] = &one;
    }
    std::vector<std::size_t> missing;
    for (std::size_t index = 0; index < byIndex.size() && missing.size() < kMostNamed; ++index) {
        if (byIndex[index] == nullptr) {
            missing.push_back(index);
        }
    }
    if (!missing.empty()) {
        throw Error(fmt::format("{} of {} shards missing: {}{}", byIndex.size() - files.size(),
                                byIndex.size(), fmt::join(missing, ", "),
                                byIndex.size() - files.size() > missing.size() ? " and more" : ""));
    }
}

Summary mergeResults(const std::vector<StoredResult>& results,
                     const std::vector<Reporter*>& reporters, double seconds) {
    std::vector<ShardFile> files;
    std::vector<const CaseResult*> cases;
    Summary summary{.seconds = seconds};
    for (const StoredResult& result : results) {
        files.push_back({result.file, result.shard});
        for (const CaseResult& one : result.cases) {
            cases.push_back(&one);
        }
        summary.untraced = result.summary.untraced;
        summary.unowned = result.summary.unowned;
        if (!result.summary.error.empty()) {
            summary.error = fmt::format("{}: {}", result.file, result.summary.error);
        }
    }
    requireAllShards(files);
    if (results.size() > 1) {
        std::stable_sort(cases.begin(), cases.end(), [](const CaseResult* a, const CaseResult* b) {
            return a->name() < b->name();
        });
    }
    const std::vector<CaseResult> settings = unusedSettingErrors(unusedInAll(results));
    for (const CaseResult& one : settings) {
        cases.push_back(&one);
    }
    for (const CaseResult* one : cases) {
        summary.add(*one);
        for (Reporter* reporter : reporters) {
            reporter->onCase(*one);
        }
    }
    summary.requireVerdict();
    tellEnd(reporters, summary);
    return summary;
}

}  // namespace retick
