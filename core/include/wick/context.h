/* What a call runs under. The core keeps no current stream or mode of its own. */
#ifndef WICK_CONTEXT_H
#define WICK_CONTEXT_H

#include <wick/view.h>

WICK_BEGIN_DECLARATIONS

/* Departures from the default conventions, which are NumPy's. */
enum {
    /* Element-wise ops, copies, masks, dot and distance pair elements in row-major order and
     * compare counts, not shapes. So do the slices of wick_index_copy and wick_index_add. Only
     * rank 0 broadcasts. What a gather writes, or a scatter reads, may outrun its index. */
    WICK_PAIR_BY_COUNT = 1 << 0,
    /* The elements of index operands count from 1. Dimensions and returned indices do not. */
    WICK_INDEX_FROM_ONE = 1 << 1,
    /* A copy between host and device returns once it is queued, if it needs no temporary on the
     * host. The host memory must stay as it is until the stream has caught up. */
    WICK_ASYNCHRONOUS = 1 << 2
};

/* Where temporaries come from. `allocate` returns NULL when it has no room, and must not jump.
 * On a device, a block is released while the work that uses it is still queued on `stream`. */
typedef struct wick_allocator {
    void *(*allocate)(void *state, wick_device device, void *stream, size_t bytes);
    void (*release)(void *state, wick_device device, void *stream, void *block);
    void *state;
} wick_allocator;

/* Every op takes a context first. NULL, like a zeroed struct, means the defaults. */
typedef struct wick_context {
    unsigned conventions;
    const wick_allocator *scratch; /* NULL for the backend's own */
    /* The CPU ignores these. */
    void *const
        *streams; /* a cudaStream_t for each CUDA device, or NULL for their default streams */
    void *blas;   /* a cublasHandle_t of the operands' device, or NULL for the backend's own */
} wick_context;

WICK_END_DECLARATIONS

#endif
