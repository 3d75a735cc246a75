#include "components/reaction/model.h"

#include "components/reaction/engine.h"
#include "components/reaction/surface.h"

namespace retick::reaction {
namespace {

/// A loop whose body can end in the tick in which it starts, or kNone.
Id findInstantaneousLoop(const Plan& plan) {
    if (plan.program.discipline != Discipline::Constructive) {
        return kNone;
    }
    const std::vector<std::uint64_t> codes = surfaceCodes(plan);
    for (Id id = 0; id < plan.nodes.size(); ++id) {
        const Node& node = plan.nodes[id];
        if (node.what == Do::Loop && (codes[plan.childrenOf(node)[0]] & kCanEnd) != 0) {
            return id;
        }
    }
    return kNone;
}

class PlannedModel final : public ProgramModel {
public:
    PlannedModel(std::shared_ptr<const Plan> plan, Patience patience, EngineStarter host)
        : plan_(std::move(plan)), patience_(patience), host_(std::move(host)) {}

    const Program& program() const override { return plan_->program; }

    std::unique_ptr<Component> start() const override { return startProbe({}); }

    std::unique_ptr<Probe> startProbe(std::vector<Watch> watches) const override {
        return host_ ? host_(plan_, std::move(watches))
                     : std::make_unique<Engine>(plan_, nullptr, watches, patience_);
    }

    std::shared_ptr<ProgramModel> with(Program changed) const override {
        auto plan = std::make_shared<const Plan>(std::move(changed), plan_.get());
        // The front end has judged the original, and may have let a loop pass that never runs.
        if (const Id loop = findInstantaneousLoop(*plan);
            loop != kNone && findInstantaneousLoop(*plan_) == kNone) {
            throw Error(
                plan->program.at(plan->program.statements[loop].span, "instantaneous loop"));
        }
        return std::make_shared<PlannedModel>(std::move(plan), patience_, host_);
    }

private:
    std::shared_ptr<const Plan> plan_;
    Patience patience_;
    EngineStarter host_;
};

}  // namespace

std::shared_ptr<ProgramModel> makeModel(Program program, Patience patience, EngineStarter host) {
    return std::make_shared<PlannedModel>(std::make_shared<const Plan>(std::move(program)),
                                          patience, std::move(host));
}

}  // namespace retick::reaction
