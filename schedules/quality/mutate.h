// Which faults of the models the traces would catch.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "schedules/check/shards.h"
#include "schedules/quality/baseline.h"
#include "schedules/quality/profile.h"

namespace retick::quality {

enum class Status : std::uint8_t {
    Killed,
    Survived,
    Equivalent,
    Invalid,
    Error,
    Endless,
    Untested
};

inline constexpr std::array kStatusNames = {"killed", "survived", "equivalent", "invalid",
                                            "error",  "endless",  "untested"};

struct MutantResult {
    /// Among all mutants of the run.
    std::size_t number = 0;
    std::string model{};
    std::string implementation{};
    std::string file{};
    Place place{};
    /// The bytes that are replaced, counted from behind any byte order mark.
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
    std::string replacement{};
    std::string change{};
    /// The line on which the change starts, as it is and as it would be.
    std::string before{};
    std::string after{};

    Status status = Status::Untested;
    bool isReached = false;
    /// Where and how it showed, or why it is invalid.
    std::string traceFile{};
    std::size_t trace = 0;
    Tick tick = 0;
    std::string message{};
};

/// One for each of the subject's mutants, all untested.
std::vector<MutantResult> describeMutants(const Subject& subject);
Status statusOf(Fate fate);

/// Runs the model's traces on the `chosen` mutants. On Ctrl-C, those not yet decided stay untested.
void testMutants(const Subject& subject, const std::vector<std::size_t>& chosen,
                 std::vector<MutantResult>& results, const Effort& effort);

struct Mutation {
    std::vector<MutantResult> mutants{};
    /// Models that retick cannot look into.
    std::vector<std::string> closedModels{};
    /// Why some model could not be mutated.
    std::vector<Diagnostic> faults{};
    /// Why the result is not whole. Empty if it is.
    std::string error{};
    std::optional<ShardStamp> shard{};
    /// In percent.
    std::optional<double> minScore{};

    std::size_t count(Status status) const;
    /// The percentage of killed mutants among the killed and the survivors, if there are any.
    std::optional<double> score() const;
    /// Makes it an error if there is nothing to judge by.
    void requireScore();
    bool missesMinScore() const;
    int exitCode() const { return !error.empty() ? 2 : missesMinScore() ? 1 : 0; }
};

struct MutateOptions {
    Shard shard{};
    /// Whether to search each model's states, to tell which survivors are equivalent.
    bool proves = false;
    SearchOptions search{};
};

Mutation mutate(const Baseline& baseline, const RunOptions& run, const MutateOptions& options,
                const Effort& effort);

std::string mutationJson(const Mutation& mutation);
/// Whether the file starts as a result of `mutate` does.
bool isMutationResult(const std::string& file);
/// Throws Error.
Mutation readMutation(const std::string& file);
/// Joins the results of all shards, each with the name of its file. Throws Error.
Mutation mergeMutations(std::vector<std::pair<std::string, Mutation>> parts);

}  // namespace retick::quality
