// Seeded random inputs that keep to the ports' types, ranges and relations.
#pragma once

#include <random>
#include <vector>

#include "core/component.h"

namespace retick {

/// Only its raw numbers are used, so a seed gives the same inputs with every standard library.
using Random = std::mt19937_64;

/// A present value for the port. Without a range, plain `int`s and reals stay small.
Value randomValue(const Port& port, Random& random);

class RandomInputs : public Component {
public:
    /// Each trace has so many ticks, and the next one goes on in the same sequence.
    RandomInputs(Tick ticks, std::uint64_t seed) : ticks_(ticks), random_(seed) {}

    Role role() const override { return Role::Source; }
    void connect(Wiring& wiring) override { frame_ = &wiring.frame(); }
    void reset() override;
    void advance(Rows& rows) override;

private:
    struct Bond {
        Relation::Form form;
        std::vector<const Signal*> signals;
    };

    void draw(Row row);
    bool dropOffenders(const Bond& bond, Row row);

    Tick ticks_;
    Random random_;
    Frame* frame_ = nullptr;
    std::vector<const Signal*> inputs_;
    std::vector<Bond> bonds_;
};

}  // namespace retick
