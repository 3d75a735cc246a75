/* The child in C. It flushes each answer, as the json protocol asks. */
#include "mixer.h"

int main(void) {
    char line[256];
    int total = 0;
    while (fgets(line, sizeof line, stdin) != NULL) {
        int in[kPorts];
        int out[kPorts];
        read_ports(line, in);
        for (int port = 0; port < kPorts; ++port) {
            total = (total + in[port] + 1) % 1000;
            out[port] = total % 2 == 0 ? kAbsent : port < kPurePorts ? 1 : total;
        }
        write_ports(stdout, 'O', out);
    }
    return 0;
}
