// How a model shows which of its parts run, and offers faulty versions of itself.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/component.h"
#include "core/diagnostic.h"

namespace retick {

/// Some bytes of a source file, as it is on disk.
struct SourceSpan {
    std::shared_ptr<const SourceText> source;
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
};

/// A place in the source that counts how often it runs. Points of one kind and span are copies of
/// one piece of text, and are shown as one. One with an empty span only serves the mutants.
struct CoveragePoint {
    enum class Kind : std::uint8_t {
        Statement,
        Pause,
        Emission,
        TestHolds,  ///< The two branches of a test. Both have the span of the test.
        TestFails,
    };
    Kind kind;
    SourceSpan span;
};

/// One small fault. It behaves as the source would with `replacement` in the place of `span`.
struct Mutant {
    SourceSpan span;
    std::string replacement;
    /// Such as "force the test true" or "drop the operand 'b'".
    std::string change;
    /// It is reached if one of these points runs. Never empty.
    std::vector<std::uint32_t> points;
    /// It changes nothing in a tick in which none of these runs: a test that is forced true needs
    /// its TestFails. If empty, `points` stand for them.
    std::vector<std::uint32_t> triggers{};
    /// Whether it may still cause an error in other ticks, as Esterel's causality does by what a
    /// statement could do if it ran.
    bool mayErrAnywhere = false;
};

/// The error of a tick that does not end.
class EndlessTick : public Error {
public:
    using Error::Error;
};

/// The unchanged model, counting.
class Probe : public Component {
public:
    /// For each point, how often it has run since this component was made; neither `reset` nor
    /// `restore` clears it. Read between calls of `advance`, and after `stop`.
    virtual std::span<const std::uint64_t> counts() = 0;
};

/// Used from any thread. It outlives its components, and its model outlives it.
class Instrumented {
public:
    virtual ~Instrumented() = default;

    /// Both lists are the same for the same source, on any machine.
    virtual const std::vector<CoveragePoint>& points() const = 0;
    virtual const std::vector<Mutant>& mutants() const = 0;

    virtual std::unique_ptr<Probe> startProbe() const = 0;
    /// Has the model's ports. If it can save its state, it can also go on from the probe's. Throws
    /// Error if the mutant is no valid model. It should throw EndlessTick soon.
    virtual std::unique_ptr<Component> startMutant(std::size_t index) const = 0;
    /// The same with a much lower limit on the length of a tick, for a search that may meet many
    /// endless ones. Null if there is no such thing.
    virtual std::unique_ptr<Instrumented> impatient() const { return nullptr; }
};

/// A second base of a Model whose source retick can look into.
class Instrumentable {
public:
    virtual ~Instrumentable() = default;
    /// May build, and throws Error if that fails.
    virtual std::unique_ptr<Instrumented> instrument() const = 0;
};

}  // namespace retick
