/* A model with 8 inputs and 8 outputs, and the flat JSON in which its child and driver talk. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kPorts = 8, kPurePorts = 6, kAbsent = -1 };

/* Reads {"I0":true,"I7":12} into cells that are kAbsent, 1 for a pure signal, or the value. */
static inline void read_ports(const char* line, int* cells) {
    for (int port = 0; port < kPorts; ++port) {
        cells[port] = kAbsent;
    }
    while ((line = strchr(line, ':')) != NULL) {
        const int port = line[-2] - '0';
        line += line[1] == ' ' ? 2 : 1;
        cells[port] = *line == 't' ? 1 : atoi(line);
    }
}

static inline void write_ports(FILE* out, char prefix, const int* cells) {
    const char* separator = "";
    putc('{', out);
    for (int port = 0; port < kPorts; ++port) {
        if (cells[port] != kAbsent) {
            fprintf(out, port < kPurePorts ? "%s\"%c%d\":true" : "%s\"%c%d\":%d", separator, prefix,
                    port, cells[port]);
            separator = ",";
        }
    }
    fputs("}\n", out);
    fflush(out);
}
