#include "front.h"

wick_status wick_gather(const wick_context *context, const wick_view *out, const wick_view *x,
                        int dim, const wick_view *index) {
    return DISPATCH(GATHER, .operand = {out, index, x}, .dim = dim);
}

wick_status wick_scatter(const wick_context *context, const wick_view *out, int dim,
                         const wick_view *index, const wick_view *x) {
    return DISPATCH(SCATTER, .operand = {out, index, x}, .dim = dim);
}

wick_status wick_scatter_add(const wick_context *context, const wick_view *out, int dim,
                             const wick_view *index, const wick_view *x) {
    return DISPATCH(SCATTER_ADD, .operand = {out, index, x}, .dim = dim);
}

wick_status wick_scatter_fill(const wick_context *context, const wick_view *out, int dim,
                              const wick_view *index, wick_scalar value) {
    wk_element element;
    WK_TRY(wk_element_from(&element, out->dtype, value));
    wick_view constant = wk_single(&element, out->dtype);
    return wick_scatter(context, out, dim, index, &constant);
}

/* Picking whole slices is a gather or scatter whose index repeats across the other dimensions. */
static wick_status by_slices(const wick_context *context, wick_op op, const wick_view *out, int dim,
                             const wick_view *index, const wick_view *x) {
    WK_TRY(wk_check_dim(out, dim));
    if (index->rank != 1)
        return wick_fail(WICK_BAD_SHAPE, 1, "the index must be a vector, not %s", WK_SHAPE(index));
    int64_t shape[out->rank], stride[out->rank];
    for (int d = 0; d < out->rank; d++) {
        shape[d] = d == dim ? index->shape[0] : out->shape[d];
        stride[d] = d == dim ? index->stride[0] : 0;
    }
    wick_view repeated = wk_with_dims(index, out->rank, shape, stride);
    return wick_dispatch(context,
                         &(wick_call){.op = op, .operand = {out, &repeated, x}, .dim = dim});
}

wick_status wick_index_select(const wick_context *context, const wick_view *out, const wick_view *x,
                              int dim, const wick_view *index) {
    return by_slices(context, WICK_OP_GATHER, out, dim, index, x);
}

wick_status wick_index_copy(const wick_context *context, const wick_view *out, int dim,
                            const wick_view *index, const wick_view *x) {
    return by_slices(context, WICK_OP_SCATTER, out, dim, index, x);
}

wick_status wick_index_add(const wick_context *context, const wick_view *out, int dim,
                           const wick_view *index, const wick_view *x) {
    return by_slices(context, WICK_OP_SCATTER_ADD, out, dim, index, x);
}

wick_status wick_index_fill(const wick_context *context, const wick_view *out, int dim,
                            const wick_view *index, wick_scalar value) {
    wk_element element;
    WK_TRY(wk_element_from(&element, out->dtype, value));
    wick_view constant = wk_single(&element, out->dtype);
    return wick_index_copy(context, out, dim, index, &constant);
}

wick_status wick_masked_fill(const wick_context *context, const wick_view *out,
                             const wick_view *mask, wick_scalar value) {
    wk_element element;
    WK_TRY(wk_element_from(&element, out->dtype, value));
    wick_view constant = wk_single(&element, out->dtype);
    return wick_where(context, out, mask, &constant, out);
}

wick_status wick_masked_select(const wick_context *context, const wick_view *out,
                               const wick_view *x, const wick_view *mask) {
    return DISPATCH(MASKED_SELECT, .operand = {out, mask, x});
}

wick_status wick_masked_scatter(const wick_context *context, const wick_view *out,
                                const wick_view *mask, const wick_view *x) {
    return DISPATCH(MASKED_SCATTER, .operand = {out, mask, x});
}

wick_status wick_nonzero(const wick_context *context, const wick_view *out, const wick_view *x) {
    return DISPATCH(NONZERO, .operand = {out, x});
}
