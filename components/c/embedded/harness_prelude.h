/* What each harness starts with, behind the model's own code. */
#include "retick_worker.h"

/* A slip of these kinds in a schedule would give wrong values, not a crash. */
#ifndef __cplusplus
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-conversion"
#endif

#define RETICK_IN_RECORD __attribute__((__may_alias__, __aligned__(1)))
typedef __INT8_TYPE__ RETICK_IN_RECORD retick_int8;
typedef __INT16_TYPE__ RETICK_IN_RECORD retick_int16;
typedef __INT32_TYPE__ RETICK_IN_RECORD retick_int32;
typedef __INT64_TYPE__ RETICK_IN_RECORD retick_int64;
typedef __UINT8_TYPE__ RETICK_IN_RECORD retick_uint8;
typedef __UINT16_TYPE__ RETICK_IN_RECORD retick_uint16;
typedef __UINT32_TYPE__ RETICK_IN_RECORD retick_uint32;
typedef __UINT64_TYPE__ RETICK_IN_RECORD retick_uint64;
#ifdef __SIZEOF_INT128__
__extension__ typedef __int128 RETICK_IN_RECORD retick_int128;
__extension__ typedef unsigned __int128 RETICK_IN_RECORD retick_uint128;
#endif
typedef float RETICK_IN_RECORD retick_float;
typedef double RETICK_IN_RECORD retick_double;

#ifdef __cplusplus
#define RETICK_AS_TYPE_OF(object, value) static_cast<__typeof__(object)>(value)
#else
#define RETICK_AS_TYPE_OF(object, value) (value)
#endif

/* The reply's record while a tick runs, for the functions that a model calls. */
static unsigned char* retick_current __attribute__((__unused__));

__attribute__((__unused__)) static const char* retick_fitting_text(RetickText retick_given,
                                                                   unsigned long retick_room,
                                                                   const char* retick_name) {
    if (retick_given.size >= retick_room) {
        retick_fail("the input '%s' has room for %lu characters, not for %u", retick_name,
                    retick_room - 1, retick_given.size);
    }
    return retick_text(retick_given);
}

__attribute__((__unused__)) static RetickText retick_put_array(const char* retick_bytes,
                                                               unsigned long retick_room) {
    unsigned long retick_size = 0;
    while (retick_size < retick_room && retick_bytes[retick_size] != 0) {
        ++retick_size;
    }
    return retick_put_bytes(retick_bytes, retick_size);
}
