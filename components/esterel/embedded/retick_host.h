/* Between retick and the shared library that holds a program's host code. Valid C and C++. */
#ifndef RETICK_HOST_H
#define RETICK_HOST_H

/* One argument or result. A zero byte follows the bytes of a string or of a host type. */
typedef struct RetickSlot {
    union {
        long long integer;
        double real;
    } number;
    const char* bytes;
    unsigned long size;
} RetickSlot;

typedef struct RetickHostCall {
    unsigned routine;
    const RetickSlot* in;
    /* The result, or else the reference arguments. Only their numbers count. */
    RetickSlot* out;
    /* Copies the bytes of a result. */
    void (*setBytes)(int slot, const void* bytes, unsigned long size);
    /* A copy of a string argument that stays valid, for code that keeps the pointer. */
    char* (*keep)(const RetickSlot* text);
    /* Does not return. */
    void (*fail)(const char* format, ...);
} RetickHostCall;

/* The library's one entry point is `void retick_call_host(const RetickHostCall*)`. */

#endif
