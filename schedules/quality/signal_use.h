// Which inputs the traces vary, and which outputs they see change and compare.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "components/links/rules.h"
#include "core/component.h"

namespace retick::quality {

struct SignalUse {
    std::string name;
    bool isInput = false;
    /// The value that it had first. Unless it varies, the only one.
    std::optional<Value> first{};
    bool varies = false;
    /// Of an output: whether some tick expects something of it.
    bool isCompared = false;
    /// In which it was looked at. It was absent in the others.
    Tick ticks = 0;

    void see(const Value& value);
};

/// A sink that watches one trace at a time.
class SignalWatch : public Component {
public:
    explicit SignalWatch(const Rules& rules) : rules_(rules) {}

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override;
    void reset() override;
    void advance(Rows& rows) override;

    /// Lets the trace that has just run count.
    void keepTrace();
    /// Over the traces that count, also those of earlier chains. Inputs first, then by name.
    std::vector<SignalUse> uses() const;

private:
    struct Watched {
        SignalUse input;
        SignalUse output;
        std::vector<TickRange> skipped;
    };

    void listSignals();
    void look(std::size_t number, const Rows& rows);
    bool comparesAny(const Signal& signal, const Watched& watched, const Rows& rows) const;

    const Rules& rules_;
    Frame* frame_ = nullptr;
    /// One for each signal of the frame.
    std::vector<Watched> watched_;
    AwakeList awake_;
    std::size_t columnsSeen_ = 0;
    Tick ticks_ = 0;
    std::map<std::pair<bool, std::string>, SignalUse> kept_;
    Tick keptTicks_ = 0;
};

}  // namespace retick::quality
