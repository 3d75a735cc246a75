#include <stdbool.h>

typedef struct {
    double level;
    bool runs;
} Pump;

void pump_reset(Pump* pump);
void pump_step(Pump* pump);
