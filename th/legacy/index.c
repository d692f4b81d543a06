#include "legacy/ops.h"

static inline wick_context counting_from(int base) {
    wick_context context = *TH_CONTEXT;
    context.conventions &= base ? ~0U : ~(unsigned)WICK_INDEX_FROM_ONE;
    return context;
}
#define COUNTING_FROM(base) ((const wick_context[]){counting_from(base)})

/* The original met a bad index in a call of get1d or select, and blamed that call's argument. */
static th_status index_outcome(wick_status status, const th_tensor *indexed) {
    return th_core(status, status != WICK_BAD_INDEX ? TH_PLAIN : indexed->nDimension == 1 ? 2 : 3);
}

th_status th_index_select(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim,
                          const th_tensor *index, int index_base) {
    TH_TRY(th_check_rank(index, 1, "the index", 3));
    TH_TRY(th_check_dim(x, dim, 4));
    long size[x->nDimension];
    for (int d = 0; d < x->nDimension; d++)
        size[d] = d == dim ? index->size[0] : x->size[d];
    TH_RESULT(result, x->nDimension);
    TH_TRY(th_plan(&result, dtype, out, x->nDimension, size, NULL));
    const wick_view *target = TH_PLANNED(result);
    wick_status status = wick_index_select(COUNTING_FROM(index_base), target, TH_VIEW(x), dim,
                                           TH_VIEW_AS(WICK_I64, index));
    if (status != WICK_OK && (dim != 0 || !th_is_contiguous(x) || !wick_is_contiguous(target)))
        return index_outcome(status, x);
    return th_finish(status, TH_PLAIN, &result, NULL);
}

th_status th_index_write(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                         const th_tensor *x, bool adds, int index_base) {
    TH_TRY(th_check_rank(index, 1, "the index", 3));
    TH_TRY(th_check_dim(x, dim, 4));
    TH_REQUIRE(index->size[0] == x->size[dim], 4, "there are %ld indices for dimension %d of %s",
               index->size[0], dim + TH_INDEX_BASE, TH_SHAPE(x));
    TH_REQUIRE(out->nDimension > 0 && (out->nDimension == 1) == (x->nDimension == 1), 1,
               "cannot write slices of %s into %s", TH_SHAPE(x), TH_SHAPE(out));
    TH_TRY(th_check_dim(out, dim, 2));
    return index_outcome(
        (adds ? wick_index_add : wick_index_copy)(COUNTING_FROM(index_base), TH_VIEW(out), dim,
                                                  TH_VIEW_AS(WICK_I64, index), TH_VIEW(x)),
        out);
}

th_status th_index_fill(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                        wick_scalar value, int index_base) {
    TH_TRY(th_check_rank(index, 1, "the index", 3));
    TH_TRY(th_check_dim(out, dim, 4));
    return index_outcome(wick_index_fill(COUNTING_FROM(index_base), TH_VIEW(out), dim,
                                         TH_VIEW_AS(WICK_I64, index), value),
                         out);
}

th_status th_gather(wick_dtype dtype, th_tensor *out, const th_tensor *x, int dim,
                    const th_tensor *index, int index_base) {
    TH_TRY(th_check_rank(x, out->nDimension, "the input, like the result,", 2));
    TH_TRY(th_check_dim(x, dim, 3));
    TH_TRY(th_check_rank(index, x->nDimension, "the index", 4));
    return th_core(wick_gather(COUNTING_FROM(index_base), TH_VIEW(out), TH_VIEW(x), dim,
                               TH_VIEW_AS(WICK_I64, index)),
                   TH_PLAIN);
}

th_status th_scatter(wick_dtype dtype, th_tensor *out, int dim, const th_tensor *index,
                     const th_tensor *x, wick_scalar value, bool adds, int index_base) {
    TH_TRY(th_check_dim(out, dim, 2));
    TH_TRY(th_check_rank(index, out->nDimension, "the index", 3));
    const wick_view *positions = TH_VIEW_AS(WICK_I64, index);
    if (!x)
        return th_core(
            wick_scatter_fill(COUNTING_FROM(index_base), TH_VIEW(out), dim, positions, value),
            TH_PLAIN);
    TH_TRY(th_check_rank(x, out->nDimension, "the input", 4));
    return th_core((adds ? wick_scatter_add : wick_scatter)(COUNTING_FROM(index_base), TH_VIEW(out),
                                                            dim, positions, TH_VIEW(x)),
                   TH_PLAIN);
}

th_status th_take(wick_dtype dtype, th_tensor *out, const th_tensor *x, const th_tensor *index) {
    TH_RESULT(result, index->nDimension);
    TH_TRY(th_plan_like(&result, dtype, out, index));
    return th_finish(
        wick_take(TH_CONTEXT, TH_PLANNED(result), TH_VIEW(x), TH_VIEW_AS(WICK_I64, index)), 2,
        &result, NULL);
}

th_status th_put(wick_dtype dtype, th_tensor *out, const th_tensor *index, const th_tensor *x,
                 int accumulate) {
    return th_core(
        wick_put(TH_CONTEXT, TH_VIEW(out), TH_VIEW_AS(WICK_I64, index), TH_VIEW(x), accumulate), 2);
}

static th_status check_mask(const th_tensor *mask) {
    wick_scalar greatest = wick_int(0);
    if (TH_CHECKS_MASKS && mask->nDimension > 0)
        TH_TRY(
            th_core(wick_reduce_all(TH_CONTEXT, WICK_OP_MAX, &greatest, TH_VIEW_AS(WICK_U8, mask)),
                    TH_PLAIN));
    TH_REQUIRE(greatest.as.integer <= 1, TH_PLAIN, "a mask can take 0 and 1 values only, not %ld",
               greatest.as.integer);
    return TH_OK;
}

th_status th_masked_write(wick_dtype dtype, th_tensor *out, const th_tensor *mask,
                          const th_tensor *x, wick_scalar value) {
    TH_TRY(check_mask(mask));
    const wick_view *set = TH_VIEW_AS(WICK_U8, mask);
    return th_core(x ? wick_masked_scatter(TH_CONTEXT, TH_VIEW(out), set, TH_VIEW(x))
                     : wick_masked_fill(TH_CONTEXT, TH_VIEW(out), set, value),
                   TH_PLAIN);
}

static th_status count_nonzero(wick_dtype dtype, const th_tensor *x, long *count) {
    wick_scalar found;
    TH_TRY(
        th_core(wick_reduce_all(TH_CONTEXT, WICK_OP_COUNT_NONZERO, &found, TH_VIEW(x)), TH_PLAIN));
    *count = found.is_integer ? found.as.integer : (long)found.as.real;
    return TH_OK;
}

th_status th_masked_select(wick_dtype dtype, th_tensor *out, const th_tensor *x,
                           const th_tensor *mask) {
    long count;
    TH_TRY(check_mask(mask));
    TH_TRY(count_nonzero(WICK_U8, mask, &count));
    TH_RESULT(result, 1);
    TH_TRY(th_plan(&result, dtype, out, 1, &count, NULL));
    return th_finish(
        wick_masked_select(TH_CONTEXT, TH_PLANNED(result), TH_VIEW(x), TH_VIEW_AS(WICK_U8, mask)),
        TH_PLAIN, &result, NULL);
}

th_status th_nonzero(wick_dtype dtype, th_tensor *out, const th_tensor *x) {
    long size[] = {0, x->nDimension};
    TH_TRY(count_nonzero(dtype, x, &size[0]));
    TH_RESULT(result, 2);
    TH_TRY(th_plan(&result, WICK_I64, out, 2, size, NULL));
    return th_finish(size[0] ? wick_nonzero(TH_CONTEXT, TH_PLANNED(result), TH_VIEW(x)) : WICK_OK,
                     TH_PLAIN, &result, NULL);
}
