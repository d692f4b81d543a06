#include "front.h"
#include "special.h"

#include <inttypes.h>

/* These powers have short forms, which are many times faster. */
static bool simple_power(const wick_context *context, const wick_view *out, const wick_view *x,
                         double exponent, wick_status *status) {
    if (!wick_dtype_in(x->dtype, WICK_FLOATING) || out->dtype != x->dtype)
        return false;
    if (exponent == 1)
        *status = wick_copy(context, out, x);
    else if (exponent == 2)
        *status = wick_mul(context, out, x, x);
    else if (exponent == 3)
        *status = DISPATCH(CUBE, .operand = {out, x});
    else if (exponent == 0.5)
        *status = wick_sqrt(context, out, x);
    else if (exponent == -0.5)
        *status = wick_rsqrt(context, out, x);
    else if (exponent == -1)
        *status = wick_reciprocal(context, out, x);
    else if (exponent == -2)
        *status = DISPATCH(INVERSE_SQUARE, .operand = {out, x});
    else
        return false;
    return true;
}

wick_status wick_map_with_scalar(const wick_context *context, wick_op op, const wick_view *out,
                                 const wick_view *a, wick_scalar b) {
    wick_status status;
    if (op == WICK_OP_POW && simple_power(context, out, a, wick_scalar_to_double(b), &status))
        return status;
    wk_element element;
    WK_TRY(wk_element_from(&element, a->dtype, b));
    wick_view constant = wk_single(&element, a->dtype);
    return wick_dispatch(context, &(wick_call){.op = op, .operand = {out, a, &constant}});
}

wick_status wick_map_from_scalar(const wick_context *context, wick_op op, const wick_view *out,
                                 wick_scalar a, const wick_view *b) {
    wk_element element;
    WK_TRY(wk_element_from(&element, b->dtype, a));
    wick_view constant = wk_single(&element, b->dtype);
    return wick_dispatch(context, &(wick_call){.op = op, .operand = {out, &constant, b}});
}

#define WICK_OP(...)
#define WICK_UNARY(constant, name, dtypes) \
    wick_status wick_##name(const wick_context *context, const wick_view *out, \
                            const wick_view *x) { \
        return DISPATCH(constant, .operand = {out, x}); \
    }
#define WICK_BINARY(constant, name, dtypes, operands) \
    wick_status wick_##name(const wick_context *context, const wick_view *out, const wick_view *a, \
                            const wick_view *b) { \
        return DISPATCH(constant, .operand = {out, a, b}); \
    } \
    wick_status wick_##name##_scalar(const wick_context *context, const wick_view *out, \
                                     const wick_view *a, wick_scalar b) { \
        return wick_map_with_scalar(context, WICK_OP_##constant, out, a, b); \
    }
#include <wick/ops.def>

wick_status wick_add_scaled(const wick_context *context, const wick_view *out, const wick_view *a,
                            wick_scalar alpha, const wick_view *b) {
    return DISPATCH(ADD_SCALED, .operand = {out, a, b}, .scalar = &alpha);
}

wick_status wick_sub_scaled(const wick_context *context, const wick_view *out, const wick_view *a,
                            wick_scalar alpha, const wick_view *b) {
    return DISPATCH(SUB_SCALED, .operand = {out, a, b}, .scalar = &alpha);
}

wick_status wick_addcmul(const wick_context *context, const wick_view *out, const wick_view *a,
                         wick_scalar alpha, const wick_view *b, const wick_view *c) {
    return DISPATCH(ADDCMUL, .operand = {out, a, b, c}, .scalar = &alpha);
}

wick_status wick_addcdiv(const wick_context *context, const wick_view *out, const wick_view *a,
                         wick_scalar alpha, const wick_view *b, const wick_view *c) {
    return DISPATCH(ADDCDIV, .operand = {out, a, b, c}, .scalar = &alpha);
}

wick_status wick_lerp(const wick_context *context, const wick_view *out, const wick_view *a,
                      const wick_view *b, wick_scalar weight) {
    return DISPATCH(LERP, .operand = {out, a, b}, .scalar = &weight);
}

wick_status wick_clamp(const wick_context *context, const wick_view *out, const wick_view *x,
                       wick_scalar low, wick_scalar high) {
    return DISPATCH(CLAMP, .operand = {out, x}, .scalar = SCALARS(low, high));
}

wick_status wick_polygamma(const wick_context *context, const wick_view *out, int64_t n,
                           const wick_view *x) {
    if (n < 0 || n > WK_HIGHEST_POLYGAMMA)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "the order of polygamma must be from 0 to %d, not %" PRId64,
                         WK_HIGHEST_POLYGAMMA, n);
    return DISPATCH(POLYGAMMA, .operand = {out, x}, .scalar = SCALARS(wick_int(n)));
}

wick_status wick_where(const wick_context *context, const wick_view *out, const wick_view *mask,
                       const wick_view *a, const wick_view *b) {
    return DISPATCH(WHERE, .operand = {out, a, b, mask});
}
