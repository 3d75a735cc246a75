/* An FMI 2 FMU that does next to nothing, so that timing it shows the cost of the importer.
 * Value references 0 to 7 are its inputs, and 8 to 15 its outputs. */
#include <stdlib.h>

enum { A, B, R, ADD, COUNT, CLEAR, X, Y, O, HAS_A, HAS_B, WRAPS, IS_ODD, IS_ZERO, SUM, TOTAL, ALL };

int fmi2DoStep(int* v, double time, double step, int forgets) {
    const int hadBoth = v[HAS_A] && v[HAS_B];
    v[HAS_A] = !v[R] && (v[HAS_A] || v[A]);
    v[HAS_B] = !v[R] && (v[HAS_B] || v[B]);
    v[O] = !hadBoth && v[HAS_A] && v[HAS_B];
    v[SUM] = v[CLEAR] ? 0 : (v[SUM] + (v[ADD] ? v[X] + v[Y] : 0)) & 0xffff;
    v[WRAPS] = v[COUNT] && v[TOTAL] == 255;
    v[TOTAL] = (v[TOTAL] + v[COUNT]) & 0xff;
    v[IS_ODD] = v[SUM] & 1;
    v[IS_ZERO] = v[SUM] == 0;
    return 0;
}

int fmi2SetInteger(int* v, const unsigned* references, size_t count, const int* values) {
    for (size_t at = 0; at < count; ++at) {
        v[references[at]] = values[at];
    }
    return 0;
}

int fmi2GetInteger(int* v, const unsigned* references, size_t count, int* values) {
    for (size_t at = 0; at < count; ++at) {
        values[at] = v[references[at]];
    }
    return 0;
}

int* fmi2Instantiate(void) {
    return calloc(ALL, sizeof(int));
}

void fmi2FreeInstance(int* v) {
    free(v);
}

#define SUCCEEDS(name) \
    int name(void) {   \
        return 0;      \
    }
SUCCEEDS(fmi2SetupExperiment)
SUCCEEDS(fmi2EnterInitializationMode)
SUCCEEDS(fmi2ExitInitializationMode)
SUCCEEDS(fmi2Terminate)
