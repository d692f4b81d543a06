/* What a call runs under. The core keeps no current stream or mode of its own. */
#ifndef WICK_CONTEXT_H
#define WICK_CONTEXT_H

#include <wick/view.h>

WICK_BEGIN_DECLARATIONS

/* Departures from NumPy's conventions, for code that grew up on others. */
enum {
    /* Element-wise ops, copies, masks, dot and distance pair elements in row-major order and
     * compare counts, not shapes. Only rank 0 broadcasts. */
    WICK_PAIR_BY_COUNT = 1 << 0,
    /* The elements of index operands count from 1. Dimensions and returned indices do not. */
    WICK_INDEX_FROM_ONE = 1 << 1
};

/* Where temporaries come from. `allocate` returns NULL when it has no room, and must not jump. */
typedef struct wick_allocator {
    void *(*allocate)(void *state, wick_device device, size_t bytes);
    void (*release)(void *state, wick_device device, void *block);
    void *state;
} wick_allocator;

/* Every op takes a context first. NULL, like a zeroed struct, means the defaults. */
typedef struct wick_context {
    unsigned conventions;
    const wick_allocator *scratch; /* NULL for the backend's own */
    void *stream;                  /* for device backends; the CPU ignores it */
    void *blas;                    /* likewise */
} wick_context;

WICK_END_DECLARATIONS

#endif
