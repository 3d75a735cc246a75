// The C that stands between a worker's records and a model.
#pragma once

#include <string>
#include <vector>

#include "components/c/c_settings.h"
#include "components/c/c_type.h"

namespace retick::c {

/// How the harness reaches one port.
struct Binding {
    enum class Way : std::uint8_t {
        Object,    ///< `access` is assigned or read.
        Function,  ///< `access` is called for an input, and defined for an output.
        Sensor,    ///< `access` is defined, and tells the last value given.
    };

    Port port;
    /// Of one element.
    CType type;
    /// An array's indices are retick_i0, retick_i1 and so on.
    std::string access;
    Way way = Way::Object;
    /// For a signal that is an Object, the flag that says that it is present. An input without one
    /// keeps its value while it is absent.
    std::string presence{};
    /// Where the schedule names it.
    Snippet origin{};
};

/// What a style makes of a model.
struct Interface {
    Snippet state;
    Snippet reset;
    Snippet step;
    std::vector<Binding> inputs{};
    std::vector<Binding> outputs{};
};

/// One binding for each variable within an object: a structure gives dotted names, and an array of
/// structures an array for each member. Throws Error for a type that no trace can hold.
std::vector<Binding> bindObject(const std::string& name, const std::string& access,
                                const CType& type);

std::vector<Port> portsOf(const std::vector<Binding>& bindings);

/// `includes` brings in the model. The harness defines `retick_handle`.
std::string writeHarness(const Interface& interface, const std::string& includes,
                         const CSettings& settings);

Interface generalInterface(Builder& builder, const CSettings& settings);
Interface kielerInterface(Builder& builder, const CSettings& settings);
Interface esterelInterface(Builder& builder, const CSettings& settings);

}  // namespace retick::c
