// What each testbench starts with, behind the Verilated design.
#include <cstring>
#include <string>

#include "retick_worker.h"
#include "verilated_syms.h"

namespace retick_testbench {

VerilatedContext* context;
Vtop* top;
/// Where the design called $finish.
const char* finishFile;
int finishLine;

/// An array is walked element by element, as it lies in a record and in the design.
template <class Element, class Port>
Element* elementsOf(Port& port) {
    return reinterpret_cast<Element*>(&port);
}

/// Verilator relies on the bits above a value's width being 0.
template <class Word, class Port>
void clearHighBits(Port& port, unsigned words, Word mask) {
    for (unsigned at = words - 1; at < sizeof port / sizeof(Word); at += words) {
        elementsOf<Word>(port)[at] &= mask;
    }
}

inline void takeStrings(void* port, const unsigned char* from, unsigned count) {
    for (unsigned at = 0; at < count; ++at) {
        RetickText text;
        std::memcpy(&text, from + at * sizeof text, sizeof text);
        static_cast<std::string*>(port)[at].assign(retick_text(text), text.size);
    }
}

inline void giveStrings(unsigned char* to, const void* port, unsigned count) {
    for (unsigned at = 0; at < count; ++at) {
        const std::string& value = static_cast<const std::string*>(port)[at];
        const RetickText text = retick_put_bytes(value.data(), value.size());
        std::memcpy(to + at * sizeof text, &text, sizeof text);
    }
}

inline const void* innerSignal(const char* scopeName, const char* name, size_t size) {
    const VerilatedScope* scope = context->scopeFind(scopeName);
    const VerilatedVar* variable = scope != nullptr ? scope->varFind(name) : nullptr;
    if (variable == nullptr || variable->totalSize() != size) {
        retick_fail("Verilator gives no access to the inner signal '%s.%s'", scopeName + 4, name);
    }
    return variable->datap();
}

/// Time moves by one unit of the design's precision with each half of a tick.
inline void settle() {
    top->eval();
    context->timeInc(1);
}

}  // namespace retick_testbench

void vl_finish(const char* file, int line, const char*) {
    retick_testbench::finishFile = file;
    retick_testbench::finishLine = line;
}

void vl_stop(const char* file, int line, const char*) {
    retick_fail("the design stopped at %s:%d, with $fatal, $error, $stop or a failed assertion",
                file, line);
}

/// A memory that was not loaded reads as zeros, which a recording would keep as the truth.
void vl_warn(const char* file, int line, const char*, const char* message) {
    if (std::strstr(message, "$readmem file not found") != nullptr) {
        retick_fail(
            "$readmem finds no file '%s' from the schedule's folder or, without a schedule, the "
            "working directory",
            file);
    }
    VL_PRINTF("%%Warning: %s:%d: %s\n", file != nullptr ? file : "", line, message);
}

void vl_fatal(const char* file, int line, const char*, const char* message) {
    const char* cause =
        std::strstr(message, "converge") != nullptr ? " (a combinational loop)" : "";
    if (file != nullptr && *file != '\0') {
        retick_fail("Verilator gave up at %s:%d: %s%s", file, line, message, cause);
    }
    retick_fail("Verilator gave up: %s%s", message, cause);
}
