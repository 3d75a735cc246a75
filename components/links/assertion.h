// The link that judges an observer: some signals must hold in every tick, and others in none.
#pragma once

#include <string>
#include <vector>

#include "core/component.h"

namespace retick {

struct AssertedSignal {
    std::string name;
    /// Whether it must always hold, or never. A variable holds unless it is 0 or false.
    bool mustHold;
};

class Assertion : public Component {
public:
    explicit Assertion(std::vector<AssertedSignal> asserted) : asserted_(std::move(asserted)) {}

    Role role() const override { return Role::Sink; }
    void connect(Wiring& wiring) override;
    void advance(Rows& rows) override;
    std::optional<std::string> save() const override { return ""; }

private:
    std::vector<AssertedSignal> asserted_;
    std::vector<const Signal*> signals_;
    Frame* frame_ = nullptr;
};

}  // namespace retick
