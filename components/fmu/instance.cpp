// The signatures are those of fmi2FunctionTypes.h and fmi3FunctionTypes.h. A status is an int, and
// a boolean is an int in FMI 2 and a bool in FMI 3.
#include "components/fmu/instance.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cctype>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "core/diagnostic.h"

namespace retick::fmu {
namespace {

constexpr int kWarning = 1;
constexpr int kDiscard = 2;
constexpr int kFmi2CoSimulation = 1;
constexpr int kFmi2LastSuccessfulTime = 2;
constexpr int kFmi2Terminated = 3;

std::string statusName(int status) {
    constexpr std::array kNames = {"OK", "Warning", "Discard", "Error", "Fatal", "Pending"};
    return static_cast<std::size_t>(status) < kNames.size() ? kNames[status]
                                                            : std::to_string(status);
}

/// Some FMUs pass no environment to the logger, and a process has only one instance.
Instance* logging = nullptr;

void logFmi2(void* /*environment*/, const char* /*instance*/, int status, const char* category,
             const char* format, ...) {
    std::array<char, 4096> message{};
    std::va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message.data(), message.size(), format == nullptr ? "" : format, arguments);
    va_end(arguments);
    logging->log(status, category, message.data());
}

void logFmi3(void* /*environment*/, int status, const char* category, const char* message) {
    logging->log(status, category, message == nullptr ? "" : message);
}

struct Fmi2Callbacks {
    decltype(&logFmi2) logger = logFmi2;
    void* (*allocateMemory)(std::size_t, std::size_t) = std::calloc;
    void (*freeMemory)(void*) = std::free;
    void (*stepFinished)(void*, int) = nullptr;
    void* environment = nullptr;
};
constinit const Fmi2Callbacks kFmi2Callbacks;

std::string fileUri(std::string_view path) {
    std::string uri = "file://";
    for (const unsigned char byte : path) {
        const bool isPlain =
            std::isalnum(byte) != 0 || std::string_view("/-._~").find(byte) != std::string::npos;
        uri += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

}  // namespace

template <class Result, class... Arguments>
Result Instance::call(void* function, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

Instance::Instance(const Plan& plan)
    : plan_(plan), library_(dlopen(plan.library.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    if (library_ == nullptr) {
        std::string_view reason = dlerror();
        reason.remove_prefix(reason.starts_with(plan.library + ": ") ? plan.library.size() + 2 : 0);
        fail(fmt::format("cannot load the FMU's binary: {}", reason));
    }
    logging = this;
    doStep_ = find("DoStep");
    const char* name = plan.identifier.c_str();
    if (plan.version == 2) {
        // FMUs are known to keep this pointer.
        static const std::string* const location = new std::string(fileUri(plan.resources));
        handle_ = call<void*>(find("Instantiate"), name, kFmi2CoSimulation, plan.token.c_str(),
                              location->c_str(), &kFmi2Callbacks, 0, 0);
    } else {
        // Not visible, no debug log, no event mode, no early return, no intermediate update.
        void* const none = nullptr;
        handle_ = call<void*>(find("InstantiateCoSimulation"), name, plan.token.c_str(),
                              plan.resources.c_str(), false, false, false, false, none,
                              std::size_t{0}, none, &logFmi3, none);
    }
    if (handle_ == nullptr) {
        fail("the FMU could not be instantiated");
    }
}

void Instance::log(int status, const char* category, const std::string& message) {
    std::fprintf(stderr, "[%s] %s: %s\n", statusName(status).c_str(),
                 category == nullptr ? "" : category, message.c_str());
    if (status >= kDiscard) {
        complaint_ = message.substr(0, message.find('\n'));
    }
}

void* Instance::find(std::string_view name) const {
    const std::string symbol = fmt::format("fmi{}{}", plan_.version, name);
    void* function = dlsym(library_, symbol.c_str());
    if (function == nullptr) {
        throw Error(fmt::format("the FMU's binary has no function '{}'", symbol));
    }
    return function;
}

void Instance::fail(const std::string& message) const {
    throw Error(complaint_.empty() ? message : message + ": " + complaint_);
}

void Instance::check(int status, std::string_view name) {
    if (status < 0 || status > kWarning) {
        fail(fmt::format("fmi{}{} returned {}", plan_.version, name, statusName(status)));
    }
    complaint_.clear();
}

void Instance::change(std::string_view name) {
    check(call(find(name), handle_), name);
}

void Instance::transfer(Accessors& accessors, std::string_view verb, const Vector& vector) {
    const auto name = [&] {
        return fmt::format("{}{}", verb, nameOf(traitsOf(vector.scalar), plan_.version));
    };
    void*& function = accessors[static_cast<std::size_t>(vector.scalar)];
    if (function == nullptr) {
        function = find(name());
    }
    const std::uint32_t* references = vector.references.data();
    const std::size_t size = vector.references.size();
    int status = 0;
    if (plan_.version == 2) {
        status = call(function, handle_, references, size, vector.values);
    } else if (vector.scalar == Scalar::Binary) {
        status =
            call(function, handle_, references, size, vector.sizes, vector.values, vector.count);
    } else {
        status = call(function, handle_, references, size, vector.values, vector.count);
    }
    if (status != 0) {
        check(status, name());
    }
}

/// A trace may have any length, so there is no stop time.
void Instance::enterInitialization() {
    const bool hasTolerance = plan_.tolerance > 0;
    if (plan_.version == 2) {
        check(call(find("SetupExperiment"), handle_, static_cast<int>(hasTolerance),
                   plan_.tolerance, 0.0, 0, 0.0),
              "SetupExperiment");
        change("EnterInitializationMode");
    } else {
        check(call(find("EnterInitializationMode"), handle_, hasTolerance, plan_.tolerance, 0.0,
                   false, 0.0),
              "EnterInitializationMode");
    }
}

void Instance::step(double time) {
    if (hasEnded_) {
        throw Error(fmt::format("the FMU ended the simulation at time {:g}", time));
    }
    double reached = time;
    if (plan_.version == 2) {
        const int status = call(doStep_, handle_, time, plan_.step, 1);
        int isTerminated = 0;
        if (status == kDiscard &&
            call(find("GetBooleanStatus"), handle_, kFmi2Terminated, &isTerminated) <= kWarning &&
            isTerminated != 0) {
            check(call(find("GetRealStatus"), handle_, kFmi2LastSuccessfulTime, &reached),
                  "GetRealStatus");
            end(reached, time + plan_.step);
        } else {
            check(status, "DoStep");
        }
        return;
    }
    bool needsEvent = false;
    bool asksToStop = false;
    bool isEarly = false;
    check(call(doStep_, handle_, time, plan_.step, true, &needsEvent, &asksToStop, &isEarly,
               &reached),
          "DoStep");
    if (asksToStop) {
        end(reached, time + plan_.step);
    } else if (isEarly) {
        fail(
            fmt::format("fmi3DoStep returned early, at time {:g}, which was not allowed", reached));
    }
}

/// The outputs are those of the tick only if the FMU got as far as the tick.
void Instance::end(double reached, double wanted) {
    hasEnded_ = true;
    if (!(reached >= wanted - plan_.step * 1e-6)) {
        fail(fmt::format("the FMU ended the simulation at time {:g}", reached));
    }
}

void Instance::free() {
    call<void>(find("FreeInstance"), handle_);
}

}  // namespace retick::fmu
