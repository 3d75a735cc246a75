// What the traces reach.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "components/mutants.h"
#include "schedules/quality/baseline.h"
#include "schedules/quality/rig.h"
#include "schedules/quality/signal_use.h"

namespace retick::quality {

struct PointCount {
    CoveragePoint::Kind kind;
    std::uint32_t offset;
    std::uint32_t length;
    Place place;
    std::uint64_t count;

    bool isBranch() const { return kind >= CoveragePoint::Kind::TestHolds; }
    /// For one that never ran: "never true", "never emitted" and so on.
    const char* lack() const;
};

/// Pauses and emissions count as statements too.
struct Totals {
    struct Share {
        std::size_t reached = 0;
        std::size_t total = 0;

        void add(bool isReached) {
            ++total;
            reached += isReached ? 1 : 0;
        }
    };
    static constexpr std::array kNames = {"statements", "branches", "pauses", "emissions"};

    std::array<Share, kNames.size()> shares{};

    void add(const std::vector<PointCount>& points);
};

/// Over all models that are made of the file.
struct FileCoverage {
    std::shared_ptr<const SourceText> source;
    /// In the order of the text. The two branches of a test stand together.
    std::vector<PointCount> points{};

    /// For each line on which a point starts, the count of the one that ran most.
    std::map<std::uint32_t, std::uint64_t> lineCounts() const;
    /// The points that never ran, without those that lie within such a statement.
    std::vector<PointCount> gaps() const;
};

struct ModelCoverage {
    std::string model{};
    std::string implementation{};
    /// Whether retick can look into its source.
    bool isInstrumented = false;
    std::vector<SignalUse> signals{};
};

struct Coverage {
    std::vector<ModelCoverage> models{};
    std::vector<FileCoverage> files{};
    /// Why some model could not be measured.
    std::vector<Diagnostic> faults{};
    /// Why the measure is not whole. Empty if it is.
    std::string error{};

    Totals totals() const;
};

/// Only the traces that pass count.
Coverage cover(const Baseline& baseline, const RunOptions& run, const Effort& effort);

/// Runs the model's trace files. Tells how often each point ran, and leaves the signals in `watch`.
std::vector<std::uint64_t> countPoints(const Subject& subject,
                                       const std::shared_ptr<SignalWatch>& watch);

std::string coverageJson(const Coverage& coverage);
std::string coverageLcov(const Coverage& coverage);

}  // namespace retick::quality
