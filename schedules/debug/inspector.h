// The debugger's sink link. It validates where the trace still applies, notices a re-run that
// differs from the first, and lends its place to a record link.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "components/links/rules.h"
#include "schedules/debug/tape.h"

namespace retick {

class Inspector : public Component {
public:
    /// `validate` may be null.
    Inspector(const Tape& tape, std::shared_ptr<Component> validate,
              std::shared_ptr<const Rules> rules)
        : tape_(tape), validate_(std::move(validate)), rules_(std::move(rules)) {}

    void setValidating(bool validates) { validates_ = validates; }
    /// Makes it keep the outputs, and compare those of each later run with them.
    void watchForChanges() { watches_ = true; }
    /// Forgets the outputs from that tick on, as its inputs have changed.
    void forgetFrom(Tick tick) { outputs_.truncate(tick); }
    /// The first change since the last call, in words.
    std::optional<std::string> takeChange() { return std::exchange(change_, std::nullopt); }
    /// The ticks go to this link too, until it is replaced. May be null.
    void setRecorder(std::shared_ptr<Component> recorder);

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override;
    void reset() override;
    void advance(Rows& rows) override;
    void finish() override;
    std::optional<std::string> save() const override { return validate_ ? validate_->save() : ""; }

private:
    void watch(Row row);
    std::string describeChange(Tick tick, std::string_view before, std::string_view now) const;

    const Tape& tape_;
    std::shared_ptr<Component> validate_;
    std::shared_ptr<const Rules> rules_;
    std::shared_ptr<Component> recorder_;
    Wiring* wiring_ = nullptr;
    bool validates_ = true;
    bool watches_ = false;
    /// For each signal, whether it has to repeat. The schedule may excuse a time stamp.
    std::vector<bool> mustRepeat_;
    TickLog outputs_;
    std::string record_;
    std::optional<std::string> change_;
};

}  // namespace retick
