#include "front.h"

wick_status wick_addmv(const wick_context *context, const wick_view *out, wick_scalar beta,
                       const wick_view *c, wick_scalar alpha, const wick_view *a,
                       const wick_view *b) {
    return DISPATCH(ADDMV, .operand = {out, c, a, b}, .scalar = SCALARS(beta, alpha));
}

wick_status wick_addr(const wick_context *context, const wick_view *out, wick_scalar beta,
                      const wick_view *c, wick_scalar alpha, const wick_view *a,
                      const wick_view *b) {
    return DISPATCH(ADDR, .operand = {out, c, a, b}, .scalar = SCALARS(beta, alpha));
}

wick_status wick_addmm(const wick_context *context, const wick_view *out, wick_scalar beta,
                       const wick_view *c, wick_scalar alpha, const wick_view *a,
                       const wick_view *b) {
    return DISPATCH(ADDMM, .operand = {out, c, a, b}, .scalar = SCALARS(beta, alpha));
}

wick_status wick_addbmm(const wick_context *context, const wick_view *out, wick_scalar beta,
                        const wick_view *c, wick_scalar alpha, const wick_view *a,
                        const wick_view *b) {
    return DISPATCH(ADDBMM, .operand = {out, c, a, b}, .scalar = SCALARS(beta, alpha));
}

wick_status wick_baddbmm(const wick_context *context, const wick_view *out, wick_scalar beta,
                         const wick_view *c, wick_scalar alpha, const wick_view *a,
                         const wick_view *b) {
    return DISPATCH(BADDBMM, .operand = {out, c, a, b}, .scalar = SCALARS(beta, alpha));
}

wick_status wick_matmul(const wick_context *context, const wick_view *out, const wick_view *a,
                        const wick_view *b) {
    return wick_addmm(context, out, wick_int(0), NULL, wick_int(1), a, b);
}
