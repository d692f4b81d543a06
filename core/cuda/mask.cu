// Packing and unpacking by a mask. Each warp counts its chunk, a scan of the counts says where each
// chunk starts, and a vote within the warp places each element.
#include "walk.cuh"

#include <cinttypes>

namespace wk {
namespace masking {

constexpr int64_t CHUNK = 16L * WARP;

// Calls place(position, rank) for each set element, or, while `counting`, fills `ends` with counts.
template <class Place> struct Chunks {
    Walk mask;
    int64_t count;
    int64_t *ends;
    bool counting;
    Place place;

    __device__ void operator()(int64_t chunk, int lane) const {
        int64_t rank = counting || chunk == 0 ? 0 : ends[chunk - 1];
        for (int64_t i = chunk * CHUNK + lane; i - lane < count && i - lane < (chunk + 1) * CHUNK;
             i += WARP) {
            const bool set = i < count && load_as<bool>(mask[i], mask.dtype);
            const unsigned votes = __ballot_sync(ALL_LANES, set);
            if (set && !counting)
                place(i, rank + __popc(votes & ((1U << lane) - 1)));
            rank += __popc(votes);
        }
        if (counting && lane == 0)
            ends[chunk] = rank;
    }
};

template <class Place>
wick_status place_each(Run &run, const wick_call &call, int64_t room, const Place &place) {
    const bool unpacks = call.op == WICK_OP_MASKED_SCATTER;
    Chunks<Place> kernel{{}, wick_count(call.operand[1]), nullptr, true, place};
    const int64_t chunks = wk_ceil_div(kernel.count, CHUNK), step = 1;
    int64_t set = 0;
    if (chunks > 0) {
        WK_TRY(walk_of(&kernel.mask, call.operand[1]));
        WK_TRY(run.allocate(&kernel.ends, chunks));
        WK_TRY(for_each_team<WARP>(run, chunks, kernel));
        const wick_view ends = view_of(run, kernel.ends, 1, &chunks, &step);
        WK_TRY(wick_cumsum(&run.context, &ends, &ends, 0));
        WK_TRY(run.read(&set, kernel.ends + chunks - 1));
    }
    if (unpacks ? room < set : room != set)
        return wick_fail(WICK_BAD_SHAPE, unpacks ? 2 : 0,
                         "size mismatch in %s: %" PRId64 " elements are set, which does not fit %s",
                         wick_op_describe(call.op)->name, set,
                         WK_SHAPE(call.operand[unpacks ? 2 : 0]));
    kernel.counting = false;
    return for_each_team<WARP>(run, chunks, kernel);
}

template <class T> wick_status move(Run &run, const wick_call &call) {
    const bool unpacks = call.op == WICK_OP_MASKED_SCATTER;
    Walk out, x;
    WK_TRY(walk_of(&out, call.operand[0]));
    WK_TRY(walk_of(&x, call.operand[2]));
    return place_each(run, call, wick_count(call.operand[unpacks ? 2 : 0]),
                      [=] __device__(int64_t i, int64_t rank) {
                          at<T>(out[unpacks ? i : rank]) = at<T>(x[unpacks ? rank : i]);
                      });
}

inline wick_status list_coordinates(Run &run, const wick_call &call) {
    const wick_view &x = *call.operand[1];
    const int rank = x.rank;
    const int64_t count = rank, step = 1;
    int64_t *shape;
    Walk out;
    WK_TRY(walk_of(&out, call.operand[0]));
    WK_TRY(run.allocate(&shape, rank));
    const wick_view on_device = view_of(run, shape, 1, &count, &step),
                    on_host{const_cast<int64_t *>(x.shape), &count, &step, 1, WICK_I64, WICK_CPU};
    WK_TRY(wick_copy(&run.context, &on_device, &on_host));
    return place_each(run, call, call.operand[0]->shape[0], [=] __device__(int64_t i, int64_t row) {
        for (int d = rank - 1; d >= 0; i /= shape[d--])
            at<int64_t>(out[row * rank + d]) = i % shape[d];
    });
}

} // namespace masking

wick_status mask(Run &run, const wick_call &call, wick_dtype dtype) {
    if (call.op == WICK_OP_NONZERO)
        return masking::list_coordinates(run, call);
    WK_RETURN_BY_SIZE(dtype, masking::move<T>(run, call))
}

} // namespace wk
