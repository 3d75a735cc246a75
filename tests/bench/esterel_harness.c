/* Checks the C that Esterel v5 made against an ESO trace on standard input, read with fscanf.
 * ports.h includes that C, and defines REACT, RESET, INPUTS and OUTPUTS for the module. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kText = 128, kSlots = 1024 };

typedef struct Port {
    const char* name;
    void (*give)(const char* value);
    /* The last tick in which it was emitted. */
    long emitted;
    int number;
    int isText;
    char text[kText];
} Port;

static long tick = 1;
static long emissions;

static int numberOf(const char* value) {
    return value[0] == 't' ? 1 : atoi(value);
}

static void emit(Port* port, int number) {
    emissions += port->emitted != tick;
    port->emitted = tick;
    port->number = number;
}

static void emitText(Port* port, const char* text) {
    emit(port, 0);
    port->isText = 1;
    strncpy(port->text, text, kText - 1);
}

#include "ports.h"

/* Inputs and outputs, each hashed by name. */
static Port* slots[2][kSlots];

static Port** slotOf(int isOutput, const char* name) {
    unsigned hash = 0;
    for (const char* at = name; *at != '\0'; ++at) {
        hash = hash * 31 + (unsigned char)*at;
    }
    Port** slot = &slots[isOutput][hash % kSlots];
    while (*slot != NULL && strcmp((*slot)->name, name) != 0) {
        slot = &slots[isOutput][++hash % kSlots];
    }
    return slot;
}

/* Cuts the value off a word such as N(3). A string may hold blanks, and then goes on behind it. */
static char* takeValue(char* word) {
    char* value = strchr(word, '(');
    if (value == NULL) {
        return "";
    }
    *value++ = '\0';
    if (*value == '"' && strchr(++value, '"') == NULL) {
        fscanf(stdin, "%100[^)])", value + strlen(value));
    }
    value[strcspn(value, "\")")] = '\0';
    return value;
}

static int matches(const Port* port, const char* value) {
    return port->emitted == tick &&
           (port->isText ? strcmp(port->text, value) == 0 : port->number == numberOf(value));
}

int main(void) {
    Port* ports[2][kSlots] = {{INPUTS}, {OUTPUTS}};
    for (int side = 0; side < 2; ++side) {
        for (Port** port = ports[side]; *port != NULL; ++port) {
            *slotOf(side, (*port)->name) = *port;
        }
    }
    long mismatches = 0;
    int isOutput = 0;
    char word[2 * kText];
    while (fscanf(stdin, "%127s", word) == 1) {
        if (word[0] == '!') {
            fscanf(stdin, "%*[^\n]");
            RESET();
        } else if (word[0] == '%') {
            if (fscanf(stdin, "%127s", word) == 1 && strcmp(word, "Output:") == 0) {
                REACT();
                isOutput = 1;
            } else {
                fscanf(stdin, "%*[^\n]");
            }
        } else if (word[0] == ';') {
            mismatches += emissions != 0;
            emissions = 0;
            isOutput = 0;
            ++tick;
        } else {
            const char* value = takeValue(word);
            Port* port = *slotOf(isOutput, word);
            if (isOutput) {
                mismatches += !matches(port, value);
                --emissions;
            } else {
                port->give(value);
            }
        }
    }
    printf("%ld ticks, %ld mismatches\n", tick - 1, mismatches);
    return 0;
}
