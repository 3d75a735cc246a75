/* Between retick and the shared library that holds a program's host code. Valid C and C++.
 * The names are such that no macro of the user's header meets them. */
#ifndef RETICK_HOST_H
#define RETICK_HOST_H

typedef union RetickNumber {
    long long retick_integer;
    double retick_real;
} RetickNumber;

/* A slot is an argument. The result goes to slot 0, and a reference argument back to its own. All
 * memory is aligned for any type, and lasts until the call ends. */
typedef struct RetickHost {
    RetickNumber* retick_numbers;
    /* How many bytes the argument has: none, if it was never written. */
    unsigned long (*retick_size)(int slot);
    /* A copy of the argument's bytes, filled up with zeros. */
    void* (*retick_bytes)(int slot, unsigned long size);
    /* A copy of a string argument that stays valid, for code that keeps the pointer. */
    char* (*retick_text)(int slot);
    /* Zeros. What they have become when the call ends is the slot's result, unless that is -1. */
    void* (*retick_room)(int slot, unsigned long size);
    void (*retick_set_text)(int slot, const char* text);
    /* Does not return. */
    void (*retick_fail)(const char* format, ...);
} RetickHost;

/* The library's one entry point is `void retick_call_host(unsigned routine, const RetickHost*)`. */

#endif
