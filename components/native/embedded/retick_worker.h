/* What code inside a worker process provides and may call. Valid C and C++. It includes nothing,
 * so that it cannot collide with the names of a model. */
#ifndef RETICK_WORKER_H
#define RETICK_WORKER_H

#ifdef __cplusplus
extern "C" {
#endif

/* Each trace has a new process, whose first call is RETICK_RESET. Other numbers are free. */
/* NOLINTNEXTLINE(performance-enum-size): C has no base types. */
enum { RETICK_RESET = 1, RETICK_TICKS = 2, RETICK_FINISH = 3, RETICK_FIRST_FREE = 16 };

typedef struct RetickCall {
    unsigned operation;
    /* The number of ticks, or whatever else the operation makes of it. */
    unsigned count;
    /* To be raised after each tick. It tells where a crash was, and restarts the time-out. */
    volatile unsigned* done;
    const unsigned char* in;
    unsigned char* out;
} RetickCall;

/* How a text lies in a request or a reply. A zero byte follows its `size` bytes. */
typedef struct RetickText {
    unsigned offset;
    unsigned size;
} RetickText;

/* Defined by the harness of a model. */
void retick_handle(const RetickCall* call);

/* The bytes of a text in the request. Valid until the call returns. */
const char* retick_text(RetickText text);
/* A copy that stays valid, for a model that keeps the pointer. */
char* retick_lasting_text(RetickText text);
char* retick_lasting_bytes(const char* bytes, unsigned size);
/* Copies bytes, or a string, into the reply. A null string is empty. */
RetickText retick_put_bytes(const void* bytes, unsigned long size);
RetickText retick_put_string(const char* text);
/* Whether the reply holds so much text that RETICK_TICKS should return early. */
int retick_reply_is_full(void);

/* Says that the failure to come belongs to the tick before the one being run. */
void retick_blame_last_tick(void);
/* Ends the call and the process. The message becomes that of an Error. */
void retick_fail(const char* format, ...) __attribute__((noreturn, format(printf, 1, 2)));

#ifdef __cplusplus
}
#endif
#endif
