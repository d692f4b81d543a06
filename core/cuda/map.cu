// Element-wise ops, from the formulas that the CPU loops use too.
#include "elementwise.cuh"

namespace wk {
namespace mapping {

// The formulas name a float function by its double twin.
WK_EVERYWHERE float wk_round(float a) {
    return wk_roundf(a);
}

WK_EVERYWHERE float wk_lgamma(float a) {
    return wk_lgammaf(a);
}

WK_EVERYWHERE float wk_remainder(float a, float b) {
    return wk_remainderf(a, b);
}

using ::wk_lgamma, ::wk_remainder, ::wk_round;
using std::acos, std::asin, std::atan, std::atan2, std::ceil, std::cos, std::cosh, std::erf,
    std::erfc, std::expm1, std::log2, std::log10, std::exp, std::exp2, std::fabs, std::floor,
    std::fmod, std::log, std::log1p, std::pow, std::sin, std::sinh, std::sqrt, std::tan, std::tanh,
    std::trunc;
#define MATH(function) function

// With a constant op, as the packed kernels have, the switch folds away.
#define COMPUTE(op, inputs, expression) \
    case WICK_OP_##op: \
        return static_cast<T>(expression);
#define COMPUTE_PAIR(op, expression) COMPUTE(op, 2, expression)
#define IGNORE(...)

template <class T>
__device__ __forceinline__ T compute_floating(wick_op op, T a, T b, T c, T p, T q) {
    switch (op) {
#define IS_FLOAT 1
#define FORMULA COMPUTE
#define PREDICATE COMPUTE_PAIR
#define SELECT COMPUTE_PAIR
#define UNDEFINED IGNORE
#include "formulas.def"
#undef IS_FLOAT
    default:
        return a;
    }
}

#define IS_FLOAT 0
template <class T>
__device__ __forceinline__ T compute_integer(wick_op op, T a, T b, T c, T p, T q) {
    using U = std::make_unsigned_t<T>;
    switch (op) {
#define FORMULA COMPUTE
#define PREDICATE COMPUTE_PAIR
#define SELECT COMPUTE_PAIR
#define UNDEFINED IGNORE
#include "formulas.def"
    default:
        return a;
    }
}

WK_EVERYWHERE bool divides_by_zero(wick_op op, int64_t a, int64_t b) {
#define FORMULA IGNORE
#define PREDICATE IGNORE
#define SELECT IGNORE
#define UNDEFINED(name, condition) \
    if (op == WICK_OP_##name) \
        return condition;
#include "formulas.def"
    return false;
}
#undef IS_FLOAT

template <class T> struct Scalars {
    Math<T> p, q;

    __device__ __forceinline__ Math<T> compute(wick_op op, Math<T> a, Math<T> b, Math<T> c) const {
        if constexpr (is_floating<T>)
            return compute_floating(op, a, b, c, p, q);
        else
            return compute_integer(op, a, b, c, p, q);
    }
};

template <wick_op op, class Out, class T> struct Formula {
    Scalars<T> scalars;
    template <class Third> __device__ Out operator()(T a, T b, Third c) const {
        using M = Math<T>;
        // A mask's byte could be lost in a narrower or signed type, so it becomes 0 or 1 first.
        const M third = op == WICK_OP_WHERE ? M(cast<bool>(c)) : cast<M>(c);
        return cast<Out>(scalars.compute(op, cast<M>(a), cast<M>(b), third));
    }
};

template <class T>
bool run_any_packed(const Run &run, wick_op op, const Operands &operands, Scalars<T> scalars,
                    wick_status *status) {
    const bool to_mask = wick_dtype_in(static_cast<wick_dtype>(operands.out.dtype), WICK_MASKS);
#define PACKED(name, Out, Third, applies) \
    if (op == WICK_OP_##name) \
        return (applies) && run_packed<Out, T, Third>( \
                                run, operands, Formula<WICK_OP_##name, Out, T>{scalars}, status);
#define PACKED_FORMULA(name, inputs, expression) PACKED(name, T, T, true)
#define PACKED_PREDICATE(name, expression) PACKED(name, uint8_t, T, to_mask)
#define PACKED_SELECT(name, expression) PACKED(name, T, uint8_t, true)
    if constexpr (is_floating<T>) {
#define IS_FLOAT 1
#define FORMULA PACKED_FORMULA
#define PREDICATE PACKED_PREDICATE
#define SELECT PACKED_SELECT
#define UNDEFINED IGNORE
#include "formulas.def"
#undef IS_FLOAT
    } else {
#define IS_FLOAT 0
#define FORMULA PACKED_FORMULA
#define PREDICATE PACKED_PREDICATE
#define SELECT PACKED_SELECT
#define UNDEFINED IGNORE
#include "formulas.def"
#undef IS_FLOAT
    }
    return false;
}

inline wick_status check_divisors(Run &run, wick_op op, const Operands &operands, int inputs) {
    const Input dividend = operands.in[std::max(inputs - 2, 0)], divisor = operands.in[inputs - 1];
    // A constant divisor that is safe beside 0, the worst dividend, is safe throughout.
    const bool can_fail =
        divisor.walk.data
            ? divides_by_zero(op, 0, 0) || divides_by_zero(op, 0, -1)
            : divides_by_zero(op, 0, load_as<int64_t>(&divisor.constant, divisor.walk.dtype));
    Objection found{};
    if (can_fail)
        WK_TRY(search(run, operands.count, &found, [=] __device__(int64_t i, int64_t *) {
            return divides_by_zero(op, load_as<int64_t>(dividend[i], dividend.walk.dtype),
                                   load_as<int64_t>(divisor[i], divisor.walk.dtype));
        }));
    return found.raised ? wick_fail(WICK_DIVISION_BY_ZERO, inputs, "integer division by zero in %s",
                                    wick_op_describe(op)->name)
                        : WICK_OK;
}

template <class T> wick_status map_as(Run &run, const wick_call &call, wick_dtype dtype) {
    const wick_op op = call.op;
    const wick_op_info &info = *wick_op_describe(op);
    Operands operands;
    Scalars<T> scalars{};
    WK_TRY(gather_operands(&operands, run.caller, call.operand, info.operand_count));
    for (int i = 0; i < info.scalars; i++)
        WK_TRY(scalar_as<T>(i ? &scalars.q : &scalars.p, dtype, call.scalar[i]));
    if (!is_floating<T>)
        WK_TRY(check_divisors(run, op, operands, info.operand_count - 1));
    wick_status status;
    if (run_any_packed(run, op, operands, scalars, &status))
        return status;
    // Finding the elements costs more than choosing the op, so one strided kernel serves them all.
    // `operands` goes last, since GCC 12 cannot clear padding that follows it for the simulator.
    return run_strided(run, operands, [op, scalars, operands] __device__(int64_t i) {
        using M = Math<T>;
        const Input *in = operands.in;
        const M c = op == WICK_OP_WHERE ? M(at<uint8_t>(in[2][i]) != 0) : cast<M>(at<T>(in[2][i]));
        store_as(operands.out[i], operands.out.dtype,
                 scalars.compute(op, cast<M>(at<T>(in[0][i])), cast<M>(at<T>(in[1][i])), c));
    });
}

} // namespace mapping

wick_status map(Run &run, const wick_call &call, wick_dtype dtype) {
    WK_RETURN_BY_DTYPE(dtype, mapping::map_as<T>(run, call, dtype))
}

} // namespace wk
