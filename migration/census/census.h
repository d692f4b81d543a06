/* The library that `wick-run --census` puts before libTH and libTHC, to count and time calls. */
#ifndef CENSUS_H
#define CENSUS_H

#include <stdatomic.h>
#include <stdint.h>

typedef struct census_entry {
    const char *name, *library;
    void *_Atomic function;
    _Atomic int64_t calls, nanoseconds;
    struct census_entry *next;
} census_entry;

typedef struct {
    census_entry *entry;
    int64_t start;
} census_visit;

__attribute__((visibility("hidden"))) census_visit census_enter(census_entry *entry);
__attribute__((visibility("hidden"))) void census_leave(const census_visit *visit);

/* Declares `real_function`. A call that ends in a longjmp or a throw counts, but adds no time. */
#define COUNT_CALL(Library, symbol) \
    static census_entry census_own = {.name = #symbol, .library = "lib" #Library ".so.0"}; \
    __attribute__((cleanup(census_leave))) const census_visit census_now = \
        census_enter(&census_own); \
    __typeof__(symbol) *real_function = census_now.entry->function

#endif
