#include "components/process/on_demand.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "core/diagnostic.h"

namespace retick {

void* loadFunction(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    void* function = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (function == nullptr) {
        throw Error(fmt::format("cannot load a library that this job needs: {}", dlerror()),
                    fmt::format("is {} installed?", library));
    }
    return function;
}

}  // namespace retick
