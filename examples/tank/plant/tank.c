/* A tank that a pump fills and a drain empties. It has just those functions of FMI 3 that a run
 * needs, where an FMU from a modelling tool has all of them. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

static const double AREA = 2;      /* square metres */
static const double PUMP_FLOW = 1; /* cubic metres per second */

enum { TIME, DRAIN, LEVEL, REALS };
enum { OK };

typedef struct {
    double reals[REALS];
    bool pump;
} Tank;

int fmi3DoStep(Tank* tank, double time, double step, bool forgets, bool* needsEvent, bool* ends,
               bool* isEarly, double* reached) {
    const double flow = (tank->pump ? PUMP_FLOW : 0) - tank->reals[DRAIN];
    const double level = tank->reals[LEVEL] + flow * step / AREA;
    tank->reals[LEVEL] = level > 0 ? level : 0;
    *reached = tank->reals[TIME] = time + step;
    *needsEvent = *ends = *isEarly = false;
    return OK;
}

int fmi3GetFloat64(Tank* tank, const uint32_t* references, size_t count, double* values) {
    for (size_t at = 0; at < count; ++at) {
        values[at] = tank->reals[references[at]];
    }
    return OK;
}

int fmi3SetFloat64(Tank* tank, const uint32_t* references, size_t count, const double* values) {
    for (size_t at = 0; at < count; ++at) {
        tank->reals[references[at]] = values[at];
    }
    return OK;
}

int fmi3SetBoolean(Tank* tank, const uint32_t* references, size_t count, const bool* values) {
    tank->pump = values[0];
    return OK;
}

Tank* fmi3InstantiateCoSimulation(void) {
    return calloc(1, sizeof(Tank));
}

int fmi3EnterInitializationMode(Tank* tank) {
    return OK;
}

int fmi3ExitInitializationMode(Tank* tank) {
    return OK;
}

int fmi3Terminate(Tank* tank) {
    return OK;
}

void fmi3FreeInstance(Tank* tank) {
    free(tank);
}
