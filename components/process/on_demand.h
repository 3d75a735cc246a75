// Functions of a shared library that is loaded at the first call, so that a run which does not need
// it starts sooner. retick_load_on_demand in cmake/dependencies.cmake gives a file its library.
#pragma once

#include <atomic>

namespace retick {

/// Throws Error if the library or the function is missing.
void* loadFunction(const char* library, const char* name);

/// Is called like the function, and converts to a pointer to it.
template <typename Function>
class OnDemand {
public:
    constexpr OnDemand(const char* library, const char* name) : library_(library), name_(name) {}

    Function* get() const {
        if (address_ == nullptr) {
            address_ = reinterpret_cast<Function*>(loadFunction(library_, name_));
        }
        return address_;
    }
    operator Function*() const { return get(); }

private:
    const char* library_;
    const char* name_;
    mutable std::atomic<Function*> address_{nullptr};
};

/// Deduction drops the attributes of a function's type, of which GCC would warn.
template <typename Function>
OnDemand<Function> onDemandFor(Function*);

}  // namespace retick

/// In an inner namespace, this hides the function that the library's header declares.
#define RETICK_ON_DEMAND(name) \
    const decltype(onDemandFor(&::name)) name(RETICK_ON_DEMAND_LIBRARY, #name)
