/* Loop nests over strided operands, and cursors that walk them. Nothing here allocates. */
#ifndef WK_ITERATOR_H
#define WK_ITERATOR_H

#include "internal.h"

/* A nest leaves out sizes of 1, so a count below 2^63 has at most 62 loops, whatever the rank. */
enum { WK_MAX_LOOPS = 64, WK_MAX_STREAMS = 4 };

/* Loop 0 is the innermost. Strides are in bytes. A nest is never empty; it has at least one loop,
 * and those past its rank, up to loop 1, read as size 1. */
typedef struct {
    int rank, streams;
    char *data[WK_MAX_STREAMS];
    int64_t shape[WK_MAX_LOOPS];
    int64_t stride[WK_MAX_LOOPS][WK_MAX_STREAMS];
} wk_nest;

/* The row-major walk over one view, broadcast to the shape of `like`. */
void wk_nest_of(wk_nest *nest, const wick_view *view, const wick_view *like);

/* Finds loops that take several single walks of one count in step. False if there are none, as for
 * a transposed 2 x 3 beside a transposed 3 x 2. */
bool wk_nest_merge(wk_nest *nest, const wk_nest *walks, int count);

/* The walk over every dimension of the first view but `dim`. The others have the same sizes, and
 * may lack that dimension. A NULL view stays at NULL. */
void wk_nest_around(wk_nest *nest, const wick_view *const *views, int count, int dim);

/* Reorders the loops so that one stream's strides ascend, and joins those that run on. */
void wk_nest_order(wk_nest *nest, int stream);

/* Copies only the loops in use, which is far less than the struct. */
void wk_nest_copy(wk_nest *copy, const wk_nest *nest);

/* Exchanges two loops. */
void wk_nest_swap(wk_nest *nest, int a, int b);

/* Makes a loop step over blocks of `block` positions. The last block may be short. */
void wk_nest_block(wk_nest *nest, int loop, int64_t block);

int64_t wk_nest_count(const wk_nest *nest);

typedef struct {
    const wk_nest *nest;
    char *data[WK_MAX_STREAMS];
    int64_t index[WK_MAX_LOOPS];
} wk_cursor;

void wk_cursor_seek(wk_cursor *cursor, const wk_nest *nest, int64_t position);

/* The positions left in the innermost loop. */
static inline int64_t wk_cursor_run(const wk_cursor *cursor) {
    return cursor->nest->shape[0] - cursor->index[0];
}

/* Moves along loop 1, but not past its end. No stream may be NULL. */
static inline void wk_cursor_skip_rows(wk_cursor *cursor, int64_t rows) {
    cursor->index[1] += rows;
    for (int s = 0; s < cursor->nest->streams; s++)
        cursor->data[s] += rows * cursor->nest->stride[1][s];
}

/* Moves on by no more than wk_cursor_run. From the last position it wraps round to the first. */
static inline void wk_cursor_advance(wk_cursor *cursor, int64_t steps) {
    const wk_nest *nest = cursor->nest;
    for (int d = 0; d < nest->rank; d++, steps = 1) {
        bool wraps = cursor->index[d] + steps == nest->shape[d];
        int64_t move = wraps ? -cursor->index[d] : steps;
        cursor->index[d] += move;
        for (int s = 0; s < nest->streams; s++)
            if (cursor->data[s])
                cursor->data[s] += move * nest->stride[d][s];
        if (!wraps)
            return;
    }
}

#endif
