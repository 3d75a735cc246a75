/* The controller under test: heats below the set point, with two degrees of hysteresis. */
#include <stdbool.h>

typedef struct {
    int setpoint;
    int temperature;
    bool heating;
} Thermostat;

void thermostat_step(Thermostat* t) {
    if (t->temperature < t->setpoint - 1) {
        t->heating = true;
    } else if (t->temperature > t->setpoint + 1) {
        t->heating = false;
    }
}
