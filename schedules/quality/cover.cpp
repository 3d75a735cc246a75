#include "schedules/quality/cover.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "schedules/quality/source_lines.h"

namespace retick::quality {
namespace {

using PointKind = CoveragePoint::Kind;

/// Adds up the copies of each piece of text, within a model and among models.
class FileCounts {
public:
    void add(const std::vector<CoveragePoint>& points, const std::vector<std::uint64_t>& counts) {
        const std::lock_guard lock(mutex_);
        for (std::size_t index = 0; index < points.size(); ++index) {
            if (const SourceSpan& span = points[index].span; span.length > 0) {
                File& file =
                    files_.try_emplace(span.source->file, File{span.source, {}}).first->second;
                file.counts[{span.offset, ~span.length, points[index].kind}] += counts[index];
            }
        }
    }

    std::vector<FileCoverage> files() const {
        std::vector<FileCoverage> files;
        for (const auto& [name, file] : files_) {
            const SourceLines lines(file.source->text);
            files.push_back({file.source});
            for (const auto& [key, count] : file.counts) {
                const auto& [offset, shortness, kind] = key;
                files.back().points.push_back(
                    {kind, offset, ~shortness, lines.placeOf(offset), count});
            }
        }
        return files;
    }

private:
    struct File {
        std::shared_ptr<const SourceText> source;
        /// Of two that start together, the outer comes first.
        std::map<std::tuple<std::uint32_t, std::uint32_t, PointKind>, std::uint64_t> counts;
    };

    std::mutex mutex_;
    std::map<std::string, File> files_;
};

}  // namespace

const char* PointCount::lack() const {
    switch (kind) {
        case PointKind::TestHolds:
            return "never true";
        case PointKind::TestFails:
            return "never false";
        case PointKind::Emission:
            return "never emitted";
        default:
            return "never reached";
    }
}

void Totals::add(const std::vector<PointCount>& points) {
    for (const PointCount& point : points) {
        const std::array isOne = {!point.isBranch(), point.isBranch(),
                                  point.kind == PointKind::Pause,
                                  point.kind == PointKind::Emission};
        for (std::size_t share = 0; share < shares.size(); ++share) {
            if (isOne[share]) {
                shares[share].add(point.count > 0);
            }
        }
    }
}

std::map<std::uint32_t, std::uint64_t> FileCoverage::lineCounts() const {
    std::map<std::uint32_t, std::uint64_t> lines;
    std::uint64_t tested = 0;
    for (const PointCount& point : points) {
        tested = point.count + (point.kind == PointKind::TestFails ? tested : 0);
        lines[point.place.line] = std::max(lines[point.place.line], tested);
    }
    return lines;
}

std::vector<PointCount> FileCoverage::gaps() const {
    std::vector<PointCount> gaps;
    std::size_t deadUntil = 0;
    for (const PointCount& point : points) {
        if (point.count == 0 && point.offset >= deadUntil) {
            gaps.push_back(point);
            deadUntil = point.isBranch() ? deadUntil : std::size_t{point.offset} + point.length;
        }
    }
    return gaps;
}

Totals Coverage::totals() const {
    Totals totals;
    for (const FileCoverage& file : files) {
        totals.add(file.points);
    }
    return totals;
}

std::vector<std::uint64_t> countPoints(const Subject& subject,
                                       const std::shared_ptr<SignalWatch>& watch) {
    std::vector<std::uint64_t> totals(subject.instrumented ? subject.instrumented->points().size()
                                                           : 0);
    for (const TraceFile& file : subject.model->entry().traceFiles) {
        const std::shared_ptr<Probe> probe =
            subject.instrumented ? subject.instrumented->startProbe() : nullptr;
        Rig rig(subject, {.substitute = probe, .traceFile = file.path, .sink = watch});
        std::vector<std::uint64_t> before(totals.size());
        while (rig.nextTrace()) {
            rig.reset();
            const bool passes = !isFault(rig.finish());
            subject.model->context().abort->check();
            if (passes) {
                watch->keepTrace();
            }
            const std::span<const std::uint64_t> counts =
                probe ? probe->counts() : std::span<const std::uint64_t>();
            for (std::size_t point = 0; point < counts.size(); ++point) {
                totals[point] += passes ? counts[point] - before[point] : 0;
                before[point] = counts[point];
            }
        }
    }
    return totals;
}

Coverage cover(const Baseline& baseline, const RunOptions& run, const Effort& effort) {
    const std::size_t count = baseline.targets.size();
    std::vector<std::optional<ModelCoverage>> models(count);
    std::vector<std::optional<Diagnostic>> errors(count);
    FileCounts counts;
    const auto measure = [&](std::size_t index) {
        try {
            run.abort->check();
            LoadedModel model(*baseline.targets[index].entry, run);
            const Subject subject =
                Subject::instrument(model, baseline.targets[index].implementation);
            const auto watch = std::make_shared<SignalWatch>(*model.schedule().rules);
            const std::vector<std::uint64_t> own = countPoints(subject, watch);
            if (subject.instrumented) {
                counts.add(subject.instrumented->points(), own);
            }
            models[index] = {model.entry().path, subject.implementationName(),
                             subject.instrumented != nullptr, watch->uses()};
        } catch (const Error& error) {
            errors[index] = error.diagnostic();
        }
    };
    effort.forEach(count, measure, [&](std::size_t done) {
        return fmt::format("measuring: {} of {} models", done, count);
    });

    Coverage coverage{.files = counts.files()};
    for (std::size_t index = 0; index < count; ++index) {
        if (models[index]) {
            coverage.models.push_back(std::move(*models[index]));
        } else if (!run.abort->requested()) {
            coverage.faults.push_back(std::move(errors[index].value()));
        }
    }
    if (run.abort->requested()) {
        coverage.error = "interrupted";
    } else if (!coverage.faults.empty()) {
        coverage.error = "some models could not be measured";
    } else if (!baseline.badCases.empty()) {
        coverage.error = "some traces do not pass, and only those that pass count";
    } else if (count == 0) {
        coverage.error = "no trace has passed, so nothing was measured";
    }
    return coverage;
}

}  // namespace retick::quality
