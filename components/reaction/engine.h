// The component that runs a reaction program.
#pragma once

#include "components/mutants.h"
#include "components/reaction/control.h"
#include "components/reaction/ports.h"

namespace retick::reaction {

class Engine final : public Probe {
public:
    Engine(std::shared_ptr<const Plan> plan, std::unique_ptr<Host> host,
           const std::vector<Watch>& watches);

    void connect(Wiring& wiring) override { ports_.connect(wiring); }
    void reset() override;
    void advance(Rows& rows) override;
    void stop() noexcept override;
    std::optional<std::string> save() const override;
    void restore(std::string_view state) override;
    std::string log() override;

    std::span<const std::uint64_t> counts() override;

private:
    void runBatch(Rows& rows, Row end);

    std::shared_ptr<const Plan> plan_;
    Store store_;
    Ports ports_;
    Effects effects_;
    std::unique_ptr<Control> control_;

    /// The counter of each watch.
    std::vector<Id> counters_;
    std::vector<std::uint64_t> counts_;
};

}  // namespace retick::reaction
