/* Arithmetic that reads the same for every element type. A half computes as a float. */
#ifndef THC_NUMERICS_INC
#define THC_NUMERICS_INC

#include "THCDeviceUtils.cuh"
#include "THCHalf.h"

#include <cuda/std/limits>
#include <limits.h>
#include <type_traits>

namespace thc {
template <typename T> using Math = std::conditional_t<std::is_same<T, half>::value, float, T>;

template <typename T> THC_EVERYWHERE T widen(T a) {
    return a;
}

THC_EVERYWHERE float widen(half a) {
    return __half2float(a);
}
} // namespace thc

template <typename In, typename Out> struct ScalarConvert {
    static THC_EVERYWHERE Out to(const In value) {
        return static_cast<Out>(static_cast<thc::Math<Out>>(thc::widen(value)));
    }
};

template <typename T> struct THCNumerics {
    /* The lowest and highest finite values. */
    static THC_EVERYWHERE T min() {
        return cuda::std::numeric_limits<T>::lowest();
    }

    static THC_EVERYWHERE T max() {
        return cuda::std::numeric_limits<T>::max();
    }

#define THC_OF_ONE(name, formula) \
    static THC_EVERYWHERE T name(T first) { \
        const auto a = thc::widen(first); \
        return static_cast<T>(formula); \
    }
#define THC_OF_TWO(Result, name, formula) \
    static THC_EVERYWHERE Result name(T first, T second) { \
        const auto a = thc::widen(first), b = thc::widen(second); \
        return static_cast<Result>(formula); \
    }
#define THC_FROM_MATH(name) THC_OF_ONE(name, ::name(a))
    // clang-format off
    THC_OF_TWO(bool, lt, a < b) THC_OF_TWO(bool, le, a <= b) THC_OF_TWO(bool, eq, a == b)
    THC_OF_TWO(bool, gt, a > b) THC_OF_TWO(bool, ge, a >= b) THC_OF_TWO(bool, ne, a != b)
    THC_OF_TWO(T, add, a + b) THC_OF_TWO(T, sub, a - b) THC_OF_TWO(T, pow, ::pow(a, b))
    THC_OF_TWO(T, mul, a * b) THC_OF_TWO(T, div, a / b) THC_OF_TWO(T, atan2, ::atan2(a, b))
    THC_OF_ONE(neg, -a) THC_OF_ONE(abs, ::abs(+a)) THC_OF_ONE(cinv, 1 / a)
    THC_OF_ONE(frac, a - ::trunc(a))
    THC_FROM_MATH(exp) THC_FROM_MATH(exp10) THC_FROM_MATH(log) THC_FROM_MATH(log1p)
    THC_FROM_MATH(lgamma) THC_FROM_MATH(sqrt) THC_FROM_MATH(rsqrt) THC_FROM_MATH(ceil)
    THC_FROM_MATH(floor) THC_FROM_MATH(trunc) THC_FROM_MATH(round) THC_FROM_MATH(sin)
    THC_FROM_MATH(cos) THC_FROM_MATH(tan) THC_FROM_MATH(asin) THC_FROM_MATH(acos)
    THC_FROM_MATH(atan) THC_FROM_MATH(sinh) THC_FROM_MATH(cosh) THC_FROM_MATH(tanh)
    // clang-format on
#undef THC_OF_ONE
#undef THC_OF_TWO
#undef THC_FROM_MATH
};

#endif
