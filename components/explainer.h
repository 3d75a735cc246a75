// How a component tells what happened inside it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/diagnostic.h"
#include "core/value.h"

namespace retick {

struct NamedValue {
    std::string name;
    Value value;
};

/// A second base of a Component. It speaks of the last tick that it ran, and knows of none after
/// `reset` or `restore`. Names are the model's own.
class Explainer {
public:
    virtual ~Explainer() = default;

    /// From now on, takes notes in the last tick of each `advance`.
    virtual void takeNotes() = 0;
    /// All signals and variables, the local ones too.
    virtual std::vector<std::string> names() const = 0;
    /// The local signals and variables. Those that are absent or unwritten are Absent.
    virtual std::vector<NamedValue> locals() const = 0;
    /// The statements that made a signal present and the tests that led there, or the tests that
    /// kept it absent. The first one states the fact. Throws Error for an unknown name, and if
    /// there is no last tick.
    virtual std::vector<Diagnostic> why(std::string_view name) const = 0;
};

}  // namespace retick
