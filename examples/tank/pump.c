/* Keeps the level of a tank between 1 m and 2 m. */
#include "pump.h"

void pump_reset(Pump* pump) {
    pump->runs = false;
}

void pump_step(Pump* pump) {
    if (pump->level <= 1.0) {
        pump->runs = true;
    } else if (pump->level >= 2.0) {
        pump->runs = false;
    }
}
