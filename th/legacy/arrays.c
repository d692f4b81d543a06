#include "legacy/ops.h"

#define DENSE(data) TH_ARGUMENT(th_vector(data, dtype, &n, NULL))

th_status th_array_map(wick_dtype dtype, wick_op op, void *out, const void *a, const void *b,
                       const void *value, long n) {
    n = THMax(n, 0);
    wick_scalar scalar = b && value ? wick_scalar_load(dtype, value) : wick_int(0);
    wick_call call = {
        .op = op,
        .operand = {DENSE(out), DENSE(a), b ? DENSE(b) : TH_ARGUMENT(th_single(value, dtype))},
        .scalar = &scalar};
    return th_core(wick_dispatch(TH_CONTEXT, &call), TH_PLAIN);
}

th_status th_array_fill(wick_dtype dtype, void *out, const void *value, long n) {
    n = THMax(n, 0);
    return th_core(wick_copy(TH_CONTEXT, DENSE(out), TH_ARGUMENT(th_single(value, dtype))),
                   TH_PLAIN);
}
