#include "front.h"

wick_status wick_solve(const wick_context *context, const wick_view *x, const wick_view *lu,
                       const wick_view *a, const wick_view *b) {
    return DISPATCH(SOLVE, .operand = {x, lu, a, b});
}

wick_status wick_triangular_solve(const wick_context *context, const wick_view *x,
                                  const wick_view *a, const wick_view *b, unsigned flags) {
    return DISPATCH(TRIANGULAR_SOLVE, .operand = {x, NULL, a, b}, .flags = flags);
}

wick_status wick_least_squares(const wick_context *context, const wick_view *x,
                               const wick_view *factors, const wick_view *a, const wick_view *b) {
    return DISPATCH(LEAST_SQUARES, .operand = {x, factors, a, b});
}

wick_status wick_inverse(const wick_context *context, const wick_view *out, const wick_view *a) {
    return DISPATCH(INVERSE, .operand = {out, a});
}

wick_status wick_lu(const wick_context *context, const wick_view *lu, const wick_view *pivots,
                    const wick_view *info, const wick_view *a) {
    return DISPATCH(LU, .operand = {lu, pivots, info, a});
}

wick_status wick_lu_solve(const wick_context *context, const wick_view *x, const wick_view *lu,
                          const wick_view *pivots, const wick_view *b) {
    return DISPATCH(LU_SOLVE, .operand = {x, lu, pivots, b});
}

wick_status wick_cholesky(const wick_context *context, const wick_view *factor, const wick_view *a,
                          unsigned flags) {
    return DISPATCH(CHOLESKY, .operand = {factor, a}, .flags = flags);
}

wick_status wick_cholesky_inverse(const wick_context *context, const wick_view *out,
                                  const wick_view *factor, unsigned flags) {
    return DISPATCH(CHOLESKY_INVERSE, .operand = {out, factor}, .flags = flags);
}

wick_status wick_cholesky_solve(const wick_context *context, const wick_view *x,
                                const wick_view *factor, const wick_view *b, unsigned flags) {
    return DISPATCH(CHOLESKY_SOLVE, .operand = {x, factor, b}, .flags = flags);
}

wick_status wick_pivoted_cholesky(const wick_context *context, const wick_view *factor,
                                  const wick_view *pivots, const wick_view *a, double tolerance,
                                  unsigned flags) {
    return DISPATCH(PIVOTED_CHOLESKY, .operand = {factor, pivots, a}, .flags = flags,
                    .scalar = SCALARS(wick_real(tolerance)));
}

wick_status wick_qr(const wick_context *context, const wick_view *q, const wick_view *r,
                    const wick_view *a) {
    return DISPATCH(QR, .operand = {q, r, a});
}

wick_status wick_qr_factor(const wick_context *context, const wick_view *reflectors,
                           const wick_view *scales, const wick_view *a) {
    return DISPATCH(QR_FACTOR, .operand = {reflectors, scales, a});
}

wick_status wick_qr_expand(const wick_context *context, const wick_view *out,
                           const wick_view *reflectors, const wick_view *scales) {
    return DISPATCH(QR_EXPAND, .operand = {out, reflectors, scales});
}

wick_status wick_qr_apply(const wick_context *context, const wick_view *out,
                          const wick_view *reflectors, const wick_view *scales, const wick_view *c,
                          unsigned flags) {
    return DISPATCH(QR_APPLY, .operand = {out, reflectors, scales, c}, .flags = flags);
}

wick_status wick_symmetric_eigen(const wick_context *context, const wick_view *values,
                                 const wick_view *vectors, const wick_view *a, unsigned flags) {
    return DISPATCH(SYMMETRIC_EIGEN, .operand = {values, vectors, a}, .flags = flags);
}

wick_status wick_eigen(const wick_context *context, const wick_view *values,
                       const wick_view *vectors, const wick_view *a) {
    return DISPATCH(EIGEN, .operand = {values, vectors, a});
}

wick_status wick_svd(const wick_context *context, const wick_view *u, const wick_view *s,
                     const wick_view *v, const wick_view *a) {
    return DISPATCH(SVD, .operand = {u, s, v, NULL, a});
}
