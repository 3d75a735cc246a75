/* What Esterel v5's generated code provides to the header, and the helpers of the calls below. They
 * come first, where no macro of the header can reach them. retick_host.h stands in front. */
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

static const RetickHostCall* retick_call;
static void (*retick_fail)(const char* format, ...);

static inline boolean retick_get_boolean(int slot) {
    return retick_call->in[slot].number.integer != 0;
}
static inline integer retick_get_integer(int slot) {
    return (integer)retick_call->in[slot].number.integer;
}
static inline float retick_get_float(int slot) {
    return (float)retick_call->in[slot].number.real;
}
static inline double retick_get_double(int slot) {
    return retick_call->in[slot].number.real;
}
static inline string retick_get_string(int slot) {
    return retick_call->keep(&retick_call->in[slot]);
}
static inline unsigned long retick_size(int slot) {
    return retick_call->in[slot].size;
}
/* What was never written has no bytes, and is all zeros. */
static inline void retick_get_bytes(int slot, void* bytes, unsigned long size) {
    memset(bytes, 0, size);
    memcpy(bytes, retick_call->in[slot].bytes, retick_size(slot) < size ? retick_size(slot) : size);
}

static inline void retick_set_boolean(int slot, boolean value) {
    retick_call->out[slot].number.integer = value != 0;
}
static inline void retick_set_integer(int slot, integer value) {
    retick_call->out[slot].number.integer = value;
}
static inline void retick_set_float(int slot, float value) {
    retick_call->out[slot].number.real = value;
}
static inline void retick_set_double(int slot, double value) {
    retick_call->out[slot].number.real = value;
}
static inline void retick_set_bytes(int slot, const void* bytes, unsigned long size) {
    retick_call->setBytes(slot, bytes, size);
}
static inline void retick_set_string(int slot, const char* value) {
    retick_set_bytes(slot, value != NULL ? value : "", value != NULL ? strlen(value) : 0);
}

static void retick_dispatch(unsigned routine);

void retick_call_host(const RetickHostCall* call) {
    retick_call = call;
    retick_fail = call->fail;
    retick_dispatch(call->routine);
}
