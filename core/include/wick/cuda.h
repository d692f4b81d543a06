/* The CUDA backend, in libwick-cuda. With it loaded, views and tensors may be on WICK_CUDA(n).
 *
 * An op queues its work on the context's stream for the operands' device and returns. It waits for
 * the stream only where the host needs an answer: for a copy to or from the host, a check of
 * indices, divisors or weights, a count under a mask, or the outcome of a factorization. */
#ifndef WICK_CUDA_H
#define WICK_CUDA_H

#include <wick/context.h>

WICK_BEGIN_DECLARATIONS

/* Loads the backend and counts the devices. It fails if there is no driver or no device. */
wick_status wick_cuda_start(int *devices);

/* Waits until the context's stream on a device has done all its work. */
wick_status wick_cuda_wait(const wick_context *context, wick_device device);

/* Makes what is queued on one device's stream from now on wait for what another's holds so far. */
wick_status wick_cuda_follow(const wick_context *context, wick_device follower, wick_device leader);

/* Keeps a stream busy for some cycles of the device's clock. It is for tests of ordering. */
wick_status wick_cuda_spin(const wick_context *context, wick_device device, int64_t cycles);

WICK_END_DECLARATIONS

#endif
