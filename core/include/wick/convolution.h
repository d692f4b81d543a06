/* Convolution and cross-correlation in one, two or three dimensions. */
#ifndef WICK_CONVOLUTION_H
#define WICK_CONVOLUTION_H

#include <wick/dispatch.h>

WICK_BEGIN_DECLARATIONS

/* A zeroed struct is a valid cross-correlation with steps of 1 and one group. */
typedef struct wick_convolution {
    /* Unset, each output gathers a window of the input: out = (in - window) / stride + 1.
     * Set, each input spreads over a window of the output: out = (in - 1) * stride + window. */
    bool full;
    /* Set for convolution proper, unset for cross-correlation. */
    bool flip;
    /* For each spatial dimension; 0 counts as 1. window = (kernel - 1) * dilation + 1. */
    int64_t stride[3];
    int64_t dilation[3];
    /* The channels form this many independent blocks; 0 counts as 1. */
    int64_t groups;
} wick_convolution;

/* The size of spatial dimension `axis` of the output. */
wick_status wick_convolution_size(int64_t *size, const wick_convolution *how, int axis,
                                  int64_t input, int64_t kernel);

/* out = beta * out + alpha * (x convolved with kernel). With beta = 0, `out` is not read.
 *     out:    batch x outputs x space...
 *     x:      batch x inputs x space...
 *     kernel: outputs x (inputs / groups) x space... */
wick_status wick_convolve(const wick_context *context, const wick_view *out, wick_scalar beta,
                          wick_scalar alpha, const wick_view *x, const wick_view *kernel,
                          const wick_convolution *how);

WICK_END_DECLARATIONS

#endif
