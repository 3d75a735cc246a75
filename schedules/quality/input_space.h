// The inputs that a model may be given, within its types, ranges and relations.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "components/links/random_inputs.h"
#include "schedules/quality/rig.h"

namespace retick::quality {

struct Given {
    std::uint32_t input;
    Value value;

    bool operator==(const Given&) const = default;
};

/// The inputs of one tick, in the order of their numbers. One that is left out is at rest.
using Letter = std::vector<Given>;
using Stimulus = std::vector<Letter>;

/// What one or more models say of their inputs.
struct Interface {
    std::vector<Port> inputs{};
    std::vector<Relation> relations{};
    /// The numbers and strings in their text, which their tests most likely look for.
    std::vector<Value> hints{};
    /// Whether it takes inputs that it does not declare.
    bool isOpen = false;

    /// `frame` is that of one of the subject's rigs. Ranges under `signals` apply to any simulator.
    static Interface of(const Subject& subject, const Frame& frame);
    /// Declares the names that a trace gives, by the values that they have there.
    void learn(const TraceBuffer& trace);
};

class InputSpace {
public:
    explicit InputSpace(const Interface& interface);

    const std::vector<Port>& ports() const { return ports_; }
    /// Every letter if `isComplete`, or else some. Those with fewer inputs come first.
    const std::vector<Letter>& letters() const { return letters_; }
    bool isComplete() const { return whyIncomplete_.empty(); }
    const std::string& whyIncomplete() const { return whyIncomplete_; }
    /// Whether ranges or relations rule some inputs out.
    bool isRestricted() const;

    bool allows(const Letter& letter) const;
    /// Values worth trying, the plainest first. The one at rest is not among them.
    const std::vector<Value>& choices(std::uint32_t input) const { return domains_[input].choices; }
    /// Adds ticks, in a manner that is itself drawn: dense or sparse, jumpy or steady.
    void extend(Stimulus& stimulus, Tick ticks, Random& random) const;

    /// Takes the place of what `trace` held. Give it no other kind of content.
    void write(std::span<const Letter> stimulus, TraceBuffer& trace) const;
    /// The inputs of a trace, without those of other names.
    Stimulus read(const TraceBuffer& trace) const;

private:
    struct Domain {
        std::vector<Value> choices{};
        /// Those that stand in the model's text, and not only near one.
        std::vector<Value> named{};
        bool isComplete = false;
        bool mayRest = true;
    };
    struct Bond {
        Relation::Form form;
        std::vector<std::uint32_t> inputs;
    };
    struct Manner;

    static Domain domainOf(const Port& port, const std::vector<Value>& hints);
    bool enumerate(Letter& letter, std::uint32_t first, std::size_t& steps);
    void sample();
    const Bond* brokenBond(const Letter& letter, bool onlyExclusive = false) const;
    void mend(Letter& letter, Random& random) const;
    Letter draw(const Manner& manner, const Letter& last, Random& random) const;

    std::vector<Port> ports_;
    std::vector<Domain> domains_;
    std::vector<Bond> bonds_;
    std::vector<Letter> letters_;
    std::string whyIncomplete_;
};

}  // namespace retick::quality
