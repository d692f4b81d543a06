#include "iterator.h"

#include <string.h>

static void start(wk_nest *nest, int streams) {
    nest->rank = 0;
    nest->streams = streams;
}

/* Adds an outer loop, or lengthens the last one if every stream runs on from it. */
static inline void push(wk_nest *nest, int64_t size, const int64_t *stride) {
    if (size == 1)
        return;
    int last = nest->rank - 1;
    bool joins = last >= 0;
    for (int s = 0; joins && s < nest->streams; s++)
        joins = stride[s] == nest->stride[last][s] * nest->shape[last];
    if (joins) {
        nest->shape[last] *= size;
        return;
    }
    for (int s = 0; s < nest->streams; s++)
        nest->stride[nest->rank][s] = stride[s];
    nest->shape[nest->rank++] = size;
}

static inline void finish(wk_nest *nest) {
    for (int d = nest->rank; d < 2; d++) {
        nest->shape[d] = 1;
        memset(nest->stride[d], 0, sizeof nest->stride[d]);
    }
    if (nest->rank == 0)
        nest->rank = 1;
}

void wk_nest_of(wk_nest *nest, const wick_view *view, const wick_view *like) {
    start(nest, 1);
    nest->data[0] = view->data;
    int64_t size = wick_dtype_size(view->dtype);
    for (int d = like->rank - 1, own = view->rank - 1; d >= 0; d--, own--) {
        int64_t stride[WK_MAX_STREAMS] = {
            own >= 0 && view->shape[own] != 1 ? view->stride[own] * size : 0};
        push(nest, like->shape[d], stride);
    }
    finish(nest);
}

bool wk_nest_merge(wk_nest *nest, const wk_nest *walks, int count) {
    int loop[WK_MAX_STREAMS] = {0};
    int64_t left[WK_MAX_STREAMS] = {0}, stride[WK_MAX_STREAMS] = {0};
    start(nest, count);
    for (int s = 0; s < count; s++) {
        nest->data[s] = walks[s].data[0];
        left[s] = walks[s].shape[0];
        stride[s] = walks[s].stride[0][0];
    }
    while (loop[0] < walks[0].rank) {
        int64_t size = left[0];
        for (int s = 1; s < count; s++)
            size = wk_min(size, left[s]);
        push(nest, size, stride);
        for (int s = 0; s < count; s++) {
            if (left[s] != size) {
                if (left[s] % size != 0)
                    return false;
                left[s] /= size;
                stride[s] *= size;
            } else if (++loop[s] < walks[s].rank) {
                left[s] = walks[s].shape[loop[s]];
                stride[s] = walks[s].stride[loop[s]][0];
            }
        }
    }
    finish(nest);
    return true;
}

void wk_nest_around(wk_nest *nest, const wick_view *const *views, int count, int dim) {
    start(nest, count);
    nest->data[0] = views[0]->data;
    for (int s = 1; s < count; s++)
        nest->data[s] = views[s] ? views[s]->data : NULL;
    for (int d = views[0]->rank - 1; d >= 0; d--) {
        if (d == dim)
            continue;
        int64_t stride[WK_MAX_STREAMS] = {0};
        for (int s = 0; s < count; s++) {
            const wick_view *view = views[s];
            if (s == 0 || (view && view->rank > 0))
                stride[s] = view->stride[d - (d > dim && view->rank < views[0]->rank)] *
                            wick_dtype_size(view->dtype);
        }
        push(nest, views[0]->shape[d], stride);
    }
    finish(nest);
}

void wk_nest_copy(wk_nest *copy, const wk_nest *nest) {
    size_t loops = (size_t)wk_max(nest->rank, 2);
    memcpy(copy, nest, offsetof(wk_nest, shape) + loops * sizeof *nest->shape);
    memcpy(copy->stride, nest->stride, loops * sizeof *nest->stride);
}

void wk_nest_swap(wk_nest *nest, int a, int b) {
    int64_t size = nest->shape[a];
    nest->shape[a] = nest->shape[b];
    nest->shape[b] = size;
    for (int s = 0; s < nest->streams; s++) {
        int64_t stride = nest->stride[a][s];
        nest->stride[a][s] = nest->stride[b][s];
        nest->stride[b][s] = stride;
    }
}

void wk_nest_order(wk_nest *nest, int stream) {
    bool moved = false;
    for (int d = 1; d < nest->rank; d++) {
        for (int e = d;
             e > 0 && wk_abs(nest->stride[e][stream]) < wk_abs(nest->stride[e - 1][stream]); e--) {
            wk_nest_swap(nest, e, e - 1);
            moved = true;
        }
    }
    if (!moved)
        return;
    int rank = nest->rank;
    nest->rank = 0;
    for (int d = 0; d < rank; d++)
        push(nest, nest->shape[d], nest->stride[d]);
    finish(nest);
}

void wk_nest_block(wk_nest *nest, int loop, int64_t block) {
    nest->shape[loop] = wk_ceil_div(nest->shape[loop], block);
    for (int s = 0; s < nest->streams; s++)
        nest->stride[loop][s] *= block;
}

int64_t wk_nest_count(const wk_nest *nest) {
    int64_t count = 1;
    for (int d = 0; d < nest->rank; d++)
        count *= nest->shape[d];
    return count;
}

void wk_cursor_seek(wk_cursor *cursor, const wk_nest *nest, int64_t position) {
    cursor->nest = nest;
    cursor->index[0] = cursor->index[1] = 0;
    for (int s = 0; s < nest->streams; s++)
        cursor->data[s] = nest->data[s];
    for (int d = 0; d < nest->rank; d++) {
        cursor->index[d] = 0;
        if (position == 0)
            continue;
        cursor->index[d] = position % nest->shape[d];
        position /= nest->shape[d];
        for (int s = 0; s < nest->streams; s++)
            if (cursor->data[s])
                cursor->data[s] += cursor->index[d] * nest->stride[d][s];
    }
}
