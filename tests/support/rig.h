// Runs a component tick by tick on inputs that a test spells out or draws.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "components/links/random_inputs.h"
#include "components/links/replay.h"
#include "core/scheduler.h"
#include "traces/eso.h"

namespace retick::test {

/// Writes down the outputs of each tick, as "X V(3);".
class Transcript final : public Component {
public:
    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }

    void step(Row row) override {
        std::string_view separator;
        for (const Signal& signal : frame_->signals()) {
            if (signal.observed != nullptr && signal.observed->present(row)) {
                text.append(separator).append(describe(signal.name, signal.observed->value(row)));
                separator = " ";
            }
        }
        text += ";";
    }

    std::string text;

private:
    Frame* frame_ = nullptr;
};

class Rig {
public:
    /// `inputs` is like "A B; ; N(3);".
    Rig(std::shared_ptr<Component> component, const std::string& inputs)
        : Rig(replayOf(inputs), std::move(component)) {}
    Rig(std::shared_ptr<Component> component, Tick ticks, std::uint64_t seed)
        : Rig(std::make_shared<RandomInputs>(ticks, seed), std::move(component)) {}

    /// The outputs of so many more ticks. Behind them stands "fault" if the next has no reaction.
    std::string run(Tick count = ~Tick{0}) {
        scheduler_.advance(count);
        return std::exchange(transcript_->text, {}) + (error() ? "fault" : "");
    }
    const std::optional<Diagnostic>& error() { return scheduler_.frame().outcome.error; }

private:
    Rig(const std::shared_ptr<Component>& source, std::shared_ptr<Component> component)
        : scheduler_({{"inputs", source}, {"model", std::move(component)}, {"out", transcript_}}) {
        if (auto* replay = dynamic_cast<Replay*>(source.get())) {
            replay->nextTrace();
        }
        scheduler_.reset();
    }

    static std::shared_ptr<Component> replayOf(const std::string& inputs) {
        const auto open = [inputs](TraceTarget& target, const ReadOptions& options) {
            return readEso(ByteSource::fromText("inputs.esi", inputs), target, options);
        };
        return std::make_shared<Replay>(std::vector<TraceSource>{{"inputs.esi", open}});
    }

    std::shared_ptr<Transcript> transcript_ = std::make_shared<Transcript>();
    Scheduler scheduler_;
};

}  // namespace retick::test
