#include "cpu/shortcut.h"
#include "front.h"
#include "scratch.h"

static wick_status describe_reduction(wick_call *call, wick_op op, const wick_view *out,
                                      const wick_view *x, int dim) {
    const wick_op_info *info = wick_op_describe(op);
    *call = (wick_call){.op = op, .dim = dim, .operand = {out}};
    if (!info || info->kind != WICK_KIND_REDUCE)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND, "op %d is not a reduction", op);
    call->operand[info->outputs] = x;
    return WICK_OK;
}

wick_status wick_reduce(const wick_context *context, wick_op op, const wick_view *out,
                        const wick_view *x, int dim) {
    wick_call call;
    WK_TRY(describe_reduction(&call, op, out, x, dim));
    return wick_dispatch(context, &call);
}

static wick_status reduce_on_device(const wick_context *context, const wick_view *host,
                                    wick_call call, wick_device device) {
    WK_SCOPE(scope, context);
    void *element;
    WK_TRY(wk_allocate_on(&scope, device, &element, 1, sizeof(wk_element)));
    wick_view out = wk_single(element, host->dtype);
    out.device = device;
    call.operand[0] = &out;
    WK_TRY(wick_dispatch(context, &call));
    return wick_copy(context, host, &out);
}

wick_status wick_dispatch_to_scalar(const wick_context *context, wick_scalar *result,
                                    const wick_call *call) {
    const wick_op_info *info = wick_op_describe(call->op);
    const wick_view *x = info ? call->operand[info->outputs] : NULL;
    if (!x)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND, "op %d has no input to reduce",
                         call->op);
    /* Selections give an element as it is, and the others give their accumulator. */
    wk_element value;
    wick_view out =
        wk_single(&value, info->operands[0] == 'T' ? x->dtype : wk_accumulator_dtype(x->dtype));
    wick_call whole = *call;
    whole.operand[0] = &out;
    whole.dim = WICK_WHOLE;
    WK_TRY(x->device == WICK_CPU ? wick_dispatch(context, &whole)
                                 : reduce_on_device(context, &out, whole, x->device));
    *result = wick_scalar_load(out.dtype, &value);
    return WICK_OK;
}

wick_status wick_reduce_all(const wick_context *context, wick_op op, wick_scalar *result,
                            const wick_view *x) {
    wk_element sum;
    if (op == WICK_OP_SUM && wk_shortcut_sum(x, &sum)) {
        *result = wick_dtype_in(x->dtype, WICK_FLOATING) ? wick_real(sum.f64) : wick_int(sum.i64);
        return WICK_OK;
    }
    wick_call call;
    WK_TRY(describe_reduction(&call, op, NULL, x, WICK_WHOLE));
    return wick_dispatch_to_scalar(context, result, &call);
}

wick_status wick_max(const wick_context *context, const wick_view *values, const wick_view *indices,
                     const wick_view *x, int dim) {
    return DISPATCH(MAX, .operand = {values, indices, x}, .dim = dim);
}

wick_status wick_min(const wick_context *context, const wick_view *values, const wick_view *indices,
                     const wick_view *x, int dim) {
    return DISPATCH(MIN, .operand = {values, indices, x}, .dim = dim);
}

wick_status wick_variance(const wick_context *context, const wick_view *out, const wick_view *x,
                          int dim, unsigned flags) {
    return DISPATCH(VARIANCE, .operand = {out, x}, .dim = dim, .flags = flags);
}

wick_status wick_deviation(const wick_context *context, const wick_view *out, const wick_view *x,
                           int dim, unsigned flags) {
    return DISPATCH(DEVIATION, .operand = {out, x}, .dim = dim, .flags = flags);
}

wick_status wick_norm(const wick_context *context, const wick_view *out, const wick_view *x,
                      double p, int dim) {
    return DISPATCH(NORM, .operand = {out, x}, .dim = dim, .scalar = SCALARS(wick_real(p)));
}

wick_status wick_dot(const wick_context *context, const wick_view *out, const wick_view *a,
                     const wick_view *b, int dim) {
    return DISPATCH(DOT, .operand = {out, a, b}, .dim = dim);
}

wick_status wick_distance(const wick_context *context, const wick_view *out, const wick_view *a,
                          const wick_view *b, double p, int dim) {
    return DISPATCH(DISTANCE, .operand = {out, a, b}, .dim = dim, .scalar = SCALARS(wick_real(p)));
}

wick_status wick_equal(const wick_context *context, bool *equal, const wick_view *a,
                       const wick_view *b) {
    *equal = false;
    if (!wick_same_shape(a, b))
        return WICK_OK;
    wick_scalar unequal;
    wick_call call = {.op = WICK_OP_COUNT_UNEQUAL, .operand = {NULL, a, b}};
    WK_TRY(wick_dispatch_to_scalar(context, &unequal, &call));
    *equal = wick_scalar_to_double(unequal) == 0;
    return WICK_OK;
}

wick_status wick_cumsum(const wick_context *context, const wick_view *out, const wick_view *x,
                        int dim) {
    return DISPATCH(CUMSUM, .operand = {out, x}, .dim = dim);
}

wick_status wick_cumprod(const wick_context *context, const wick_view *out, const wick_view *x,
                         int dim) {
    return DISPATCH(CUMPROD, .operand = {out, x}, .dim = dim);
}

wick_status wick_histogram(const wick_context *context, const wick_view *out, const wick_view *x,
                           double low, double high) {
    if (low == high) {
        wick_scalar least, greatest;
        WK_TRY(wick_reduce_all(context, WICK_OP_MIN, &least, x));
        WK_TRY(wick_reduce_all(context, WICK_OP_MAX, &greatest, x));
        double margin = wick_scalar_to_double(least) == wick_scalar_to_double(greatest);
        low = wick_scalar_to_double(least) - margin;
        high = wick_scalar_to_double(greatest) + margin;
    }
    return DISPATCH(HISTOGRAM, .operand = {out, x},
                    .scalar = SCALARS(wick_real(low), wick_real(high)));
}
