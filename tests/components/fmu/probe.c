/* An FMU for the tests, in FMI 2 and 3 at once. It refuses every call that the standard's state
 * machine forbids, writes its calls to the file that PROBE_CALLS names, and fails on request.
 *
 * Value reference 100 + n is an input that the output 200 + n echoes, at initialisation and in each
 * step. The others are in the enumeration below. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAIN = 1, ROWS, LEVEL, TIME, FAULT, INSTANCES, RESOURCE, FLOW, MATRIX = 120 };
enum { OK, WARNING, DISCARD, ERROR, FATAL };
enum { WARN = 1, REFUSE, DISCARD_STEP, CRASH, HANG, EXIT, END, END_EARLY };
enum { INSTANTIATED = 1, CONFIGURING = 2, INITIALIZING = 4, STEPPING = 8, ENDED = 16, DONE = 32 };

typedef void (*Logger2)(void*, const char*, int, const char*, const char*, ...);
typedef void (*Logger3)(void*, int, const char*, const char*);

static struct {
    union {
        char bytes[256];
        double real;
        int32_t integer;
        uint64_t count;
    };
    size_t size;
} cells[256];
static int state;
static bool wasSetSinceStep;
static Logger2 logger2;
static Logger3 logger3;

static int say(int status, const char* message) {
    if (logger2) {
        logger2(NULL, "probe", status, "probe", "%s", message);
    } else {
        logger3(NULL, status, "probe", message);
    }
    return status;
}

static void note(const char* name) {
    FILE* calls = getenv("PROBE_CALLS") ? fopen(getenv("PROBE_CALLS"), "a") : NULL;
    if (calls) {
        fprintf(calls, "%s ", name);
        fclose(calls);
    }
}

static int move(const char* name, int from, int to) {
    note(name);
    if (!(state & from)) {
        return say(ERROR, "a call in the wrong state");
    }
    state = to;
    return OK;
}

static void* instantiate(const char* token, const char* folder, const char* separator) {
    char path[4096];
    note("instantiate");
    if (strcmp(token, "{probe}") != 0) {
        say(ERROR, "wrong token");
        return NULL;
    }
    snprintf(path, sizeof path, "%s%snumber.txt", folder, separator);
    FILE* resource = fopen(path, "r");
    if (!resource || fscanf(resource, "%d", &cells[RESOURCE].integer) != 1) {
        say(ERROR, "no resource");
        return NULL;
    }
    fclose(resource);
    ++cells[INSTANCES].integer;
    cells[GAIN].real = 1;
    cells[ROWS].count = 2;
    state = INSTANTIATED;
    return cells;
}

static void echo(void) {
    memcpy(&cells[200], &cells[100], 50 * sizeof cells[0]);
    wasSetSinceStep = false;
}

static int allowSet(uint32_t reference) {
    if (state == CONFIGURING) {
        return reference == ROWS;
    }
    if (reference == LEVEL) {
        return state & (INSTANTIATED | INITIALIZING);
    }
    wasSetSinceStep = true;
    return reference != ROWS &&
           state & (INITIALIZING | STEPPING | (reference == GAIN ? INSTANTIATED : 0));
}

/* A size of 0 stands for strings, or for binaries if there are `sizes`. */
static int transfer(bool isSet, const uint32_t* references, size_t count, char* values, size_t size,
                    size_t* sizes, size_t stated) {
    size_t elements = 0;
    note(isSet ? "set" : "get");
    if (!isSet && (wasSetSinceStep || !(state & (STEPPING | ENDED)))) {
        return say(ERROR, "a get in the wrong state, or after a set");
    }
    for (size_t at = 0; at < count; ++at) {
        const uint32_t reference = references[at];
        const size_t length = reference % 100 == MATRIX % 100 ? 2 * cells[ROWS].count : 1;
        char* cell = cells[reference].bytes;
        if (isSet && !allowSet(reference)) {
            return say(ERROR, "a set in the wrong state");
        }
        if (size > 0) {
            char* value = values + elements * size;
            memcpy(isSet ? cell : value, isSet ? value : cell, length * size);
        } else if (isSet) {
            const char* text = ((char**)values)[at];
            cells[reference].size = sizes ? sizes[at] : strlen(text) + 1;
            memcpy(cell, text, cells[reference].size);
        } else {
            ((char**)values)[at] = cell;
            if (sizes) {
                sizes[at] = cells[reference].size;
            }
        }
        elements += length;
    }
    if (isSet && cells[GAIN].real < 0) {
        return say(ERROR, "the gain is negative");
    }
    return elements == stated ? OK : say(ERROR, "a wrong number of values");
}

static int step(double time, double size, bool* ends) {
    if (move("step", STEPPING, STEPPING) != OK || time < cells[TIME].real - 1e-9 ||
        time > cells[TIME].real + 1e-9) {
        return say(ERROR, "a step from the wrong time");
    }
    const int fault = cells[FAULT].integer;
    cells[TIME].real = time + (fault == END_EARLY ? size / 2 : size);
    cells[LEVEL].real += cells[GAIN].real * cells[FLOW].real * size;
    echo();
    *ends = fault == END || fault == END_EARLY;
    state = *ends ? ENDED : STEPPING;
    switch (fault) {
        case WARN:
            return say(WARNING, "the valve is worn");
        case REFUSE:
            return say(ERROR, "the valve is 100%s stuck");
        case DISCARD_STEP:
            return say(DISCARD, "the step is too long");
        case CRASH:
            abort();
        case EXIT:
            exit(0);
        case HANG:
            for (;;) {
            }
    }
    return OK;
}

void* fmi2Instantiate(const char* name, int type, const char* guid, const char* location,
                      const Logger2* callbacks) {
    char folder[4096] = "";
    logger2 = *callbacks;
    if (type != 1 || strncmp(location, "file:///", 8) != 0 || strchr(location, ' ')) {
        return NULL;
    }
    for (size_t from = 7, to = 0; location[from] != '\0'; ++from, ++to) {
        folder[to] = location[from];
        if (location[from] == '%') {
            sscanf(location + from + 1, "%2hhx", (unsigned char*)&folder[to]);
            from += 2;
        }
    }
    return instantiate(guid, folder, "/");
}

void* fmi3InstantiateCoSimulation(const char* name, const char* token, const char* folder,
                                  bool visible, bool logs, bool events, bool early, void* variables,
                                  size_t count, void* environment, Logger3 logger) {
    logger3 = logger;
    return events || early ? NULL : instantiate(token, folder, "");
}

int fmi2DoStep(void* self, double time, double size) {
    bool ends = false;
    const int status = step(time, size, &ends);
    return ends ? DISCARD : status;
}

int fmi2GetBooleanStatus(void* self, int kind, int* value) {
    *value = state == ENDED;
    return kind == 3 ? OK : DISCARD;
}

int fmi2GetRealStatus(void* self, int kind, double* value) {
    *value = cells[TIME].real;
    return kind == 2 ? OK : DISCARD;
}

int fmi3DoStep(void* self, double time, double size, bool forgets, bool* event, bool* ends,
               bool* early, double* reached) {
    const int status = step(time, size, ends);
    *event = *early = false;
    *reached = cells[TIME].real;
    return status;
}

#define MOVE(function, name, from, to) \
    int function(void* self) {         \
        return move(name, from, to);   \
    }
#define LIFE(fmi)                                                           \
    MOVE(fmi##EnterInitializationMode, "enter", INSTANTIATED, INITIALIZING) \
    MOVE(fmi##Terminate, "terminate", STEPPING | ENDED, DONE)               \
    int fmi##ExitInitializationMode(void* self) {                           \
        echo();                                                             \
        return move("exit", INITIALIZING, STEPPING);                        \
    }                                                                       \
    void fmi##FreeInstance(void* self) {                                    \
        note("free");                                                       \
    }
#define ACCESS2(type, size)                                                           \
    int fmi2Set##type(void* self, uint32_t* references, size_t count, char* values) { \
        return transfer(true, references, count, values, size, NULL, count);          \
    }                                                                                 \
    int fmi2Get##type(void* self, uint32_t* references, size_t count, char* values) { \
        return transfer(false, references, count, values, size, NULL, count);         \
    }
#define ACCESS3(type, size)                                                                     \
    int fmi3Set##type(void* self, uint32_t* references, size_t count, char* values, size_t n) { \
        return transfer(true, references, count, values, size, NULL, n);                        \
    }                                                                                           \
    int fmi3Get##type(void* self, uint32_t* references, size_t count, char* values, size_t n) { \
        return transfer(false, references, count, values, size, NULL, n);                       \
    }

int fmi3SetBinary(void* self, uint32_t* references, size_t count, size_t* sizes, char* values,
                  size_t stated) {
    return transfer(true, references, count, values, 0, sizes, stated);
}

int fmi3GetBinary(void* self, uint32_t* references, size_t count, size_t* sizes, char* values,
                  size_t stated) {
    return transfer(false, references, count, values, 0, sizes, stated);
}

LIFE(fmi2)
LIFE(fmi3)
MOVE(fmi2SetupExperiment, "setup", INSTANTIATED, INSTANTIATED)
MOVE(fmi3EnterConfigurationMode, "configure", INSTANTIATED, CONFIGURING)
MOVE(fmi3ExitConfigurationMode, "configured", CONFIGURING, INSTANTIATED)
ACCESS2(Real, 8)
ACCESS2(Integer, 4)
ACCESS2(Boolean, 4)
ACCESS2(String, 0)
ACCESS3(Float32, 4)
ACCESS3(Float64, 8)
ACCESS3(Int8, 1)
ACCESS3(UInt8, 1)
ACCESS3(Int16, 2)
ACCESS3(UInt16, 2)
ACCESS3(Int32, 4)
ACCESS3(UInt32, 4)
ACCESS3(Int64, 8)
ACCESS3(UInt64, 8)
ACCESS3(Boolean, 1)
ACCESS3(String, 0)
