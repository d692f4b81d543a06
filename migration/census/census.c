#include "census.h"

#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static census_entry *_Atomic called;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* By the library's name, since a plug-in may have loaded it outside the global scope. */
static void introduce(census_entry *entry) {
    void *library = dlopen(entry->library, RTLD_LAZY | RTLD_NOLOAD), *nothing = NULL;
    void *function = library ? dlsym(library, entry->name) : NULL;
    if (!function)
        errx(127, "%s was called, but %s is not loaded", entry->name, entry->library);
    if (!atomic_compare_exchange_strong(&entry->function, &nothing, function))
        return;
    entry->next = called;
    while (!atomic_compare_exchange_weak(&called, &entry->next, entry))
        continue;
}

census_visit census_enter(census_entry *entry) {
    if (!entry->function)
        introduce(entry);
    entry->calls++;
    return (census_visit){entry, now()};
}

void census_leave(const census_visit *visit) {
    visit->entry->nanoseconds += now() - visit->start;
}

static void start_afresh(void) {
    for (census_entry *entry = called; entry; entry = entry->next)
        entry->calls = entry->nanoseconds = 0;
}

__attribute__((constructor)) static void prepare_for_fork(void) {
    pthread_atfork(NULL, NULL, start_afresh);
}

static int by_time(const void *a, const void *b) {
    int64_t first = ((const census_entry *)a)->nanoseconds,
            second = ((const census_entry *)b)->nanoseconds;
    return (first < second) - (first > second);
}

__attribute__((destructor)) static void report(void) {
    census_entry *const first = called;
    size_t room = 1, count = 0;
    for (const census_entry *entry = first; entry; entry = entry->next)
        room++;
    census_entry *list = malloc(room * sizeof *list);
    for (const census_entry *entry = first; entry && list; entry = entry->next)
        if (entry->calls > 0)
            list[count++] = (census_entry){
                .name = entry->name, .calls = entry->calls, .nanoseconds = entry->nanoseconds};
    if (count > 0) {
        qsort(list, count, sizeof *list, by_time);
        flockfile(stderr);
        fprintf(stderr, "wick-run: legacy calls of %s, process %d\n%12s %12s %10s  function\n",
                program_invocation_short_name, getpid(), "calls", "total (us)", "each (ns)");
        for (const census_entry *entry = list; entry < list + count; entry++)
            fprintf(stderr, "%12" PRId64 " %12" PRId64 " %10" PRId64 "  %s\n", entry->calls,
                    entry->nanoseconds / 1000, entry->nanoseconds / entry->calls, entry->name);
        funlockfile(stderr);
    }
    free(list);
}
