#include "schedules/suite/loaded_model.h"

#include <fmt/format.h>

#include "components/links/validate.h"
#include "components/process/temporary_folder.h"
#include "schedules/suite/fixtures.h"
#include "traces/files.h"

namespace retick {
namespace {

/// Whether the schedule's `signals` describe the model under test, and so no other link.
bool subjectNeedsSignals(const Schedule& schedule) {
    return std::any_of(schedule.implementations.begin(), schedule.implementations.end(),
                       [](const Implementation& chain) {
                           return chain.links[chain.subject].kind->takesDeclaredSignals;
                       });
}

}  // namespace

LoadedModel::LoadedModel(const ModelEntry& entry, const RunOptions& options)
    : entry_(entry),
      context_(entry.context(options)),
      fixtures_(std::make_unique<Fixtures>(entry.schedule->settings, context_)),
      loaded_(entry.schedule->implementations.size()) {
    context_.workspace = [this] {
        const std::lock_guard lock(workspaceMutex_);
        if (!workspace_) {
            workspace_ = std::make_unique<TemporaryFolder>();
        }
        return workspace_->path();
    };
}

LoadedModel::~LoadedModel() = default;

const LoadedModel::Loaded& LoadedModel::load(std::size_t implementation) {
    const std::lock_guard lock(loadMutex_);
    std::optional<Loaded>& loaded = loaded_.at(implementation);
    if (!loaded) {
        loaded.emplace();
        try {
            fixtures_->build([this] { return entry_.sources({}); });
            const Implementation& chain = schedule().implementations[implementation];
            for (const SimulatorLink& link : chain.links) {
                LinkContext own = context_;
                if (&link != &chain.links[chain.subject] && subjectNeedsSignals(schedule())) {
                    own.signals = std::make_shared<DeclaredSignals>();
                }
                if (link.settings["model"]) {
                    own.model = displayPath(context_.resolve(link.settings["model"].text()));
                }
                loaded->models.push_back(link.kind->load(link.settings, own));
            }
        } catch (...) {
            loaded->error = currentDiagnostic();
        }
    }
    if (loaded->error) {
        throw Error(*loaded->error);
    }
    return *loaded;
}

const std::shared_ptr<Model>& LoadedModel::subject(std::size_t implementation) {
    return load(implementation).models[schedule().implementations[implementation].subject];
}

std::vector<Link> LoadedModel::chain(const ChainParts& parts) {
    const Loaded& loaded = load(parts.implementation);
    const Implementation& implementation = schedule().implementations[parts.implementation];
    std::vector<Link> links{{"replay", parts.source}};
    if (std::shared_ptr<Component> fixture = fixtures_->caseLink()) {
        links.push_back({"setup", std::move(fixture)});
    }
    for (std::size_t index = 0; index < implementation.links.size(); ++index) {
        const SimulatorLink& link = implementation.links[index];
        const bool isReplaced = parts.substitute && index == implementation.subject;
        links.push_back({implementation.links.size() == 1
                             ? link.kind->name
                             : fmt::format("{} (simulator {})", link.kind->name, index + 1),
                         isReplaced ? parts.substitute : loaded.models[index]->start(),
                         link.rename});
    }
    if (parts.withAssertions && !schedule().assertions.empty()) {
        links.push_back({"assert", std::make_shared<Assertion>(schedule().assertions)});
    }
    for (const std::shared_ptr<Component>& sink : parts.sinks) {
        links.push_back({"validate", sink});
    }
    return links;
}

std::vector<TraceSource> LoadedModel::traceSources(const std::string& traceFile) const {
    std::vector<TraceSource> sources;
    const ReplayLink& main = schedule().mainReplay();
    for (const ReplayLink& link : schedule().replays) {
        if (&link != &main) {
            const std::filesystem::path file = context_.resolve(link.file);
            if (!link.isOptional ||
                std::filesystem::exists(std::filesystem::symlink_status(file))) {
                sources.push_back({displayPath(file), {}, link.options, link.rename});
            }
        }
    }
    sources.push_back({traceFile, {}, main.options, main.rename});
    return sources;
}

std::shared_ptr<Replay> LoadedModel::replay(const std::string& traceFile,
                                            Replay::Reads reads) const {
    return std::make_shared<Replay>(traceSources(traceFile), schedule().rules, reads);
}

std::vector<std::shared_ptr<Component>> LoadedModel::validation() const {
    if (!schedule().validates) {
        return {};
    }
    return {std::make_shared<Validate>(schedule().rules)};
}

}  // namespace retick
