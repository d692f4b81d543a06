// Sorting and selection. Tiles of keys are sorted in shared memory, and then merged pair by pair,
// each item finding its place by a binary search of the other run.
#include "walk.cuh"

namespace wk {
namespace sorting {

constexpr int TILE = 1024;

// Ties go by position, which makes the order stable and every item distinct.
struct alignas(16) Item {
    uint64_t key;
    int64_t position;

    __device__ bool operator<(const Item &other) const {
        return key < other.key || (key == other.key && position < other.position);
    }
};

// In the order of the values, with -0 as 0 and NaN on top.
__device__ inline uint64_t key_of(const void *element, int dtype) {
    constexpr uint64_t sign = uint64_t{1} << 63;
    if (!(WICK_FLOATING >> dtype & 1))
        return static_cast<uint64_t>(load_as<int64_t>(element, dtype)) ^ sign;
    const double value = load_as<double>(element, dtype);
    const auto magnitude = static_cast<uint64_t>(__double_as_longlong(std::fabs(value)));
    return value != value ? UINT64_MAX : value < 0 ? sign - magnitude : sign + magnitude;
}

// A block holds TILE items: one run of a long slice, or several short slices, each padded to `run`.
struct SortTiles {
    Slices x;
    Item *items;
    uint64_t flip;
    int64_t run, runs_per_slice;

    __device__ void operator()() const {
        Item *tile = shared_memory<Item>();
        const int64_t padded = runs_per_slice * run;
        for (int64_t first = int64_t{blockIdx.x} * TILE; first < x.count * padded;
             first += int64_t{gridDim.x} * TILE) {
            for (int i = static_cast<int>(threadIdx.x); i < TILE; i += BLOCK) {
                const int64_t slice = (first + i) / padded, position = (first + i) % padded;
                const bool real = slice < x.count && position < x.length;
                tile[i] = {real ? key_of(x(slice, position), x.starts.dtype) ^ flip : UINT64_MAX,
                           position};
            }
            for (int span = 2; span <= run; span *= 2) {
                for (int gap = span / 2; gap > 0; gap /= 2) {
                    __syncthreads();
                    for (int pair = static_cast<int>(threadIdx.x); pair < TILE / 2; pair += BLOCK) {
                        const int low = 2 * pair - (pair & (gap - 1)),
                                  high = gap == span / 2 ? low ^ (span - 1) : low + gap;
                        const Item a = tile[low], b = tile[high];
                        if (b < a) {
                            tile[low] = b;
                            tile[high] = a;
                        }
                    }
                }
            }
            __syncthreads();
            for (int i = static_cast<int>(threadIdx.x); i < TILE; i += BLOCK) {
                const int64_t slice = (first + i) / padded, rank = (first + i) % padded;
                if (slice < x.count && rank < x.length)
                    items[slice * x.length + rank] = tile[i];
            }
        }
    }
};

// How many of the sorted items from `begin` up to `end` come before `item`.
__device__ inline int64_t count_before(const Item *items, int64_t begin, int64_t end, Item item) {
    int64_t low = begin;
    while (low < end) {
        const int64_t middle = low + (end - low) / 2;
        if (items[middle] < item)
            low = middle + 1;
        else
            end = middle;
    }
    return low - begin;
}

inline wick_status merge_runs(const Run &run, Item *merged, const Item *items, int64_t count,
                              int64_t length, int64_t width) {
    return for_each(run, count, [=] __device__(int64_t i) {
        const int64_t rank = i % length, own = rank / width, other = (own ^ 1) * width;
        const int64_t before = count_before(
            items + i - rank, other, other + width < length ? other + width : length, items[i]);
        merged[i - own % 2 * width + before] = items[i];
    });
}

inline wick_status order(Run &run, const Slices &x, bool descending, Item **result) {
    SortTiles kernel{x, nullptr, descending ? UINT64_MAX : 0, 1, wk_ceil_div(x.length, TILE)};
    while (kernel.run < wk_min(x.length, TILE))
        kernel.run *= 2;
    const int64_t count = x.count * x.length;
    Item *spare = nullptr;
    WK_TRY(run.allocate(&kernel.items, count));
    if (x.length > TILE)
        WK_TRY(run.allocate(&spare, count));
    WK_TRY(launch<true>(run, wk_ceil_div(x.count * kernel.runs_per_slice * kernel.run, TILE), BLOCK,
                        TILE * sizeof(Item), kernel));
    for (int64_t width = TILE; width < x.length; width *= 2) {
        WK_TRY(merge_runs(run, spare, kernel.items, count, x.length, width));
        std::swap(spare, kernel.items);
    }
    *result = kernel.items;
    return WICK_OK;
}

// The rank of the last item in the first of the longest runs of equal keys, for each slice.
inline wick_status find_modes(Run &run, const Item *items, int64_t slices, int64_t length,
                              int64_t **result) {
    WK_TRY(run.allocate(result, slices));
    int64_t *ranks = *result;
    return for_each_team<WARP>(run, slices, [=] __device__(int64_t slice, int lane) {
        const Item *own = items + slice * length;
        int64_t longest = 0, best = 0;
        for (int64_t rank = lane; rank < length; rank += WARP) {
            if (rank + 1 < length && own[rank + 1].key == own[rank].key)
                continue;
            const int64_t equals = rank + 1 - count_before(own, 0, rank, {own[rank].key, -1});
            best = equals > longest ? rank : best;
            longest = equals > longest ? equals : longest;
        }
        for (int gap = WARP / 2; gap > 0; gap /= 2) {
            const int64_t equals = __shfl_xor_sync(ALL_LANES, longest, gap),
                          rank = __shfl_xor_sync(ALL_LANES, best, gap);
            best = equals > longest || (equals == longest && rank < best) ? rank : best;
            longest = equals > longest ? equals : longest;
        }
        if (lane == 0)
            ranks[slice] = best;
    });
}

// Writes the ranks from `first` on; or, given `ranks`, that one of each slice.
template <class T>
wick_status pick(const Run &run, const Slices &values, const Slices &indices, const Slices &x,
                 const Item *items, int64_t first, const int64_t *ranks) {
    return for_each(run, x.count * values.length, [=] __device__(int64_t i) {
        const int64_t slice = i / values.length, place = i % values.length;
        const int64_t position =
            items[slice * x.length + (ranks ? ranks[slice] : first + place)].position;
        at<T>(values(slice, place)) = at<T>(x(slice, position));
        if (indices.starts.data)
            at<int64_t>(indices(slice, place)) = position;
    });
}

inline wick_status output_slices(Slices *slices, const wick_view *view, int dim, bool picks_one) {
    WK_TRY(slices_of(slices, picks_one ? nullptr : view, dim));
    slices->length = picks_one ? 1 : slices->length;
    return picks_one ? walk_of(&slices->starts, view) : WICK_OK;
}

} // namespace sorting

wick_status sort(Run &run, const wick_call &call, wick_dtype dtype) {
    const bool picks_one = call.op == WICK_OP_KTHVALUE || call.op == WICK_OP_MODE;
    wick_view input = *call.operand[2];
    if (input.data == call.operand[0]->data)
        WK_TRY(wk_temporary_copy(&run.scope, &input, &input, dtype));
    Slices values, indices, x;
    WK_TRY(slices_of(&x, &input, call.dim));
    WK_TRY(sorting::output_slices(&values, call.operand[0], call.dim, picks_one));
    WK_TRY(sorting::output_slices(&indices, call.operand[1], call.dim, picks_one));
    sorting::Item *items;
    int64_t *ranks = nullptr;
    WK_TRY(sorting::order(run, x, !picks_one && (call.flags & WICK_DESCENDING), &items));
    if (call.op == WICK_OP_MODE)
        WK_TRY(sorting::find_modes(run, items, x.count, x.length, &ranks));
    WK_RETURN_BY_SIZE(dtype, sorting::pick<T>(run, values, indices, x, items,
                                              call.op == WICK_OP_KTHVALUE ? call.with.k : 0, ranks))
}

} // namespace wk
