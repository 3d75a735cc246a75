/* Times the C that Esterel v5 made on inputs in memory, and prints the ticks, the CPU seconds and
 * the number of outputs. Standard input has a short for each input of each tick: 0 if it is absent,
 * and else 1 plus twice its value. ports.h includes that C, and defines INPUTS, RESET, REACT and
 * `give`, which sets the inputs without a branch. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long emissions;

#include "ports.h"

int main(int count, char** arguments) {
    const size_t room = count == 2 ? atol(arguments[1]) : 0;
    short* inputs = calloc(room, INPUTS * sizeof(short));
    const size_t ticks = fread(inputs, INPUTS * sizeof(short), room, stdin);
    RESET();
    const clock_t start = clock();
    for (size_t tick = 0; tick < ticks; ++tick) {
        give(inputs + tick * INPUTS);
        REACT();
    }
    printf("%zu %f %ld\n", ticks, (double)(clock() - start) / CLOCKS_PER_SEC, emissions);
    free(inputs);
    return 0;
}
