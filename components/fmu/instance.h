// One instance of an FMU inside a worker: the calls of FMI 2 and 3 behind one face.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "components/fmu/plan.h"

namespace retick::fmu {

/// Variables of one type, for one call.
struct Vector {
    Scalar scalar;
    std::span<const std::uint32_t> references;
    /// The elements in FMI's own C type.
    void* values;
    std::size_t count;
    /// For Binary only.
    std::size_t* sizes = nullptr;
};

/// Any status worse than a warning is thrown as an Error. What the FMU logs goes to standard error.
class Instance {
public:
    /// Loads the binary and instantiates it. The plan must outlive it.
    explicit Instance(const Plan& plan);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    void set(const Vector& vector) { transfer(setters_, "Set", vector); }
    void get(const Vector& vector) { transfer(getters_, "Get", vector); }

    void enterConfiguration() { change("EnterConfigurationMode"); }
    void exitConfiguration() { change("ExitConfigurationMode"); }
    void enterInitialization();
    void exitInitialization() { change("ExitInitializationMode"); }
    /// Runs the step that starts at `time`.
    void step(double time);
    /// Whether the FMU asked to stop at the end of the last step. It can then only be read.
    bool hasEnded() const { return hasEnded_; }
    void terminate() { change("Terminate"); }
    void free();

    void log(int status, const char* category, const std::string& message);

private:
    using Accessors = std::array<void*, kScalars.size()>;

    /// Names are given without their `fmi2` or `fmi3`.
    void* find(std::string_view name) const;
    template <class Result = int, class... Arguments>
    static Result call(void* function, Arguments... arguments);
    void check(int status, std::string_view name);
    [[noreturn]] void fail(const std::string& message) const;
    void change(std::string_view name);
    void transfer(Accessors& accessors, std::string_view verb, const Vector& vector);
    void end(double reached, double wanted);

    const Plan& plan_;
    void* library_ = nullptr;
    void* handle_ = nullptr;
    void* doStep_ = nullptr;
    Accessors setters_{};
    Accessors getters_{};
    bool hasEnded_ = false;
    /// The last message of a discard or worse.
    std::string complaint_;
};

}  // namespace retick::fmu
