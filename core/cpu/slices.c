#include "slices.h"

/* A long slice is cut into at most this many parts, which threads share out. */
enum { MAX_PARTS = 256 };

void wk_slice(wk_slicing *slicing, const wick_view *x, const wick_view *y, int dim) {
    slicing->dtype = x->dtype;
    slicing->inputs = y ? 2 : 1;
    wick_view slice[2];
    slicing->dense = true;
    for (int i = 0; i < slicing->inputs; i++) {
        const wick_view *view = i ? y : x;
        slice[i] = dim == WICK_WHOLE ? *view
                                     : wk_with_dims(view, 1, &view->shape[dim], &view->stride[dim]);
        slicing->dense = slicing->dense && wk_dense_count(&slice[i]) >= 0;
    }
    slicing->length = wick_count(&slice[0]);
    slicing->dense = slicing->dense || slicing->length == 0;
    for (int i = 0; i < slicing->inputs && !slicing->dense; i++)
        wk_nest_of(&slicing->walk[i], &slice[i], &slice[i]);
}

static inline wk_element combine(wk_fold fold, bool floating, wk_element a, wk_element b) {
    switch (fold) {
    case WK_FOLD_PRODUCT:
        return floating ? (wk_element){.f64 = a.f64 * b.f64} : (wk_element){.i64 = a.i64 * b.i64};
    case WK_FOLD_MAX:
    case WK_FOLD_MAX_MAGNITUDE:
        return (floating ? b.f64 > a.f64 || b.f64 != b.f64 : b.i64 > a.i64) ? b : a;
    case WK_FOLD_MIN:
    case WK_FOLD_MIN_MAGNITUDE:
        return (floating ? b.f64 < a.f64 || b.f64 != b.f64 : b.i64 < a.i64) ? b : a;
    default:
        return floating ? (wk_element){.f64 = a.f64 + b.f64} : (wk_element){.i64 = a.i64 + b.i64};
    }
}

/* Hands out one input of a slice as dense runs. */
typedef struct {
    const wk_slicing *slicing;
    const char *next;
    wk_stream stream;
    WK_BUFFER(buffer, WK_FOLD_RUN * sizeof(wk_element));
} reader;

static void start_reading(reader *self, const wk_slicing *slicing, int input, const char *slice,
                          int64_t position) {
    self->slicing = slicing;
    self->next = slice + position * wick_dtype_size(slicing->dtype);
    if (slicing->dense)
        return;
    wk_stream_seek(&self->stream, &slicing->walk[input], slicing->dtype, position);
    self->stream.cursor.data[0] += slice - slicing->walk[input].data[0];
}

static const void *read_run(reader *self, int64_t n) {
    if (!self->slicing->dense)
        return wk_stream_read(&self->stream, n, self->buffer);
    self->next += n * wick_dtype_size(self->slicing->dtype);
    return self->next - n * wick_dtype_size(self->slicing->dtype);
}

typedef struct {
    const wk_slicing *slicing;
    const char *x, *y;
    wk_fold fold;
    wk_fold_loop *loop;
    const wk_fold_terms *terms;
    int64_t part_length;
    wk_element *partial;
} fold_job;

static void fold_parts(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const fold_job *job = argument;
    const wk_slicing *slicing = job->slicing;
    bool floating = wick_dtype_in(slicing->dtype, WICK_FLOATING);
    reader x, y;
    start_reading(&x, slicing, 0, job->x, begin * job->part_length);
    if (job->y)
        start_reading(&y, slicing, 1, job->y, begin * job->part_length);
    for (int64_t part = begin; part < end; part++) {
        int64_t length = wk_min(job->part_length, slicing->length - part * job->part_length);
        wk_element total = {0};
        for (int64_t done = 0; done < length; done += WK_FOLD_RUN) {
            int64_t n = wk_min(length - done, WK_FOLD_RUN);
            wk_element run =
                job->loop(n, read_run(&x, n), job->y ? read_run(&y, n) : NULL, job->terms);
            total = done ? combine(job->fold, floating, total, run) : run;
        }
        job->partial[part] = total;
    }
}

static __attribute__((noinline)) wk_element fold_in_parts(fold_job job) {
    int64_t length = job.slicing->length;
    wk_element partial[MAX_PARTS];
    job.partial = partial;
    job.part_length = wk_ceil_div(length, (int64_t)MAX_PARTS * WK_FOLD_RUN) * WK_FOLD_RUN;
    int64_t parts = wk_ceil_div(length, job.part_length);
    wk_parallel_for(wk_workers(length, wk_grain(job.fold == WK_FOLD_POWERS ? 32 : 1)), parts,
                    fold_parts, &job);
    bool floating = wick_dtype_in(job.slicing->dtype, WICK_FLOATING);
    for (int64_t part = 1; part < parts; part++)
        partial[0] = combine(job.fold, floating, partial[0], partial[part]);
    return partial[0];
}

wk_element wk_fold_slice(const wk_slicing *slicing, const char *x, const char *y, wk_fold fold,
                         const wk_fold_terms *terms) {
    const wk_typed_loops *loops = &wk_loops.of[slicing->dtype];
    wk_fold_loop *loop = slicing->inputs == 2 ? loops->fold_pairs[fold] : loops->fold[fold];
    if (slicing->dense && slicing->length <= WK_FOLD_RUN)
        return loop(slicing->length, x, y, terms);
    return fold_in_parts((fold_job){slicing, x, y, fold, loop, terms, 0, NULL});
}

void wk_fold_columns(const wk_slicing *slicing, wk_plane x, int64_t width, wk_fold fold,
                     const wk_element *center, wk_element *total) {
    wk_fold_across_loop *loop = wk_loops.of[slicing->dtype].fold_across[fold];
    bool floating = wick_dtype_in(slicing->dtype, WICK_FLOATING);
    /* Block by block, which keeps a long sum's rounding error small. */
    loop(total, width, wk_min(slicing->length, WK_FOLD_ROWS), x.data, x.pitch, center);
    for (int64_t row = WK_FOLD_ROWS; row < slicing->length; row += WK_FOLD_ROWS) {
        wk_element block[WK_WIDEST];
        loop(block, width, wk_min(slicing->length - row, WK_FOLD_ROWS), x.data + row * x.pitch,
             x.pitch, center);
        for (int64_t i = 0; i < width; i++)
            total[i] = combine(fold, floating, total[i], block[i]);
    }
}

int64_t wk_find_in_slice(const wk_slicing *slicing, const char *x, wk_element value) {
    reader input;
    start_reading(&input, slicing, 0, x, 0);
    for (int64_t done = 0; done < slicing->length; done += WK_FOLD_RUN) {
        int64_t n = wk_min(slicing->length - done, WK_FOLD_RUN);
        int64_t found = wk_loops.of[slicing->dtype].find(n, read_run(&input, n), value);
        if (found < n)
            return done + found;
    }
    return 0;
}
