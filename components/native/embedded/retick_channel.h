/* The memory that retick shares with a worker. Valid C and C++.
 *
 * retick fills in a call and raises `requested`; the worker raises `answered` to match. Whoever
 * waits spins for a moment, and then says that it sleeps and reads the bell, a socket to which the
 * other side writes a byte. No data passes through a descriptor, so a model cannot garble any by
 * printing. */
#ifndef RETICK_CHANNEL_H
#define RETICK_CHANNEL_H

#include <sys/socket.h>
#include <time.h>

#define RETICK_WORKER_OPTION "--retick-worker"

enum { RETICK_AREA_SIZE = 16 << 20, RETICK_MESSAGE_SIZE = 2048, RETICK_COUNTERS = 1 << 21 };
/* The worker's descriptors. */
#define RETICK_MEMORY_DESCRIPTOR 3
#define RETICK_BELL_DESCRIPTOR 4
/* The operation that ends a trace's process. */
#define RETICK_END 4U

/* What each side writes often has a cache line of its own. */
typedef struct RetickChannel {
    unsigned requested __attribute__((aligned(128)));
    unsigned operation;
    unsigned count;
    unsigned workerSleeps;
    unsigned mutant;

    unsigned answered __attribute__((aligned(128)));
    unsigned callerSleeps;
    /* Whether the trace's process is gone, and then its status as `waitpid` gives it. */
    unsigned hasEnded;
    int status;
    unsigned answeredDone;

    unsigned done __attribute__((aligned(128)));
    unsigned blamesLastTick;
    unsigned isEndless;
    char message[RETICK_MESSAGE_SIZE];

    unsigned char request[RETICK_AREA_SIZE] __attribute__((aligned(128)));
    unsigned char reply[RETICK_AREA_SIZE];
    char requestTexts[RETICK_AREA_SIZE];
    char replyTexts[RETICK_AREA_SIZE];
    unsigned long long counts[RETICK_COUNTERS];
} RetickChannel;

/* A journal, from which a worker can run alone, is a list of these, each followed by its bytes. */
typedef struct RetickJournalEntry {
    unsigned operation;
    unsigned count;
    unsigned requestSize;
    unsigned textSize;
} RetickJournalEntry;

/* Spinning pays only while the other side has a core, so each spin in vain doubles the number of
 * waits that go straight to sleep. */
typedef struct RetickPatience {
    unsigned penalty;
    unsigned skips;
} RetickPatience;

static inline unsigned retick_load(const unsigned* word) {
    return __atomic_load_n(word, __ATOMIC_SEQ_CST);
}

static inline long long retick_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* Tells whether the word changed within about the time that a sleep and a wake-up would take. */
static inline int retick_spin(const unsigned* word, unsigned from, RetickPatience* patience) {
    const long long limit = 25000;
    long long start = 0;
    unsigned round = 0;
    if (patience->skips > 0) {
        --patience->skips;
        return retick_load(word) != from;
    }
    while (retick_load(word) == from) {
#if defined(__x86_64__) || defined(__i386__)
        __builtin_ia32_pause();
#endif
        if (++round == 64) {
            start = retick_nanoseconds();
        } else if (round % 64 == 0 && retick_nanoseconds() - start > limit) {
            patience->penalty = patience->penalty < 512 ? 2 * patience->penalty + 1 : 1023;
            patience->skips = patience->penalty;
            return 0;
        }
    }
    patience->penalty /= 2;
    return 1;
}

static inline void retick_post(unsigned* word, unsigned value, unsigned* otherSleeps, int bell) {
    __atomic_store_n(word, value, __ATOMIC_SEQ_CST);
    if (retick_load(otherSleeps) != 0) {
        __atomic_store_n(otherSleeps, 0, __ATOMIC_SEQ_CST);
        /* NOLINTNEXTLINE(modernize-use-nullptr): this is C too. */
        sendto(bell, "", 1, MSG_NOSIGNAL | MSG_DONTWAIT, NULL, 0);
    }
}

#endif
