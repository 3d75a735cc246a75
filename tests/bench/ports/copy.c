/* An FMI 3 FMU that copies inputs to outputs. Port 2n is an input and port 2n + 1 its output.
 * Each has LENGTH elements, and there are PORTS of each kind. */
#include <stdlib.h>
#include <string.h>

#define ACCESSORS(Name, Element, take)                                                        \
    static Element held##Name[PORTS][LENGTH];                                                 \
    int fmi3Set##Name(void* self, const unsigned* ports, size_t count, const Element* from) { \
        for (size_t port = 0; port < count; ++port) {                                         \
            for (Element* to = held##Name[ports[port] / 2];                                   \
                 to < held##Name[ports[port] / 2] + LENGTH; ++to, ++from) {                   \
                take;                                                                         \
            }                                                                                 \
        }                                                                                     \
        return 0;                                                                             \
    }                                                                                         \
    int fmi3Get##Name(void* self, const unsigned* ports, size_t count, Element* to) {         \
        for (size_t port = 0; port < count; ++port) {                                         \
            memcpy(to + port * LENGTH, held##Name[ports[port] / 2], LENGTH * sizeof *to);     \
        }                                                                                     \
        return 0;                                                                             \
    }

typedef char* Text;
ACCESSORS(UInt16, unsigned short, *to = *from)
ACCESSORS(Float64, double, *to = *from)
ACCESSORS(String, Text, *to = strcpy(*to ? *to : malloc(64), *from))

void* fmi3InstantiateCoSimulation(void) {
    return heldString;
}

#define SUCCEEDS(name) \
    int name(void) {   \
        return 0;      \
    }
SUCCEEDS(fmi3EnterInitializationMode)
SUCCEEDS(fmi3ExitInitializationMode)
SUCCEEDS(fmi3DoStep)
SUCCEEDS(fmi3Terminate)
SUCCEEDS(fmi3FreeInstance)
