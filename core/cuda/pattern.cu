// Outputs that depend on position: sequences and triangles.
#include "walk.cuh"

namespace wk {

wick_status sequence(Run &run, const wick_call &call, wick_dtype) {
    Walk out;
    WK_TRY(walk_of(&out, call.operand[0]));
    const int64_t count = wick_count(call.operand[0]);
    const wick_op op = call.op;
    if (op == WICK_OP_RANGE && call.scalar[0].is_integer && call.scalar[1].is_integer) {
        const int64_t start = call.scalar[0].as.integer, step = call.scalar[1].as.integer;
        return for_each(run, count, [=] __device__(int64_t i) {
            store_as(out[i], out.dtype, start + i * step);
        });
    }
    const double p = wick_scalar_to_double(call.scalar[0]),
                 q = wick_scalar_to_double(call.scalar[1]);
    return for_each(run, count, [=] __device__(int64_t i) {
        const double value =
            op == WICK_OP_RANGE ? p + static_cast<double>(i) * q : wk_evenly_spaced(p, q, i, count);
        store_as(out[i], out.dtype, op == WICK_OP_LOGSPACE ? std::pow(10.0, value) : value);
    });
}

template <class T> wick_status keep_triangle(const Run &run, const wick_call &call) {
    Walk out, x;
    WK_TRY(walk_of(&out, call.operand[0]));
    WK_TRY(walk_of(&x, call.operand[1]));
    const int64_t width = call.operand[0]->shape[1], k = call.with.k;
    const bool lower = call.op == WICK_OP_TRIL;
    return for_each(run, wick_count(call.operand[0]), [=] __device__(int64_t i) {
        const int64_t diagonal = i % width - i / width;
        at<T>(out[i]) = (lower ? diagonal <= k : diagonal >= k) ? at<T>(x[i]) : T{0};
    });
}

wick_status triangle(Run &run, const wick_call &call, wick_dtype dtype) {
    WK_RETURN_BY_SIZE(dtype, keep_triangle<T>(run, call))
}

} // namespace wk
