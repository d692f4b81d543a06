/* Sorting and selection, slice by slice. */
#include "order.h"

enum { X, VALUES, INDICES };

typedef struct {
    const wick_call *call;
    wick_dtype dtype;
    wk_nest slices;
    int64_t length, first, last; /* the ranks wanted of each slice */
    int64_t step[3];
    uint64_t flip;
    char *space;
} sort_job;

/* For each element: two keys, two positions and a copy. */
enum { WORDS_PER_ELEMENT = 5 };

/* The rank of the last element in the first of the longest runs of equal values. */
static int64_t rank_of_mode(const sort_job *job, const wk_order_space *space, const char *copy) {
    wk_loops.of[job->dtype].keys(job->length, space->keys, copy, 0);
    int64_t best = 0, longest = 0;
    for (int64_t i = 0, run = 0; i < job->length; i++) {
        run =
            i > 0 && space->keys[space->order[i]] == space->keys[space->order[i - 1]] ? run + 1 : 1;
        if (run > longest) {
            longest = run;
            best = i;
        }
    }
    return best;
}

static void sort_slices(const void *argument, int64_t begin, int64_t end, int worker) {
    const sort_job *job = argument;
    const wk_typed_loops *loops = &wk_loops.of[job->dtype];
    int64_t n = job->length, size = wick_dtype_size(job->dtype);
    uint64_t *words = (uint64_t *)job->space + (int64_t)worker * WORDS_PER_ELEMENT * n;
    wk_order_space space = {words, words + n, (int64_t *)words + 2 * n, (int64_t *)words + 3 * n};
    wk_cursor cursor;
    wk_cursor_seek(&cursor, &job->slices, begin);
    for (; begin < end; begin++, wk_cursor_advance(&cursor, 1)) {
        char *x = cursor.data[X];
        if (job->step[X] != size || x == cursor.data[VALUES]) {
            loops->moves.move(wk_row(words + 4 * n, size), wk_row(x, job->step[X]), n, 1);
            x = (char *)(words + 4 * n);
        }
        loops->keys(n, space.keys, x, job->flip);
        wk_order(&space, n, job->first, job->last);

        bool mode = job->call->op == WICK_OP_MODE;
        const int64_t *order = space.order + (mode ? rank_of_mode(job, &space, x) : job->first);
        int64_t count = mode ? 1 : job->last - job->first;
        loops->moves.gather(&(wk_index_run){.dense = cursor.data[VALUES],
                                            .dense_step = job->step[VALUES],
                                            .indexed = x,
                                            .jump = size,
                                            .index = (const char *)order,
                                            .index_step = sizeof *order,
                                            .count = count});
        if (cursor.data[INDICES])
            wk_store(cursor.data[INDICES], job->step[INDICES], WICK_I64, count, order, WICK_I64);
    }
}

static wick_status sort_along(const wick_context *context, const wick_call *call,
                              wick_dtype dtype) {
    const wick_view *views[] = {call->operand[2], call->operand[0], call->operand[1]};
    int dim = call->dim;
    bool picks_one = call->op == WICK_OP_KTHVALUE || call->op == WICK_OP_MODE;
    sort_job job;
    job.call = call;
    job.dtype = dtype;
    job.flip = !picks_one && (call->flags & WICK_DESCENDING) ? UINT64_MAX : 0;
    job.length = views[X]->shape[dim];
    job.first = call->op == WICK_OP_KTHVALUE ? call->with.k : 0;
    job.last = picks_one ? job.first + 1 : views[VALUES]->shape[dim];
    if (call->op == WICK_OP_MODE)
        job.last = job.length;
    for (int s = 0; s < 3; s++)
        job.step[s] = views[s] && (s == X || !picks_one)
                          ? views[s]->stride[dim] * wick_dtype_size(views[s]->dtype)
                          : 0;
    wk_nest_around(&job.slices, views, 3, dim);
    wk_nest_order(&job.slices, X);

    int64_t slices = wk_nest_count(&job.slices);
    int workers = wk_workers(slices, wk_grain(16 * job.length));
    WK_SCOPE(scope, context);
    WK_TRY(wk_allocate(&scope, &job.space, job.length,
                       (int64_t)sizeof(uint64_t) * WORDS_PER_ELEMENT * workers));
    wk_parallel_for(workers, slices, sort_slices, &job);
    return WICK_OK;
}

wick_status wk_cpu_sort(const wick_context *context, const wick_call *call, wick_dtype dtype) {
    if (dtype == WICK_F16)
        return wk_via_float(context, call, wk_cpu_sort);
    if (call->dim != WICK_WHOLE)
        return sort_along(context, call, dtype);
    WK_SCOPE(scope, context);
    wick_view flat = *call->operand[2], single[2];
    if (!wick_is_contiguous(&flat))
        WK_TRY(wk_temporary_copy(&scope, &flat, &flat, dtype));
    int64_t count = wick_count(&flat), unit = 1;
    flat = wk_with_dims(&flat, 1, &count, &unit);
    wick_call along = *call;
    along.dim = 0;
    along.operand[2] = &flat;
    for (int o = 0; o < 2 && call->operand[o]; o++) {
        single[o] = wk_with_dims(call->operand[o], 1, &unit, &unit);
        along.operand[o] = &single[o];
    }
    return sort_along(context, &along, dtype);
}
