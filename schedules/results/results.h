// What a run finds out, and the events through which it tells.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/outcome.h"

namespace retick {

enum class Verdict : std::uint8_t { Pass, Fail, Error, Xfail, Skip };

inline constexpr std::array kVerdicts = {Verdict::Pass, Verdict::Fail, Verdict::Error,
                                         Verdict::Xfail, Verdict::Skip};

/// "pass", "fail" and so on.
std::string_view nameOf(Verdict verdict);

/// The reasons of skips that all cases behind a stop share.
inline constexpr const char* kNotRunInterrupted = "not run: interrupted";
inline constexpr const char* kNotRunFailFast = "not run: --fail-fast stopped the run";

/// Why a case did not pass. An expected failure has one too.
struct Fault {
    /// One of the two.
    std::optional<Divergence> divergence{};
    std::optional<Diagnostic> error{};
    std::optional<Tick> errorTick{};
    Waveform waveform{};
    /// What the simulators printed before a divergence.
    std::string log{};
    /// Plain shapes that the difference has, and how it stands to what the schedule expects.
    std::vector<std::string> hints{};
    /// The shell command that opens the debugger on it.
    std::string debugCommand{};
};

/// One trace of one trace file, run against its model. A fault that comes before any trace, such
/// as a broken schedule, is a case with only some of the names.
struct CaseResult {
    std::string schedule{};
    std::string model{};
    std::string implementation{};
    std::string traceFile{};
    std::optional<std::size_t> trace{};

    Verdict verdict = Verdict::Pass;
    /// On one line, with the place, the tick and both values. For a skip, the reason.
    std::string message{};
    std::shared_ptr<Fault> fault{};

    Tick ticks = 0;
    std::uint64_t valuesCompared = 0;
    std::uint64_t unknownsIgnored = 0;
    /// Outputs that the trace has no column for.
    std::vector<std::string> unchecked{};
    double seconds = 0;

    /// Takes the verdict, the message and the counts from a run of the trace.
    void setOutcome(Outcome outcome);
    void setError(Diagnostic error);
    void setSkipped(std::string reason);
    /// The model, or else the trace file, or else the schedule.
    const std::string& name() const {
        return !model.empty() ? model : !traceFile.empty() ? traceFile : schedule;
    }
    /// Whether it turns the run red.
    bool isBad() const { return verdict == Verdict::Fail || verdict == Verdict::Error; }
    /// Whether the run was stopped before its turn came.
    bool wasNotRun() const {
        return verdict == Verdict::Skip &&
               (message == kNotRunInterrupted || message == kNotRunFailFast);
    }
};

/// The settings of a schedule that met no signal in the models of one shard.
struct UnusedSettings {
    std::string schedule;
    std::vector<Diagnostic> errors;
};

struct Summary {
    std::array<std::size_t, kVerdicts.size()> counts{};
    Tick ticks = 0;
    std::uint64_t valuesCompared = 0;
    std::uint64_t unknownsIgnored = 0;
    /// Files that look like models, have no trace and need none.
    std::size_t untraced = 0;
    /// Files in a trace format that no model owns, and that may be something else.
    std::size_t unowned = 0;
    /// The outputs left unchecked, by name, each with the first model that has it.
    std::vector<std::pair<std::string, std::string>> unchecked{};
    /// Why the run as a whole is an error, such as that it checked nothing. Empty if it is none.
    std::string error{};
    /// Of a shard, for each schedule whose models all ran. Only all shards together can judge them.
    std::vector<UnusedSettings> unused{};
    double seconds = 0;

    void add(const CaseResult& result);
    std::size_t count(Verdict verdict) const { return counts[static_cast<std::size_t>(verdict)]; }
    std::size_t cases() const;
    /// Makes it an error if no case has reached a verdict.
    void requireVerdict();
    /// 0, 1 after a failure, or 2 after an error.
    int exitCode() const;
};

/// Receives a run's events, one at a time but on any thread. Cases come in path order.
class Reporter {
public:
    virtual ~Reporter() = default;

    /// How many trace files are done, of how many.
    virtual void onProgress(std::size_t /*done*/, std::size_t /*total*/) {}
    virtual void onCase(const CaseResult& /*result*/) {}
    virtual void onEnd(const Summary& /*summary*/) {}
};

}  // namespace retick
