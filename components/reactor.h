// The short way to put a C++ class under test: typed ports as members, and one function per tick.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/column.h"

namespace retick {

/// The type of a signal that is present or absent, and has no value. It is read and set as a bool.
struct Pure {};

/// One object runs one trace, so its constructor is its reset.
class Reactor {
public:
    Reactor() = default;
    virtual ~Reactor() = default;
    Reactor(const Reactor&) = delete;
    Reactor& operator=(const Reactor&) = delete;

    /// Runs one tick. An exception is an error of the case, at that tick.
    virtual void react() = 0;

    /// What In and Out are made of.
    class Pin {
    public:
        Pin(const Pin&) = delete;
        Pin& operator=(const Pin&) = delete;

    protected:
        Pin(Reactor& owner, Port port, bool isInput)
            : cell_(port.type, 1), name_(std::move(port.name)) {
            cell_.set(0, port.type.rest());
            (isInput ? owner.inputs_ : owner.outputs_).push_back(this);
        }
        ~Pin() = default;

        /// One row, for the present tick.
        Column cell_;

    private:
        friend class ReactorComponent;
        std::string name_;
    };

private:
    friend class ReactorComponent;
    std::vector<Pin*> inputs_;
    std::vector<Pin*> outputs_;
};

/// How a C++ type is declared, read and written. A plain type is a variable.
template <typename T>
struct PortTraits {
    static_assert(
        std::is_arithmetic_v<T> || std::is_same_v<T, std::string>,
        "a port is Pure, bool, a number, std::string, a std::optional of those, or Value");
    using Content = T;

    static Type type() {
        if constexpr (std::is_same_v<T, bool>) {
            return Type::variable(Base::Bool);
        } else if constexpr (std::is_integral_v<T>) {
            return Type::integer(8 * sizeof(T), std::is_signed_v<T>, true);
        } else if constexpr (std::is_floating_point_v<T>) {
            return Type::variable(std::is_same_v<T, float> ? Base::Float : Base::Real);
        } else {
            return Type::variable(Base::String);
        }
    }

    static T read(const Column& cell) {
        if constexpr (std::is_integral_v<T>) {
            return static_cast<T>(cell.word(0));
        } else if constexpr (std::is_floating_point_v<T>) {
            return static_cast<T>(cell.real(0));
        } else {
            return std::string(cell.bytes(0));
        }
    }

    static void write(Column& cell, const T& content) {
        if constexpr (std::is_same_v<T, bool>) {
            cell.setBool(0, content);
        } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
            cell.setInteger(0, content);
        } else if constexpr (std::is_integral_v<T>) {
            cell.setUnsigned(0, content);
        } else if constexpr (std::is_same_v<T, float>) {
            cell.setFloat(0, content);
        } else if constexpr (std::is_floating_point_v<T>) {
            cell.setReal(0, static_cast<double>(content));
        } else {
            cell.setString(0, content);
        }
    }
};

template <>
struct PortTraits<Pure> {
    using Content = bool;

    static Type type() { return Type::signal(Base::Pure); }
    static bool read(const Column& cell) { return cell.present(0); }
    static void write(Column& cell, bool isPresent) { cell.setPresent(0, isPresent); }
};

/// A signal with no declared type, for arrays and wide integers.
template <>
struct PortTraits<Value> {
    using Content = Value;

    static Type type() { return {}; }
    static Value read(const Column& cell) { return cell.value(0); }
    static void write(Column& cell, const Value& value) { cell.set(0, value); }
};

/// A valued signal.
template <typename T>
struct PortTraits<std::optional<T>> {
    using Content = std::optional<T>;

    static Type type() {
        Type inner = PortTraits<T>::type();
        inner.isVariable = false;
        return inner;
    }
    static Content read(const Column& cell) {
        return cell.present(0) ? Content(PortTraits<T>::read(cell)) : std::nullopt;
    }
    static void write(Column& cell, const Content& content) {
        content ? PortTraits<T>::write(cell, *content) : cell.setPresent(0, false);
    }
};

template <typename T>
class In : private Reactor::Pin {
public:
    In(Reactor* owner, std::string name)
        : Pin(*owner, {std::move(name), PortTraits<T>::type()}, true) {}

    /// What it holds in this tick.
    typename PortTraits<T>::Content operator()() const { return PortTraits<T>::read(cell_); }
};

/// A variable keeps what it was last set to. A signal is absent in each tick until it is set.
template <typename T>
class Out : private Reactor::Pin {
public:
    Out(Reactor* owner, std::string name)
        : Pin(*owner, {std::move(name), PortTraits<T>::type()}, false) {}

    void set(const typename PortTraits<T>::Content& content) {
        PortTraits<T>::write(cell_, content);
    }
};

}  // namespace retick
