/* What Esterel v5's generated code provides to the header. retick_host.h stands in front. */
#include <stdio.h>
#include <string.h>

#ifndef STRLEN
#define STRLEN 81
#endif
#define BASIC_TYPES_DEFINED
typedef int boolean;
typedef int integer;
typedef char* string;
#define _true 1
#define _false 0
