/* Each key is packed with its position into one word, which makes all words distinct. Words go into
 * buckets by their leading bits, relative to the range that they span, until a run of buckets is
 * short enough for the sorting network. Buckets that hold no wanted rank are dropped.
 *
 * Keys that are too wide lose their low bits. Those that then look equal are packed again. */
#include "order.h"

#include <string.h>

enum {
    BUCKET_BITS = 11,
    BUCKETS = 1 << BUCKET_BITS,
    NETWORK_RUN = 256,
    SELECTION_RUN = 64,
    MOST_PARTS = 8
};

typedef struct {
    const uint64_t *keys;
    uint64_t *home, *away; /* words move between these, and positions end up at home */
    int64_t first, last;   /* the wanted ranks */
    int position_bits;
    uint64_t least; /* of the keys */
    int dropped;
} ordering;

/* The words from `begin` up to `end` of one of the arrays. Equal keys are in the order of position.
 */
typedef struct {
    uint64_t *words;
    int64_t begin, end;
} run;

static int width_of(uint64_t range) {
    return range ? 64 - __builtin_clzll(range) : 0;
}

static uint64_t position_mask(const ordering *self) {
    return ((uint64_t)1 << self->position_bits) - 1;
}

static void choose_packing(ordering *self, uint64_t least, uint64_t greatest) {
    self->least = least;
    self->dropped = (int)wk_max(0, width_of(greatest - least) + self->position_bits - WK_WORD_BITS);
}

static void order_run(const ordering *self, run words);

/* For words whose packed keys are all equal. */
static void order_ties(const ordering *self, run ties) {
    const uint64_t mask = position_mask(self);
    uint64_t least = UINT64_MAX, greatest = 0, *words = ties.words;
    for (int64_t i = ties.begin; i < ties.end && self->dropped; i++) {
        uint64_t key = self->keys[words[i] & mask];
        least = key < least ? key : least;
        greatest = key > greatest ? key : greatest;
    }
    if (least >= greatest) {
        wk_loops.word_positions(ties.end - ties.begin, self->home + ties.begin, words + ties.begin,
                                mask);
        return;
    }
    ordering finer = *self;
    choose_packing(&finer, least, greatest);
    for (int64_t i = ties.begin; i < ties.end; i++)
        words[i] = wk_word(self->keys[words[i] & mask] - least, finer.dropped, self->position_bits,
                           words[i] & mask);
    order_run(&finer, ties);
}

static void finish_run(const ordering *self, run few) {
    uint64_t *sorted = self->home;
    wk_loops.sort_words((int)(few.end - few.begin), sorted + few.begin, few.words + few.begin);
    int64_t done = few.begin;
    for (int64_t i = few.begin + 1; self->dropped && i < few.end; i++) {
        if ((sorted[i] ^ sorted[i - 1]) >> self->position_bits)
            continue;
        run ties = {sorted, i - 1, i};
        while (ties.end < few.end && !((sorted[ties.end] ^ sorted[i]) >> self->position_bits))
            ties.end++;
        wk_loops.word_positions(ties.begin - done, sorted + done, sorted + done,
                                position_mask(self));
        order_ties(self, ties);
        done = i = ties.end;
    }
    wk_loops.word_positions(few.end - done, sorted + done, sorted + done, position_mask(self));
}

/* A run on its way into buckets. Threads take equal parts of it, each with counts of its own. */
typedef struct {
    const ordering *ordering;
    run from, to;
    uint64_t least, low, high; /* the buckets from `low` to `high` are those with a wanted rank */
    int shift, buckets, parts;
    int64_t *next;
} distribution;

static run part_of(const distribution *self, int64_t part) {
    int64_t share = wk_ceil_div(self->from.end - self->from.begin, self->parts),
            begin = self->from.begin + part * share;
    return (run){self->from.words, begin, wk_min(begin + share, self->from.end)};
}

static void count_parts(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const distribution self = *(const distribution *)argument;
    for (; begin < end; begin++) {
        const run part = part_of(&self, begin);
        int64_t *count =
            memset(self.next + begin * self.buckets, 0, (size_t)self.buckets * sizeof *count);
        for (int64_t i = part.begin; i < part.end; i++)
            count[(part.words[i] - self.least) >> self.shift]++;
    }
}

static void move_parts(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const distribution self = *(const distribution *)argument;
    for (; begin < end; begin++) {
        const run part = part_of(&self, begin);
        int64_t *next = self.next + begin * self.buckets;
        for (int64_t i = part.begin; i < part.end; i++) {
            const uint64_t word = part.words[i], bucket = (word - self.least) >> self.shift;
            if (bucket - self.low <= self.high - self.low)
                self.to.words[next[bucket]++] = word;
        }
    }
}

/* Orders the buckets that start in a range of words, joining neighbours into runs for the network.
 */
static void order_buckets(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const distribution *self = argument;
    const ordering *ranks = self->ordering;
    const int64_t *bucket_end = self->next + (int64_t)(self->parts - 1) * self->buckets;
    run joined = {self->to.words, self->to.begin, self->to.begin};
    int64_t start = self->to.begin;
    for (uint64_t b = self->low; b <= self->high; start = bucket_end[b++]) {
        if (start - self->to.begin < begin || start - self->to.begin >= end)
            continue;
        /* A bucket that is only partly wanted stands alone, so that it gets smaller next time. */
        bool partial = joined.begin < ranks->first || bucket_end[b] > ranks->last;
        if (partial || start != joined.end || bucket_end[b] - joined.begin > NETWORK_RUN) {
            order_run(ranks, joined);
            joined.begin = start;
        }
        joined.end = bucket_end[b];
    }
    order_run(ranks, joined);
}

static __attribute__((noinline)) void distribute(const ordering *ranks, run from, uint64_t least,
                                                 uint64_t greatest) {
    int64_t n = from.end - from.begin;
    distribution self = {ranks,
                         from,
                         {from.words == ranks->home ? ranks->away : ranks->home, from.begin, 0},
                         .least = least >> ranks->position_bits << ranks->position_bits};
    /* Words with equal keys stay together. */
    int bits = (int)wk_min(BUCKET_BITS, wk_max(6, width_of((uint64_t)n) - 2));
    self.shift = (int)wk_max(ranks->position_bits, width_of(greatest - self.least) - bits);
    self.buckets = (int)((greatest - self.least) >> self.shift) + 1;
    self.parts = (int)wk_min(wk_workers(n, wk_grain(2)), MOST_PARTS);
    int64_t next[self.parts * self.buckets];
    self.next = next;
    wk_parallel_for(self.parts, self.parts, count_parts, &self);

    /* Counts become starts. */
    for (int64_t b = 0, start = from.begin; b < self.buckets; b++) {
        self.low = start <= ranks->first ? (uint64_t)b : self.low;
        self.high = start < ranks->last ? (uint64_t)b : self.high;
        for (int64_t *count = next + b; count < next + (int64_t)self.parts * self.buckets;
             count += self.buckets) {
            start += *count;
            *count = start - *count;
        }
    }
    self.to.begin = next[self.low];
    wk_parallel_for(self.parts, self.parts, move_parts, &self);
    n = next[(uint64_t)(self.parts - 1) * (uint64_t)self.buckets + self.high] - self.to.begin;
    wk_parallel_for(self.high > self.low ? wk_workers(n, wk_grain(8)) : 1, n, order_buckets, &self);
}

static void order_run(const ordering *self, run words) {
    int64_t n = words.end - words.begin,
            needed = wk_min(words.end, self->last) - wk_max(words.begin, self->first);
    if (needed <= 0)
        return;
    uint64_t least = 0, greatest = UINT64_MAX;
    if (n > SELECTION_RUN)
        wk_loops.word_range(n, words.words + words.begin, &least, &greatest);
    if (!((least ^ greatest) >> self->position_bits))
        order_ties(self, words);
    else if (n <= (4 * needed < n ? SELECTION_RUN : WK_NETWORK_MAX))
        finish_run(self, words);
    else
        distribute(self, words, least, greatest);
}

static void pack_keys(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const ordering *self = argument;
    wk_loops.pack_words(end - begin, self->home + begin, self->keys + begin, self->least,
                        self->dropped, self->position_bits, begin);
}

const int64_t *wk_order(const wk_order_space *space, int64_t n, int key_bits, int64_t first,
                        int64_t last) {
    ordering self = {
        space->keys, space->keys, space->spare, first, last, width_of((uint64_t)n - 1), 0, 0};
    if (key_bits + self.position_bits > WK_WORD_BITS) {
        uint64_t least, greatest;
        wk_loops.key_range(n, space->keys, &least, &greatest);
        choose_packing(&self, least, greatest);
    }
    self.home = self.dropped ? space->reserve : space->keys;
    wk_parallel_for(wk_workers(n, WK_GRAIN), n, pack_keys, &self);
    order_run(&self, (run){self.home, 0, n});
    return (const int64_t *)self.home;
}
