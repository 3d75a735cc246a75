/* The inside of a worker. Valid C and C++: it is linked with each model, and is part of retick too.
 *
 *     PROGRAM --retick-worker HANDLER [JOURNAL]
 *
 * The first process runs none of the model's code, not even its constructors. It forks a process
 * for each trace and reports how that ended. With a journal, as under gdb, it makes the journal's
 * calls itself.
 *
 * A model may well define `read`, `send`, `close`, `kill` or `signal`, so those are avoided. */
#include "retick_worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "retick_channel.h"
#include "retick_switches.h"

typedef void (*RetickHandler)(const RetickCall*);

typedef struct LastingText {
    struct LastingText* next;
    char* text;
} LastingText;

enum { LASTING_BUCKETS = 1 << 16, LONG_CALL = 256 };
/* A mutant's tick is endless once it has burnt so many tanks of fuel. */
enum { TANK = 1 << 22, TANKS_PER_TICK = 16 };

unsigned retick_mutant;
unsigned long long* retick_counts;
unsigned retick_fuel = TANK;

static RetickChannel* channel;
static int bell = -1;
static FILE* journal;
static volatile pid_t traceProcess;
static unsigned long replyTextSize;
static LastingText* lastingTexts[LASTING_BUCKETS];

void retick_blame_last_tick(void) {
    channel->blamesLastTick = 1;
}

void retick_fail(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (bell < 0) {
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    } else {
        vsnprintf(channel->message, sizeof channel->message, format, arguments);
    }
    va_end(arguments);
    fflush(stdout);
    _exit(1);
}

void retick_refuel(void) {
    static unsigned request, tick, tanks;
    tanks = request == channel->requested && tick == channel->done ? tanks + 1 : 0;
    request = channel->requested;
    tick = channel->done;
    retick_fuel = TANK;
    if (retick_mutant != 0 && tanks == TANKS_PER_TICK) {
        channel->isEndless = 1;
        retick_fail("the tick has not ended after %d tests", TANK * TANKS_PER_TICK);
    }
}

const char* retick_text(RetickText text) {
    return channel->requestTexts + text.offset;
}

char* retick_lasting_text(RetickText text) {
    return retick_lasting_bytes(retick_text(text), text.size);
}

/* Equal texts share one copy, so that a long trace needs little memory. */
char* retick_lasting_bytes(const char* bytes, unsigned size) {
    unsigned hash = 0;
    for (unsigned at = 0; at < size; ++at) {
        hash = hash * 31 + (unsigned char)bytes[at];
    }
    LastingText** bucket = &lastingTexts[hash % LASTING_BUCKETS];
    if (*bucket != NULL && strcmp((*bucket)->text, bytes) == 0) {
        return (*bucket)->text;
    }
    LastingText* entry = (LastingText*)malloc(sizeof(LastingText) + size + 1);
    if (entry == NULL) {
        retick_fail("there is no memory left for a string");
    }
    entry->next = *bucket;
    entry->text = (char*)memcpy(entry + 1, bytes, size + 1);
    *bucket = entry;
    return entry->text;
}

RetickText retick_put_bytes(const void* bytes, unsigned long size) {
    const RetickText text = {(unsigned)replyTextSize, (unsigned)size};
    if (size >= RETICK_AREA_SIZE - replyTextSize) {
        retick_fail("the strings of one tick are longer than %d MB", RETICK_AREA_SIZE >> 20);
    }
    if (size > 0) {
        memcpy(channel->replyTexts + replyTextSize, bytes, size);
    }
    replyTextSize += size;
    channel->replyTexts[replyTextSize++] = '\0';
    return text;
}

RetickText retick_put_string(const char* text) {
    return retick_put_bytes(text, text == NULL ? 0 : strlen(text));
}

int retick_reply_is_full(void) {
    return replyTextSize > RETICK_AREA_SIZE / 16;
}

static void awaitRequest(void) {
    static RetickPatience patience;
    const unsigned last = channel->answered;
    /* Many ticks take long to read, and spinning all that time would double the cost of a run. */
    if (channel->answeredDone < LONG_CALL && retick_spin(&channel->requested, last, &patience)) {
        return;
    }
    while (1) {
        char rings[16];
        __atomic_store_n(&channel->workerSleeps, 1, __ATOMIC_SEQ_CST);
        if (retick_load(&channel->requested) != last) {
            return;
        }
        const ssize_t count = recvfrom(bell, rings, sizeof rings, 0, NULL, NULL);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            _exit(0);
        }
    }
}

static void answer(void) {
    channel->answeredDone = channel->done;
    retick_post(&channel->answered, channel->requested, &channel->callerSleeps, bell);
    channel->done = 0;
}

static void makeCall(RetickHandler handle, unsigned operation, unsigned count) {
    const RetickCall call = {operation, count, &channel->done, channel->request, channel->reply};
    replyTextSize = 0;
    handle(&call);
}

static void onTermination(void (*handler)(int)) {
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = handler;
    sigaction(SIGTERM, &action, NULL);
}

static void endWithTrace(int number) {
    if (traceProcess > 0 && syscall(SYS_kill, traceProcess, SIGKILL) == 0) {
        waitpid(traceProcess, NULL, 0);
    }
    _exit(128 + number);
}

/* Returns in the process of each trace. */
static void forkForEachTrace(void) {
    onTermination(endWithTrace);
    while (1) {
        awaitRequest();
        const unsigned request = channel->requested;
        if (channel->operation != RETICK_RESET) {
            answer();
            continue;
        }
        channel->hasEnded = 0;
        channel->done = 0;
        channel->blamesLastTick = 0;
        channel->isEndless = 0;
        channel->message[0] = '\0';
        traceProcess = fork();
        if (traceProcess == 0) {
            onTermination(SIG_DFL);
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            retick_mutant = channel->mutant;
            retick_counts = channel->counts;
            return;
        }
        if (traceProcess < 0) {
            snprintf(channel->message, sizeof channel->message, "cannot start a process: %s",
                     strerror(errno));
        }
        while (traceProcess > 0 && waitpid(traceProcess, &channel->status, 0) < 0 &&
               errno == EINTR) {
        }
        traceProcess = 0;
        channel->hasEnded = 1;
        if (request == channel->requested && request != channel->answered) {
            answer();
        }
    }
}

static int isWorker(int count, char** arguments) {
    return count >= 3 && strcmp(arguments[1], RETICK_WORKER_OPTION) == 0;
}

static void startWorker(int count, char** arguments) {
    /* What is printed just before a crash is what the user needs most. */
    setvbuf(stdout, NULL, _IONBF, 0);
    if (count > 3) {
        journal = fopen(arguments[3], "rb");
        channel = (RetickChannel*)mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (journal == NULL || channel == MAP_FAILED) {
            retick_fail("cannot read '%s': %s", arguments[3], strerror(errno));
        }
        return;
    }
    channel = (RetickChannel*)mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED,
                                   RETICK_MEMORY_DESCRIPTOR, 0);
    if (channel == MAP_FAILED) {
        retick_fail("cannot map the worker's memory: %s", strerror(errno));
    }
    syscall(SYS_close, RETICK_MEMORY_DESCRIPTOR);
    bell = RETICK_BELL_DESCRIPTOR;
    fcntl(bell, F_SETFD, FD_CLOEXEC);
    const struct rlimit noCoreFile = {0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    prctl(PR_SET_NAME, "retick-worker");
    forkForEachTrace();
}

/* gdb stops here. */
__attribute__((noinline, used)) static void retick_before_last_call(void) {
    __asm__ volatile("");
}

static void replayJournal(RetickHandler handle) {
    RetickJournalEntry entry;
    while (fread(&entry, sizeof entry, 1, journal) == 1) {
        if (entry.requestSize > RETICK_AREA_SIZE || entry.textSize > RETICK_AREA_SIZE ||
            fread(channel->request, 1, entry.requestSize, journal) != entry.requestSize ||
            fread(channel->requestTexts, 1, entry.textSize, journal) != entry.textSize) {
            retick_fail("the journal is damaged");
        }
        const int next = ungetc(fgetc(journal), journal);
        if (next == EOF) {
            retick_before_last_call();
        }
        channel->done = 0;
        makeCall(handle, entry.operation, entry.count);
    }
}

static void serve(RetickHandler handle) {
    if (journal != NULL) {
        replayJournal(handle);
        return;
    }
    while (channel->operation != RETICK_END) {
        makeCall(handle, channel->operation, channel->count);
        answer();
        awaitRequest();
    }
}

#ifndef RETICK_BUILT_IN

__attribute__((constructor(101))) static void beforeConstructors(int count, char** arguments) {
    if (!isWorker(count, arguments)) {
        retick_fail("this program is a worker, which only retick can run");
    }
    startWorker(count, arguments);
}

/* The linker calls this in the place of `main`, so the model may have one of its own. */
#ifdef __cplusplus
extern "C"
#endif
    int
    __wrap_main(void) {
    serve(retick_handle);
    return 0;
}

#endif
