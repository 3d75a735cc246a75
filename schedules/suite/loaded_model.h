// A model made ready to run, from which every command builds its chains.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "components/links/replay.h"
#include "core/scheduler.h"
#include "schedules/suite/suite.h"

namespace retick {

class Fixtures;
class TemporaryFolder;

/// What a command puts around the schedule's simulators.
struct ChainParts {
    std::shared_ptr<Component> source;
    /// They follow the schedule's assertions, if those are wanted.
    std::vector<std::shared_ptr<Component>> sinks{};
    bool withAssertions = true;
    std::size_t implementation = 0;
    /// Runs in the place of the model under test.
    std::shared_ptr<Component> substitute{};
};

/// Shared by all threads that run the model. It outlives its chains, and the entry outlives it.
class LoadedModel {
public:
    LoadedModel(const ModelEntry& entry, const RunOptions& options);
    ~LoadedModel();

    const ModelEntry& entry() const { return entry_; }
    const Schedule& schedule() const { return *entry_.schedule; }
    const LinkContext& context() const { return context_; }

    /// The model under test. The first call for an implementation builds and loads it; if that
    /// fails, every call throws the Error.
    const std::shared_ptr<Model>& subject(std::size_t implementation);
    /// Throws as `subject` does.
    std::vector<Link> chain(const ChainParts& parts);

    /// The schedule's replay links for one of the model's trace files.
    std::vector<TraceSource> traceSources(const std::string& traceFile) const;
    std::shared_ptr<Replay> replay(const std::string& traceFile,
                                   Replay::Reads reads = Replay::Reads::Everything) const;
    /// The schedule's validate link, if it has one.
    std::vector<std::shared_ptr<Component>> validation() const;

private:
    struct Loaded {
        std::vector<std::shared_ptr<Model>> models;
        std::optional<Diagnostic> error;
    };

    const Loaded& load(std::size_t implementation);

    const ModelEntry& entry_;
    std::mutex workspaceMutex_;
    std::unique_ptr<TemporaryFolder> workspace_;
    LinkContext context_;
    std::unique_ptr<Fixtures> fixtures_;
    std::mutex loadMutex_;
    std::vector<std::optional<Loaded>> loaded_;
};

}  // namespace retick
