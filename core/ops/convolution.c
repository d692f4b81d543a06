#include "front.h"

#include <inttypes.h>

wick_status wick_convolve(const wick_context *context, const wick_view *out, wick_scalar beta,
                          wick_scalar alpha, const wick_view *x, const wick_view *kernel,
                          const wick_convolution *how) {
    return DISPATCH(CONVOLVE, .operand = {out, x, kernel}, .scalar = SCALARS(beta, alpha),
                    .with.convolution = how);
}

wick_status wick_convolution_size(int64_t *size, const wick_convolution *how, int axis,
                                  int64_t input, int64_t kernel) {
    *size = 0;
    if (axis < 0 || axis > 2 || how->stride[axis] < 0 || how->dilation[axis] < 0 || input < 1 ||
        kernel < 1)
        return wick_fail(WICK_BAD_ARGUMENT, WICK_NO_OPERAND,
                         "a convolution needs positive sizes and steps, in up to three dimensions");
    int64_t stride = wk_max(how->stride[axis], 1), reach, spread;
    if (__builtin_mul_overflow(kernel - 1, wk_max(how->dilation[axis], 1), &reach) ||
        (how->full &&
         (__builtin_mul_overflow(input - 1, stride, &spread) || spread >= INT64_MAX - reach)))
        return wick_fail(WICK_BAD_SHAPE, 0, "the extent of a convolution overflows");
    if (!how->full && reach >= input)
        return wick_fail(WICK_BAD_SHAPE, 1,
                         "the input is smaller than the kernel: %" PRId64 " against %" PRId64
                         " taps",
                         input, kernel);
    *size = (how->full ? (input - 1) * stride + reach : (input - 1 - reach) / stride) + 1;
    return WICK_OK;
}
