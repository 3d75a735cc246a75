// Coverage as JSON, and as a trace file of lcov, whose format `geninfo(1)` describes.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "schedules/quality/cover.h"
#include "schedules/results/json_text.h"

namespace retick::quality {
namespace {

std::string totalsJson(const Totals& totals) {
    std::vector<std::string> members;
    members.reserve(totals.shares.size());
    for (std::size_t share = 0; share < totals.shares.size(); ++share) {
        members.push_back(fmt::format(R"("{}":{{"reached":{},"total":{}}})", Totals::kNames[share],
                                      totals.shares[share].reached, totals.shares[share].total));
    }
    return fmt::format("{{{}}}", fmt::join(members, ","));
}

std::string modelJson(const ModelCoverage& model) {
    const auto names = [&](auto isMeant) {
        std::vector<std::string> meant;
        for (const SignalUse& use : model.signals) {
            if (isMeant(use)) {
                meant.push_back(use.name);
            }
        }
        return jsonText(meant);
    };
    return fmt::format(
        R"({{"model":{},{}"instrumented":{},"inputs":{},"outputs":{},"inputs_never_varied":{},)"
        R"("outputs_never_changed":{},"outputs_never_compared":{}}})",
        jsonText(model.model),
        model.implementation.empty()
            ? ""
            : R"("implementation":)" + jsonText(model.implementation) + ",",
        model.isInstrumented, names([](const SignalUse& use) { return use.isInput; }),
        names([](const SignalUse& use) { return !use.isInput; }),
        names([](const SignalUse& use) { return use.isInput && !use.varies; }),
        names([](const SignalUse& use) { return !use.isInput && !use.varies; }),
        names([](const SignalUse& use) { return !use.isInput && !use.isCompared; }));
}

std::string fileJson(const FileCoverage& file) {
    constexpr std::array kKinds = {"statement", "pause", "emission", "true", "false"};
    std::vector<std::string> points;
    points.reserve(file.points.size());
    for (const PointCount& point : file.points) {
        points.push_back(
            fmt::format(R"({{"kind":"{}","line":{},"column":{},"length":{},"count":{}}})",
                        kKinds.at(static_cast<std::size_t>(point.kind)), point.place.line,
                        point.place.column, point.length, point.count));
    }
    Totals totals;
    totals.add(file.points);
    return fmt::format("{{\"file\":{},\"summary\":{},\"points\":[\n{}]}}",
                       jsonText(file.source->file), totalsJson(totals), fmt::join(points, ",\n"));
}

std::string branchRecords(const FileCoverage& file) {
    // The branches of a test that never ran have a dash, and not a count.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<const PointCount*>> tests;
    for (const PointCount& point : file.points) {
        if (point.isBranch()) {
            tests[{point.offset, point.length}].push_back(&point);
        }
    }
    std::string text;
    std::map<std::uint32_t, std::size_t> blocks;
    for (const auto& [span, branches] : tests) {
        const std::uint32_t line = branches[0]->place.line;
        const std::size_t block = blocks[line]++;
        const bool hasRun = branches.front()->count + branches.back()->count > 0;
        for (std::size_t branch = 0; branch < branches.size(); ++branch) {
            text += fmt::format("BRDA:{},{},{},{}\n", line, block, branch,
                                hasRun ? std::to_string(branches[branch]->count) : "-");
        }
    }
    Totals totals;
    totals.add(file.points);
    return text + fmt::format("BRF:{}\nBRH:{}\n", totals.shares[1].total, totals.shares[1].reached);
}

}  // namespace

std::string coverageJson(const Coverage& coverage) {
    std::vector<std::string> models;
    std::transform(coverage.models.begin(), coverage.models.end(), std::back_inserter(models),
                   modelJson);
    std::vector<std::string> files;
    std::transform(coverage.files.begin(), coverage.files.end(), std::back_inserter(files),
                   fileJson);
    return fmt::format(
        "{{\"version\":1,{}\"summary\":{},\n\"models\":[\n{}],\n\"files\":[\n{}]}}\n",
        coverage.error.empty() ? "" : R"("error":)" + jsonText(coverage.error) + ",",
        totalsJson(coverage.totals()), fmt::join(models, ",\n"), fmt::join(files, ",\n"));
}

std::string coverageLcov(const Coverage& coverage) {
    std::string text;
    for (const FileCoverage& file : coverage.files) {
        if (file.source->file.find_first_of("\r\n") != std::string::npos) {
            throw Error(fmt::format("lcov cannot hold the file name '{}'", file.source->file));
        }
        text += fmt::format("TN:\nSF:{}\n{}", file.source->file, branchRecords(file));
        const std::map<std::uint32_t, std::uint64_t> lines = file.lineCounts();
        std::size_t reached = 0;
        for (const auto& [line, count] : lines) {
            text += fmt::format("DA:{},{}\n", line, count);
            reached += count > 0 ? 1 : 0;
        }
        text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), reached);
    }
    return text;
}

}  // namespace retick::quality
