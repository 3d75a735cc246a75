// The inputs that a model may be given, within its types, ranges and relations.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "components/links/random_inputs.h"
#include "schedules/quality/domain.h"
#include "schedules/quality/interface.h"

namespace retick::quality {

struct Given {
    std::uint32_t input;
    Value value;

    bool operator==(const Given&) const = default;
};

/// The inputs of one tick, in the order of their numbers. One that is left out is at rest.
using Letter = std::vector<Given>;
using Stimulus = std::vector<Letter>;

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
    const std::vector<Value>& choices(std::uint32_t input) const {
        return domains_[input]->choices;
    }
    /// So many ticks take at most about 200 MB, with all that running them keeps.
    Tick longestStimulus() const { return longestStimulus_; }
    /// Adds ticks, in a manner that is itself drawn: dense or sparse, jumpy or steady.
    void extend(Stimulus& stimulus, Tick ticks, Random& random) const;

    /// Takes the place of what `trace` held. Give it no other kind of content.
    void write(std::span<const Letter> stimulus, TraceBuffer& trace) const;
    /// The inputs of a trace, without those of other names.
    Stimulus read(const TraceBuffer& trace) const;

private:
    struct Bond {
        Relation::Form form;
        std::vector<std::uint32_t> inputs;
    };
    struct Manner;

    void findDomains(const std::vector<Value>& hints);
    bool enumerate(Letter& letter, std::uint32_t first, std::size_t& steps);
    void sample();
    const Bond* brokenBond(const Letter& letter, bool onlyExclusive = false) const;
    void mend(Letter& letter, Random& random) const;
    Letter draw(const Manner& manner, const Letter& last, Random& random) const;

    std::vector<Port> ports_;
    /// Inputs of one type and range share theirs.
    std::vector<std::shared_ptr<const Domain>> domains_;
    std::unordered_map<std::string, std::uint32_t> numbers_;
    Tick longestStimulus_;
    std::vector<Bond> bonds_;
    std::vector<Letter> letters_;
    std::string whyIncomplete_;
};

}  // namespace retick::quality
