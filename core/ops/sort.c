#include "front.h"

wick_status wick_sort(const wick_context *context, const wick_view *values,
                      const wick_view *indices, const wick_view *x, int dim, unsigned flags) {
    return DISPATCH(SORT, .operand = {values, indices, x}, .dim = dim, .flags = flags);
}

wick_status wick_topk(const wick_context *context, const wick_view *values,
                      const wick_view *indices, const wick_view *x, int dim, unsigned flags) {
    return DISPATCH(TOPK, .operand = {values, indices, x}, .dim = dim, .flags = flags);
}

wick_status wick_kthvalue(const wick_context *context, const wick_view *values,
                          const wick_view *indices, const wick_view *x, int dim, int64_t k) {
    return DISPATCH(KTHVALUE, .operand = {values, indices, x}, .dim = dim, .with.k = k);
}

wick_status wick_mode(const wick_context *context, const wick_view *values,
                      const wick_view *indices, const wick_view *x, int dim) {
    return DISPATCH(MODE, .operand = {values, indices, x}, .dim = dim);
}

wick_status wick_median(const wick_context *context, const wick_view *values,
                        const wick_view *indices, const wick_view *x, int dim) {
    if (dim != WICK_WHOLE)
        WK_TRY(wk_check_dim(x, dim));
    int64_t length = dim == WICK_WHOLE ? wick_count(x) : x->shape[dim];
    return wick_kthvalue(context, values, indices, x, dim, (length - 1) / 2);
}
