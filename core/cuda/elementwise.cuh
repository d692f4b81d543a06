// The two kernels behind element-wise ops and conversions: packed for dense operands, and strided.
#pragma once

#include "walk.cuh"

namespace wk {

// An input on the device, or a host constant, which travels by value.
struct Input {
    Walk walk;
    wk_element constant;

    __device__ const void *operator[](int64_t position) const {
        return walk.data ? static_cast<const void *>(walk[position]) : &constant;
    }
};

struct Operands {
    Walk out;
    Input in[3];
    int64_t count;
    bool in_order; // the output overlaps itself, so one thread takes the elements in turn
};

// Where the operands share a nest, it follows the output's memory, so that writes coalesce.
inline wick_status gather_operands(Operands *self, const wick_context *context,
                                   const wick_view *const *views, int count) {
    *self = Operands{};
    self->count = wick_count(views[0]);
    self->in_order = wk_may_overlap_itself(views[0]);
    wk_nest walks[WK_MAX_STREAMS], common;
    for (int s = 0; s < count; s++)
        wk_nest_of(&walks[s], views[s], wk_walk_shape(context, views[0], views[s]));
    const bool merged = !self->in_order && wk_nest_merge(&common, walks, count);
    if (merged)
        wk_nest_order(&common, 0);
    for (int s = 0; s < count; s++) {
        Walk &walk = s == 0 ? self->out : self->in[s - 1].walk;
        WK_TRY(merged ? walk_of(&walk, common, s) : walk_of(&walk, walks[s], 0));
        walk.dtype = views[s]->dtype;
        if (s > 0 && views[s]->device == WICK_CPU) {
            memcpy(&self->in[s - 1].constant, walk.data, wick_dtype_size(dtype_of(*views[s])));
            walk.data = nullptr;
        }
    }
    return WICK_OK;
}

template <class Body> struct InOrder {
    int64_t count;
    Body body;
    __device__ void operator()() const {
        for (int64_t i = 0; i < count; i++)
            body(i);
    }
};

template <class Body>
wick_status run_strided(const Run &run, const Operands &operands, const Body &body) {
    if (operands.in_order)
        return launch<false>(run, 1, 1, 0, InOrder<Body>{operands.count, body});
    return for_each(run, operands.count, body);
}

template <class T> struct DenseInput {
    const T *data;
    T constant;

    template <int N> __device__ Pack<T, N> pack(int64_t first) const {
        if (data)
            return at<Pack<T, N>>(data + first);
        Pack<T, N> repeated;
        for (T &item : repeated.item)
            item = constant;
        return repeated;
    }
};

// Each thread takes 16 bytes of the widest operand at a time. Absent inputs count as constants.
template <class Out, class In, class Third, class Formula> struct Packed {
    static constexpr int N = 16 / (sizeof(Out) > sizeof(In) ? sizeof(Out) : sizeof(In));
    Out *out;
    DenseInput<In> a, b;
    DenseInput<Third> c;
    int64_t count;
    Formula formula;

    template <int M> __device__ void apply(int64_t first) const {
        const auto x = a.template pack<M>(first), y = b.template pack<M>(first);
        const auto z = c.template pack<M>(first);
        Pack<Out, M> result{};
        for (int i = 0; i < M; i++)
            result.item[i] = formula(x.item[i], y.item[i], z.item[i]);
        at<Pack<Out, M>>(out + first) = result;
    }

    // The elements after the last whole pack get a thread each.
    __device__ void operator()(int64_t i) const {
        if (i < count / N)
            apply<N>(i * N);
        else
            apply<1>(count / N * (N - 1) + i);
    }
};

template <class T, int N> bool is_packed(const Walk &walk) {
    return !walk.data ||
           (walk.rank == 1 && walk.stride[0] == sizeof(T) && holds_packs<T, N>(walk.data));
}

template <class T> DenseInput<T> dense_input(const Input &input) {
    return {reinterpret_cast<const T *>(input.walk.data), at<T>(&input.constant)};
}

// Returns false, having done nothing, unless every operand is dense and aligned.
template <class Out, class In, class Third, class Formula>
bool run_packed(const Run &run, const Operands &operands, const Formula &formula,
                wick_status *status) {
    using Kernel = Packed<Out, In, Third, Formula>;
    constexpr int N = Kernel::N;
    const Input *in = operands.in;
    if (!is_packed<Out, N>(operands.out) || !is_packed<In, N>(in[0].walk) ||
        !is_packed<In, N>(in[1].walk) || !is_packed<Third, N>(in[2].walk))
        return false;
    const Kernel kernel{reinterpret_cast<Out *>(operands.out.data),
                        dense_input<In>(in[0]),
                        dense_input<In>(in[1]),
                        dense_input<Third>(in[2]),
                        operands.count,
                        formula};
    *status = for_each(run, operands.count / N + operands.count % N, kernel);
    return true;
}

} // namespace wk
