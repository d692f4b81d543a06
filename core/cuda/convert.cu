// Copies within one device.
#include "elementwise.cuh"

namespace wk {
namespace converting {

constexpr int TILE = 32;

// The output is dense along a tile's rows and the input along its columns. Both sides coalesce,
// because the tile turns round in shared memory, whose extra column keeps the banks apart.
template <class T> struct Transposition {
    Walk out, in; // over the planes
    int64_t planes, width, rows, out_pitch, in_step;

    __device__ void operator()() const {
        auto *tile = shared_memory<T[TILE + 1]>();
        const int64_t across = (width + TILE - 1) / TILE, down = (rows + TILE - 1) / TILE;
        const int lane = static_cast<int>(threadIdx.x % TILE),
                  first = static_cast<int>(threadIdx.x / TILE);
        for (int64_t t = blockIdx.x; t < planes * across * down; t += gridDim.x) {
            const int64_t plane = t / across / down, left = t % across * TILE,
                          top = t / across % down * TILE;
            const char *from = in[plane];
            char *to = out[plane];
            for (int i = first; i < TILE; i += BLOCK / TILE)
                if (left + i < width && top + lane < rows)
                    tile[i][lane] =
                        at<T>(from + (left + i) * in_step + (top + lane) * int64_t{sizeof(T)});
            __syncthreads();
            for (int i = first; i < TILE; i += BLOCK / TILE)
                if (top + i < rows && left + lane < width)
                    at<T>(to + (top + i) * out_pitch + (left + lane) * int64_t{sizeof(T)}) =
                        tile[lane][i];
            __syncthreads();
        }
    }
};

inline Walk without_loops(Walk walk, int other) {
    walk.shape[0] = walk.shape[other] = 1;
    walk.stride[0] = walk.stride[other] = 0;
    return walk;
}

template <class T> wick_status transpose(const Run &run, const Operands &operands, int loop) {
    const Walk &out = operands.out, &in = operands.in[0].walk;
    const int64_t width = out.shape[0], rows = out.shape[loop],
                  planes = operands.count / width / rows;
    const Transposition<T> kernel{without_loops(out, loop),
                                  without_loops(in, loop),
                                  planes,
                                  width,
                                  rows,
                                  out.stride[loop],
                                  in.stride[0]};
    return launch<true>(run, planes * wk_ceil_div(width, TILE) * wk_ceil_div(rows, TILE), BLOCK,
                        sizeof(T[TILE][TILE + 1]), kernel);
}

// The loop along which the input is dense while the output is dense along loop 0, or 0 for none.
inline int transposed_loop(const Operands &operands, int64_t size) {
    const Walk &out = operands.out, &in = operands.in[0].walk;
    if (operands.in_order || !in.data || out.rank != in.rank ||
        !std::equal(out.shape, out.shape + out.rank, in.shape))
        return 0;
    for (int d = 1; d < out.rank && out.stride[0] == size && out.shape[0] >= TILE / 2; d++)
        if (in.stride[d] == size && in.stride[0] != size && out.shape[d] >= TILE / 2)
            return d;
    return 0;
}

template <class To> struct Cast {
    template <class From> __device__ To operator()(From a, From, From) const {
        return cast<To>(a);
    }
};

template <class From>
bool run_packed_from(const Run &run, const Operands &operands, wick_status *status) {
    if (operands.out.dtype == WICK_BOOL)
        return run_packed<bool, From, From>(run, operands, Cast<bool>{}, status);
    WK_RETURN_BY_DTYPE(operands.out.dtype,
                       run_packed<T, From, From>(run, operands, Cast<T>{}, status))
}

template <class From> wick_status convert_from(const Run &run, const Operands &operands) {
    wick_status status;
    if (run_packed_from<From>(run, operands, &status))
        return status;
    return run_strided(run, operands, [=] __device__(int64_t i) {
        store_as(operands.out[i], operands.out.dtype, at<From>(operands.in[0][i]));
    });
}

} // namespace converting

wick_status convert(Run &run, const wick_view &out, const wick_view &source) {
    const wick_view *views[] = {&out, &source};
    Operands operands;
    WK_TRY(gather_operands(&operands, run.caller, views, 2));
    const int loop = out.dtype == source.dtype
                         ? converting::transposed_loop(operands, wick_dtype_size(dtype_of(out)))
                         : 0;
    if (loop > 0)
        WK_RETURN_BY_SIZE(dtype_of(out), converting::transpose<T>(run, operands, loop))
    WK_RETURN_BY_DTYPE(source.dtype, converting::convert_from<T>(run, operands))
}

} // namespace wk
