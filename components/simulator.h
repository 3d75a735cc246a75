// What a kind of simulator provides, so that schedules can name it.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "components/settings.h"
#include "core/abort.h"
#include "core/component.h"

namespace retick {

struct Timeouts {
    std::chrono::duration<double> tick{10};
    std::chrono::duration<double> build{600};
};

/// The schedule's `signals`: an interface for a simulator that declares none.
struct DeclaredSignals {
    std::vector<Port> inputs;
    std::vector<Port> outputs;

    /// Reads an object of the form of `signals`.
    static DeclaredSignals parse(const Settings& settings);
    bool empty() const { return inputs.empty() && outputs.empty(); }
};

/// What a link knows of its surroundings. A model may keep a copy.
struct LinkContext {
    /// As messages name it: absolute, or relative to the working directory.
    std::filesystem::path model{};
    /// The schedule's folder, absolute. Commands run in it.
    std::filesystem::path folder{};
    /// Gives the model's temporary workspace, which is made at the first call.
    std::function<std::filesystem::path()> workspace{};
    Timeouts timeouts{};
    std::shared_ptr<const DeclaredSignals> signals = std::make_shared<DeclaredSignals>();
    const Abort* abort = &Abort::never();

    /// Fills in {model}, {stem}, {dir} and {work}. The paths are absolute.
    std::string expand(std::string_view text) const;
    std::vector<std::string> expand(const std::vector<std::string>& texts) const;
    /// Expands a path and takes it relative to the schedule's folder.
    std::filesystem::path resolve(std::string_view path) const;
    /// The same for a pattern with wildcards, in sorted order. A plain path is given back as it is,
    /// whether or not it exists.
    std::vector<std::filesystem::path> resolveAll(std::string_view pattern) const;
    /// What one placeholder stands for, or nothing if there is none of that name.
    std::optional<std::string> placeholder(std::string_view name) const;
};

/// A model that has been loaded or built, once for all of its traces.
class Model {
public:
    virtual ~Model() = default;
    /// A component that runs it. Called from any thread; the model outlives its components.
    virtual std::unique_ptr<Component> start() const = 0;
};

/// What a trace takes from the budget of a search, in ticks of a simulator that needs no process.
struct TraceCost {
    double start = 4;
    double tick = 1;
};

struct SimulatorKind {
    /// What `use` calls it.
    std::string name;
    /// The link's keys, apart from `use`, `enabled`, `rename` and `model`, which every one takes.
    std::vector<std::string> keys;
    /// The model extensions that pick it where there is no schedule, such as ".s".
    std::vector<std::string> extensions;
    /// Throws Error if the model cannot be loaded.
    std::function<std::shared_ptr<Model>(const Settings& link, const LinkContext& context)> load;
    /// The other files that the model is made of, found without building. They need no trace of
    /// their own, and `--watch` follows them. May be null.
    std::vector<std::filesystem::path> (*sources)(const Settings& link,
                                                  const LinkContext& context) = nullptr;
    TraceCost cost{};
    /// Whether the schedule's `signals` are its interface, and not only ranges for its own.
    bool takesDeclaredSignals = false;
    /// Whether a file with its extension is often only a part of another model.
    bool hasSubmodules = false;
};

/// Every simulator, from the table in simulators.cpp.
const std::vector<SimulatorKind>& simulatorKinds();
/// The one that a model's extension picks, or null.
const SimulatorKind* simulatorFor(std::string_view fileName);
/// The link "auto", which runs each model with that simulator.
const SimulatorKind& automaticSimulator();

}  // namespace retick
