/* Reductions: each op as a few folds over a group of slices. */
#include "slices.h"

#include <math.h>

enum {
    NARROWEST = 8,     /* fewer slices than this are not worth taking side by side */
    SHORT_SLICE = 24,  /* slices up to this long are transposed so that they lie side by side */
    SHORT_SEARCH = 96, /* and up to this long, for an extreme */
    SHORT_GROUP = 128,
    TRANSPOSED_BYTES = 24 << 10,
    X = 0,
    Y,
    OUT,
    INDEX /* the streams of the nest */
};

typedef struct {
    const wick_call *call;
    wk_slicing slicing;
    bool floating;
    double power;
    /* Unset for a whole reduction. */
    wk_nest groups;
    int64_t slices, width, step[WK_MAX_STREAMS], pitch;
    enum { ONE_BY_ONE, SIDE_BY_SIDE, TRANSPOSED } approach;
} reduce_job;

/* Neighbouring slices. `columns.data` is NULL unless they can be folded side by side. */
typedef struct {
    const char *x, *y;
    int64_t width, x_step, y_step;
    wk_plane columns;
} group;

static inline wk_element fold_one(const reduce_job *job, const group *slices, int64_t i,
                                  wk_fold fold, wk_fold_terms terms) {
    return wk_fold_slice(&job->slicing, slices->x + i * slices->x_step,
                         slices->y ? slices->y + i * slices->y_step : NULL, fold, &terms);
}

static inline void fold_all(const reduce_job *job, const group *slices, wk_fold fold,
                            const wk_element *center, wk_element *total) {
    if (slices->columns.data && wk_loops.of[job->slicing.dtype].fold_across[fold]) {
        wk_fold_columns(&job->slicing, slices->columns, slices->width, fold, center, total);
        return;
    }
    for (int64_t i = 0; i < slices->width; i++)
        total[i] = fold_one(job, slices, i, fold,
                            (wk_fold_terms){center ? center[i].f64 : 0, 1, job->power});
}

static void means(const reduce_job *job, const group *slices, wk_element *mean) {
    double n = (double)job->slicing.length;
    fold_all(job, slices, WK_FOLD_SUM, NULL, mean);
    for (int64_t i = 0; i < slices->width; i++) {
        mean[i].f64 /= n;
        if (!isfinite(mean[i].f64) && job->slicing.dtype == WICK_F64 && n > 0)
            mean[i] = fold_one(job, slices, i, WK_FOLD_SCALED_SUM, (wk_fold_terms){0, n, 0});
    }
}

static double root(double sum, double p) {
    return p == 2 ? sqrt(sum) : pow(sum, 1 / p);
}

/* The p-th root of the mean, over `divisor`, of the p-th powers; or that mean, without `rooted`.
 * A slice whose powers leave the range of a double is folded again, relative to its largest term.
 */
static void power_means(const reduce_job *job, const group *slices, const wk_element *center,
                        double divisor, bool rooted, wk_element *value) {
    double p = job->power;
    bool may_leave_range = p != 2 || job->slicing.dtype == WICK_F64;
    fold_all(job, slices, p == 2 ? WK_FOLD_SQUARES : WK_FOLD_POWERS, center, value);
    for (int64_t i = 0; i < slices->width; i++) {
        wk_fold_terms terms = {center ? center[i].f64 : 0, 1, p};
        if (may_leave_range && (value[i].f64 < 0x1p-900 || isinf(value[i].f64))) {
            double scale = fold_one(job, slices, i,
                                    p > 0 ? WK_FOLD_MAX_MAGNITUDE : WK_FOLD_MIN_MAGNITUDE, terms)
                               .f64;
            if (scale > 0 && isfinite(scale)) {
                terms.scale = scale;
                value[i] = fold_one(job, slices, i, WK_FOLD_POWERS, terms);
            }
        }
        double mean = value[i].f64 / divisor;
        value[i].f64 = rooted ? root(mean, p) * terms.scale : mean * terms.scale * terms.scale;
    }
}

static __attribute__((noinline)) void spreads(const reduce_job *job, const group *slices,
                                              wk_element *value) {
    wk_element mean[WK_WIDEST];
    means(job, slices, mean);
    int64_t divisor = wk_max(job->slicing.length - !(job->call->flags & WICK_BIASED), 0);
    power_means(job, slices, mean, (double)divisor, job->call->op == WICK_OP_DEVIATION, value);
}

static void norms(const reduce_job *job, const group *slices, wk_element *value) {
    double p = job->power;
    if (p == 0 || p == 1)
        fold_all(job, slices, p == 0 ? WK_FOLD_NONZERO : WK_FOLD_MAGNITUDES, NULL, value);
    else if (isinf(p))
        fold_all(job, slices, p > 0 ? WK_FOLD_MAX_MAGNITUDE : WK_FOLD_MIN_MAGNITUDE, NULL, value);
    else
        power_means(job, slices, NULL, 1, true, value);
}

static void extremes(const reduce_job *job, const group *slices, wk_element *value,
                     wk_element *index) {
    const wk_slicing *slicing = &job->slicing;
    bool greatest = job->call->op == WICK_OP_MAX;
    if (slices->columns.data && slicing->length <= INT32_MAX) {
        wk_loops.of[slicing->dtype].extreme_across[greatest](value, index, slices->width,
                                                             slicing->length, slices->columns.data,
                                                             slices->columns.pitch);
        return;
    }
    for (int64_t i = 0; i < slices->width; i++) {
        value[i] =
            fold_one(job, slices, i, greatest ? WK_FOLD_MAX : WK_FOLD_MIN, (wk_fold_terms){0});
        if (job->call->operand[1])
            index[i].i64 = wk_find_in_slice(slicing, slices->x + i * slices->x_step, value[i]);
    }
}

static void truths(const reduce_job *job, const group *slices, wk_element *value) {
    fold_all(job, slices, WK_FOLD_NONZERO, NULL, value);
    for (int64_t i = 0; i < slices->width; i++) {
        int64_t count = job->floating ? (int64_t)value[i].f64 : value[i].i64;
        bool holds = job->call->op == WICK_OP_ALL ? count == job->slicing.length : count > 0;
        value[i] = job->floating ? (wk_element){.f64 = holds} : (wk_element){.i64 = holds};
    }
}

static inline void reduce_group(const reduce_job *job, const group *slices, wk_element *value,
                                wk_element *index) {
    switch (job->call->op) {
    case WICK_OP_SUM:
    case WICK_OP_DOT:
        fold_all(job, slices, WK_FOLD_SUM, NULL, value);
        break;
    case WICK_OP_PROD:
        fold_all(job, slices, WK_FOLD_PRODUCT, NULL, value);
        break;
    case WICK_OP_COUNT_NONZERO:
    case WICK_OP_COUNT_UNEQUAL:
        fold_all(job, slices, WK_FOLD_NONZERO, NULL, value);
        break;
    case WICK_OP_SQUARED_DISTANCE:
        fold_all(job, slices, WK_FOLD_SQUARES, NULL, value);
        break;
    case WICK_OP_ALL:
    case WICK_OP_ANY:
        truths(job, slices, value);
        break;
    case WICK_OP_MAX:
    case WICK_OP_MIN:
        extremes(job, slices, value, index);
        break;
    case WICK_OP_MEAN:
        means(job, slices, value);
        break;
    case WICK_OP_VARIANCE:
    case WICK_OP_DEVIATION:
        spreads(job, slices, value);
        break;
    default:
        norms(job, slices, value);
    }
}

static const wick_view *index_output(const wick_call *call) {
    return wk_ops[call->op].outputs == 2 ? call->operand[1] : NULL;
}

static void reduce_groups(const void *argument, int64_t begin, int64_t end, int worker) {
    (void)worker;
    const reduce_job *job = argument;
    wick_dtype dtype = job->slicing.dtype;
    int64_t size = wick_dtype_size(dtype);
    WK_BUFFER(transposed, TRANSPOSED_BYTES);
    wk_element value[WK_WIDEST], index[WK_WIDEST];
    wk_cursor cursor;
    wk_cursor_seek(&cursor, &job->groups, begin);
    for (; begin < end; begin++, wk_cursor_advance(&cursor, 1)) {
        int64_t width = wk_min(job->width, job->slices - cursor.index[0] * job->width);
        group slices = {cursor.data[X], cursor.data[Y], width, job->step[X], job->step[Y], {0}};
        wk_plane actual = {cursor.data[X], job->step[X], job->pitch};
        if (job->approach == SIDE_BY_SIDE) {
            slices.columns = actual;
        } else if (job->approach == TRANSPOSED) {
            slices.columns = (wk_plane){transposed, size, width * size};
            wk_loops.of[dtype].moves.move(slices.columns, actual, width, job->slicing.length);
        }
        reduce_group(job, &slices, value, index);
        wk_store(cursor.data[OUT], job->step[OUT], job->call->operand[0]->dtype, width, value,
                 wk_accumulator_dtype(dtype));
        if (cursor.data[INDEX])
            wk_store(cursor.data[INDEX], job->step[INDEX], WICK_I64, width, index, WICK_I64);
    }
}

static __attribute__((noinline)) void reduce_along(reduce_job *job, const wick_view *x,
                                                   const wick_view *y) {
    const wick_call *call = job->call;
    wk_nest *nest = &job->groups;
    wk_nest_around(nest, (const wick_view *[]){x, y, call->operand[0], index_output(call)}, 4,
                   call->dim);
    wk_nest_order(nest, X);
    int64_t size = wick_dtype_size(x->dtype), length = job->slicing.length,
            outputs = wk_nest_count(nest);
    job->slices = nest->shape[0];
    job->pitch = x->stride[call->dim] * size;
    for (int s = 0; s < WK_MAX_STREAMS; s++)
        job->step[s] = nest->stride[0][s];

    job->approach = ONE_BY_ONE;
    if (!y && job->slices >= NARROWEST && length > 0) {
        if (job->step[X] == size)
            job->approach = SIDE_BY_SIDE;
        else if (length <= (wk_ops[call->op].outputs == 2 ? SHORT_SEARCH : SHORT_SLICE))
            job->approach = TRANSPOSED;
    }
    /* With fewer slices than threads, each slice spreads over the threads instead. */
    int workers = wk_workers(outputs * wk_max(length, 1), WK_GRAIN);
    if (outputs < workers)
        workers = 1;
    int64_t share = wk_ceil_div(outputs, workers);
    job->width = job->approach == SIDE_BY_SIDE
                     ? wk_strip_width(job->slices, (int)wk_ceil_div(job->slices, share), WK_WIDEST)
                     : wk_min(SHORT_GROUP, wk_ceil_div(share, workers > 1 ? 4 : 1));
    if (job->approach == TRANSPOSED)
        job->width = wk_min(job->width, TRANSPOSED_BYTES / (length * size) / 8 * 8);
    wk_nest_block(nest, 0, job->width);
    wk_parallel_for(workers, wk_nest_count(nest), reduce_groups, job);
}

wick_status wk_cpu_reduce(const wick_context *context, const wick_call *call, wick_dtype dtype) {
    if (dtype == WICK_F16)
        return wk_via_float(context, call, wk_cpu_reduce);
    const wick_op_info *info = &wk_ops[call->op];
    const wick_view *x = call->operand[info->outputs], *out = call->operand[0];
    const wick_view *y = info->operand_count - info->outputs == 2 ? call->operand[2] : NULL;
    reduce_job job;
    job.call = call;
    job.floating = wick_dtype_in(dtype, WICK_FLOATING);
    job.power = info->scalars ? wick_scalar_to_double(call->scalar[0]) : 2;
    wk_slice(&job.slicing, x, y, call->dim);
    if (call->dim != WICK_WHOLE) {
        reduce_along(&job, x, y);
        return WICK_OK;
    }
    wk_element value, index;
    reduce_group(&job, &(group){.x = x->data, .y = y ? y->data : NULL, .width = 1}, &value, &index);
    if (out->dtype == wk_accumulator_dtype(dtype))
        *(wk_element *)out->data = value;
    else
        wk_store(out->data, 0, out->dtype, 1, &value, wk_accumulator_dtype(dtype));
    if (index_output(call))
        wk_store(index_output(call)->data, 0, WICK_I64, 1, &index, WICK_I64);
    return WICK_OK;
}
