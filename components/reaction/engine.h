// The component that runs a reaction program: by control at first, and then from its path cache.
#pragma once

#include "components/explainer.h"
#include "components/mutants.h"
#include "components/reaction/path_cache.h"
#include "components/reaction/why.h"

namespace retick::reaction {

struct CacheLimits {
    /// A run of fewer ticks would not win back what it costs to write paths down.
    Tick firstTick = 128;
    std::size_t bytes = std::size_t{12} << 20;
};

class Engine final : public Probe, public Explainer {
public:
    Engine(std::shared_ptr<const Plan> plan, std::unique_ptr<Host> host,
           const std::vector<Watch>& watches, Patience patience = {}, CacheLimits limits = {});

    void connect(Wiring& wiring) override { ports_.connect(wiring); }
    void reset() override;
    void advance(Rows& rows) override;
    std::optional<std::string> save() const override;
    void restore(std::string_view state) override;

    std::span<const std::uint64_t> counts() override;

    void takeNotes() override { takesNotes_ = true; }
    std::vector<std::string> names() const override;
    std::vector<NamedValue> locals() const override;
    std::vector<Diagnostic> why(std::string_view name) const override;

    /// For a host, which can read there the outputs of the batch's earlier rows.
    Ports& ports() { return ports_; }

private:
    void runBatch(Rows& rows, Row end);
    void runCached(Rows& rows, Row end);
    void runByControl(Row row, std::vector<Note>* notes);
    void runNoted(Row row);
    void learn(Row row);
    void dropCache();
    void goTo(const ControlState& state);
    void awakenControl();
    ControlState controlState() const;

    std::shared_ptr<const Plan> plan_;
    Store store_;
    Ports ports_;
    Effects effects_;
    std::unique_ptr<Control> control_;

    CacheLimits limits_;
    std::optional<PathCache> cache_;
    /// With a cache: the present state in it, and the one that `control_` is in.
    Id state_ = kNone;
    Id stateOfControl_ = kNone;
    ControlState scratch_;
    /// Without one: the ticks to run before one is made.
    Tick ticksToCache_;
    /// Since the cache was made.
    Tick repeated_ = 0;
    Tick learned_ = 0;
    /// How many caches in a row were of no use.
    unsigned wasted_ = 0;

    /// The counter of each watch.
    std::vector<Id> counters_;
    std::vector<std::uint64_t> counts_;
    bool takesNotes_ = false;
    std::optional<NotedTick> lastTick_;
};

}  // namespace retick::reaction
