// Running sums and products. A long slice takes three steps: the total of each part, a scan of
// those totals, and a scan of each part from the total before it.
#include "walk.cuh"

namespace wk {
namespace scanning {

template <class T, int LANES> struct ScanParts {
    using A = Accumulator<T>;
    Slices out, x;
    Parts parts;
    A *totals; // for each slice and part, or null if there is one part
    bool multiplies, only_totals;

    __device__ A join(A a, A b) const {
        return multiplies ? a * b : a + b;
    }

    __device__ void operator()(int64_t team, int lane) const {
        const int64_t slice = team % x.count, part = team / x.count, first = part * parts.length;
        const int64_t end = first + parts.length < x.length ? first + parts.length : x.length;
        const char *from = x.starts[slice];
        char *to = out.starts[slice];
        const A nothing = multiplies ? 1 : 0;
        A carry = part > 0 && !only_totals ? totals[slice * parts.count + part - 1] : nothing;
        for (int64_t i = first + lane; i - lane < end; i += LANES) {
            A value = i < end ? cast<A>(at<T>(from + x.along.offset(i))) : nothing;
            for (int gap = 1; gap < LANES; gap *= 2) {
                const A earlier = __shfl_up_sync(ALL_LANES, value, gap);
                value = lane >= gap ? join(earlier, value) : value;
            }
            carry = join(carry, value);
            if (i < end && !only_totals)
                at<T>(to + out.along.offset(i)) = cast<T>(carry);
            if constexpr (LANES > 1)
                carry = __shfl_sync(ALL_LANES, carry, LANES - 1);
        }
        if (only_totals && lane == 0)
            totals[slice * parts.count + part] = carry;
    }
};

template <class T, int LANES>
wick_status scan_with(Run &run, wick_op op, const Slices &out, const Slices &x) {
    ScanParts<T, LANES> kernel{out, x, parts_of(x, LANES), nullptr, op == WICK_OP_CUMPROD, true};
    const int64_t shape[] = {x.count, kernel.parts.count}, stride[] = {shape[1], 1},
                  teams = shape[0] * shape[1];
    if (kernel.parts.count > 1) {
        WK_TRY(run.allocate(&kernel.totals, teams));
        WK_TRY(for_each_team<LANES>(run, teams, kernel));
        const wick_view totals = view_of(run, kernel.totals, 2, shape, stride);
        WK_TRY((kernel.multiplies ? wick_cumprod : wick_cumsum)(&run.context, &totals, &totals, 1));
    }
    kernel.only_totals = false;
    return for_each_team<LANES>(run, teams, kernel);
}

} // namespace scanning

wick_status scan(Run &run, const wick_call &call, wick_dtype dtype) {
    Slices out, x;
    WK_TRY(slices_of(&out, call.operand[0], call.dim));
    WK_TRY(slices_of(&x, call.operand[1], call.dim));
    WK_RETURN_BY_DTYPE(dtype,
                       (x.favour_threads() ? scanning::scan_with<T, 1>
                                           : scanning::scan_with<T, WARP>)(run, call.op, out, x))
}

} // namespace wk
