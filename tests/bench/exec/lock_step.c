/* The baseline: lock_step TRACE.eso COMMAND... writes a tick, waits for the answer, and compares.
 */
#include <unistd.h>

#include "mixer.h"

/* Reads one tick's inputs and expected outputs. 0 at the end of the file. */
static int read_tick(FILE* trace, int* in, int* expected) {
    char word[64];
    for (int port = 0; port < kPorts; ++port) {
        in[port] = expected[port] = kAbsent;
    }
    while (fscanf(trace, "%63s", word) == 1) {
        if (word[0] == ';') {
            return 1;
        }
        if ((word[0] == 'I' || word[0] == 'O') && word[1] >= '0' && word[1] < '0' + kPorts) {
            (word[0] == 'I' ? in : expected)[word[1] - '0'] = word[2] == '(' ? atoi(word + 3) : 1;
        }
    }
    return 0;
}

int main(int count, char** arguments) {
    int requests[2];
    int answers[2];
    if (count < 3 || pipe(requests) != 0 || pipe(answers) != 0) {
        return 2;
    }
    if (fork() == 0) {
        dup2(requests[0], 0);
        dup2(answers[1], 1);
        close(requests[1]);
        execvp(arguments[2], arguments + 2);
        _exit(127);
    }
    close(answers[1]);
    FILE* trace = fopen(arguments[1], "r");
    FILE* to_child = fdopen(requests[1], "w");
    FILE* from_child = fdopen(answers[0], "r");
    int in[kPorts];
    int expected[kPorts];
    int observed[kPorts];
    char line[256];
    long ticks = 0;
    for (; read_tick(trace, in, expected); ++ticks) {
        write_ports(to_child, 'I', in);
        if (fgets(line, sizeof line, from_child) == NULL) {
            return 2;
        }
        read_ports(line, observed);
        if (memcmp(expected, observed, sizeof expected) != 0) {
            return 1;
        }
    }
    printf("%ld\n", ticks);
    return 0;
}
