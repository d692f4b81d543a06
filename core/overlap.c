#include "overlap.h"

#include "iterator.h"

/* The bytes that the view spans within one period, if its larger strides are whole periods. */
static int64_t span_within(const wick_view *view, int64_t period) {
    int64_t size = wick_dtype_size(view->dtype), span = size;
    for (int d = 0; d < view->rank; d++) {
        int64_t stride = wk_abs(view->stride[d]) * size;
        if (stride % period != 0)
            span += (view->shape[d] - 1) * stride;
    }
    return span;
}

bool wk_interleaved(const wick_view *a, const wick_view *b) {
    if (wick_count(a) == 0 || wick_count(b) == 0)
        return true;
    int64_t distance = (int64_t)(wk_extent_of(b).low - wk_extent_of(a).low);
    for (int d = 0; d < a->rank; d++) {
        int64_t period = wk_abs(a->stride[d]) * wick_dtype_size(a->dtype);
        if (period == 0)
            continue;
        int64_t phase = (distance % period + period) % period;
        if (span_within(a, period) <= phase && phase + span_within(b, period) <= period)
            return true;
    }
    return false;
}

bool wk_may_overlap_itself(const wick_view *view) {
    if (wk_dense_count(view) >= 0 || wick_count(view) == 0)
        return false;
    wk_nest nest;
    wk_nest_of(&nest, view, view);
    wk_nest_order(&nest, 0);
    int64_t span = wick_dtype_size(view->dtype);
    for (int d = 0; d < nest.rank; d++) {
        if (nest.shape[d] > 1 && wk_abs(nest.stride[d][0]) < span)
            return true;
        span += (nest.shape[d] - 1) * wk_abs(nest.stride[d][0]);
    }
    return false;
}

bool wk_same_elements(const wick_view *a, const wick_view *b) {
    if (a->data != b->data || wick_dtype_size(a->dtype) != wick_dtype_size(b->dtype))
        return false;
    if (wick_is_set_to(a, b))
        return true;
    if (wick_count(a) != wick_count(b) || wick_count(a) == 0)
        return false;
    wk_nest first, second;
    wk_nest_of(&first, a, a);
    wk_nest_of(&second, b, b);
    bool same = first.rank == second.rank;
    for (int d = 0; same && d < first.rank; d++)
        same = first.shape[d] == second.shape[d] && first.stride[d][0] == second.stride[d][0];
    return same;
}
