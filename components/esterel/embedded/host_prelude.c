/* What Esterel v5's generated code provides to the header, and the helpers of the calls below. They
 * come first, where no macro of the header can reach them. */
#include <stdio.h>
#include <string.h>

#include "retick_worker.h"

#ifndef STRLEN
#define STRLEN 81
#endif
#define BASIC_TYPES_DEFINED
typedef int boolean;
typedef int integer;
typedef char* string;
#define _true 1
#define _false 0

typedef union RetickSlot {
    long long integer;
    double real;
    RetickText text;
} RetickSlot;

static const RetickSlot* retick_in;
static RetickSlot* retick_out;

static boolean retick_get_boolean(int slot) {
    return retick_in[slot].integer != 0;
}
static integer retick_get_integer(int slot) {
    return (integer)retick_in[slot].integer;
}
static float retick_get_float(int slot) {
    return (float)retick_in[slot].real;
}
static double retick_get_double(int slot) {
    return retick_in[slot].real;
}
static string retick_get_string(int slot) {
    return retick_lasting_text(retick_in[slot].text);
}
static unsigned long retick_size(int slot) {
    return retick_in[slot].text.size;
}
/* What was never written has no bytes, and is all zeros. */
static void retick_get_bytes(int slot, void* bytes, unsigned long size) {
    memset(bytes, 0, size);
    memcpy(bytes, retick_text(retick_in[slot].text),
           retick_size(slot) < size ? retick_size(slot) : size);
}

static void retick_set_boolean(int slot, boolean value) {
    retick_out[slot].integer = value != 0;
}
static void retick_set_integer(int slot, integer value) {
    retick_out[slot].integer = value;
}
static void retick_set_float(int slot, float value) {
    retick_out[slot].real = value;
}
static void retick_set_double(int slot, double value) {
    retick_out[slot].real = value;
}
static void retick_set_string(int slot, const char* value) {
    retick_out[slot].text = retick_put_string(value);
}
static void retick_set_bytes(int slot, const void* bytes, unsigned long size) {
    retick_out[slot].text = retick_put_bytes(bytes, size);
}

static void retick_dispatch(unsigned routine);

void retick_handle(const RetickCall* call) {
    retick_in = (const RetickSlot*)call->in;
    retick_out = (RetickSlot*)call->out;
    if (call->operation >= RETICK_FIRST_FREE) {
        retick_dispatch(call->operation - RETICK_FIRST_FREE);
    }
}
