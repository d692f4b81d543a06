/* Keys go into buckets by their leading bits, relative to the range that they span, until a run of
 * buckets is short enough for the sorting network. Buckets that hold no wanted rank are dropped. */
#include "order.h"

#include <string.h>

enum { BUCKET_BITS = 11, BUCKETS = 1 << BUCKET_BITS, NETWORK_RUN = 256, SELECTION_RUN = 32 };

/* The items from `begin` up to `end` of one pair of arrays. NULL positions are 0, 1, 2... */
typedef struct {
    uint64_t *keys;
    int64_t *positions;
    int64_t begin, end;
} items;

typedef struct {
    const wk_order_space *space;
    int64_t first, last;
} wanted;

static inline int64_t position_of(const items *run, int64_t i) {
    return run->positions ? run->positions[i] : i;
}

static void order_run(const wanted *ranks, items run);

static void finish_run(const wanted *ranks, const items *run, uint64_t least, uint64_t greatest) {
    int n = (int)(run->end - run->begin);
    uint16_t order[WK_NETWORK_MAX];
    int64_t found[WK_NETWORK_MAX];
    wk_loops.order_keys(n, order, run->keys + run->begin, least, greatest);
    for (int i = 0; i < n; i++)
        found[i] = position_of(run, run->begin + order[i]);
    memcpy(ranks->space->order + run->begin, found, (size_t)n * sizeof *found);
}

typedef struct {
    const wanted *ranks;
    items all;
    const int64_t *bucket_end;
    int buckets;
} bucket_job;

/* Orders the buckets that start in a range of items, joining neighbours into runs for the network.
 */
static void order_buckets(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const bucket_job *job = argument;
    items run = job->all;
    run.end = run.begin;
    int64_t start = job->all.begin;
    for (int b = 0; b < job->buckets; start = job->bucket_end[b++]) {
        int64_t offset = start - job->all.begin;
        if (offset < begin || offset >= end || job->bucket_end[b] <= job->ranks->first ||
            start >= job->ranks->last)
            continue;
        /* A bucket that is only partly wanted stands alone, so that it gets smaller next time. */
        bool partial = run.begin < job->ranks->first || job->bucket_end[b] > job->ranks->last;
        if (partial || start != run.end || job->bucket_end[b] - run.begin > NETWORK_RUN) {
            order_run(job->ranks, run);
            run.begin = start;
        }
        run.end = job->bucket_end[b];
    }
    order_run(job->ranks, run);
}

static __attribute__((noinline)) void distribute(const wanted *ranks, const items *run,
                                                 uint64_t least, uint64_t greatest) {
    const wk_order_space *space = ranks->space;
    int64_t n = run->end - run->begin;
    int bits = (int)wk_min(BUCKET_BITS, wk_max(6, 60 - __builtin_clzll((uint64_t)n)));
    int shift = (int)wk_max(0, 64 - __builtin_clzll(greatest - least) - bits);
    int buckets = (int)((greatest - least) >> shift) + 1;
    const uint64_t *keys = run->keys;
    int64_t next[BUCKETS];
    memset(next, 0, (size_t)buckets * sizeof *next);
    for (int64_t i = run->begin; i < run->end; i++)
        next[(keys[i] - least) >> shift]++;

    /* Counts become starts, and the buckets from `low` to `high` are those with a wanted rank. */
    uint64_t low = 0, high = 0;
    for (int64_t b = 0, start = run->begin; b < buckets; b++) {
        int64_t count = next[b];
        low = start <= ranks->first ? (uint64_t)b : low;
        high = start < ranks->last ? (uint64_t)b : high;
        next[b] = start;
        start += count;
    }
    bool to_spare = keys == space->keys;
    items moved = {to_spare ? space->spare_keys : space->keys,
                   to_spare ? space->spare_order : space->order, next[low], 0};
    for (int64_t i = run->begin; i < run->end; i++) {
        uint64_t bucket = (keys[i] - least) >> shift;
        if (bucket - low > high - low)
            continue;
        int64_t to = next[bucket]++;
        moved.keys[to] = keys[i];
        moved.positions[to] = position_of(run, i);
    }
    moved.end = next[high];
    bucket_job job = {ranks, moved, next + low, (int)(high - low) + 1};
    n = moved.end - moved.begin;
    wk_parallel_for(high > low ? wk_workers(n, wk_grain(8)) : 1, n, order_buckets, &job);
}

static void order_run(const wanted *ranks, items run) {
    int64_t n = run.end - run.begin,
            needed = wk_min(run.end, ranks->last) - wk_max(run.begin, ranks->first);
    if (n == 0)
        return;
    uint64_t least, greatest;
    wk_loops.key_range(n, run.keys + run.begin, &least, &greatest);
    if (least == greatest) {
        for (int64_t i = run.begin; i < run.end; i++)
            ranks->space->order[i] = position_of(&run, i);
    } else if (n <= (4 * needed < n ? SELECTION_RUN : WK_NETWORK_MAX)) {
        finish_run(ranks, &run, least, greatest);
    } else {
        distribute(ranks, &run, least, greatest);
    }
}

void wk_order(const wk_order_space *space, int64_t n, int64_t first, int64_t last) {
    order_run(&(wanted){space, first, last}, (items){space->keys, NULL, 0, n});
}
