// What PyTorch extensions use of THC, on PyTorch 2's current device, stream and allocator.
#pragma once

#include "../TH/TH.h"
#include "THCDeviceUtils.cuh"

#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/Exceptions.h>
#include <c10/cuda/CUDACachingAllocator.h>

struct THCState {};

namespace wick_pytorch {

// Making a tensor is the way to start CUDA that every release of PyTorch 2 has.
inline THCState *started() {
    static THCState state;
    at::empty({0}, at::kCUDA);
    return &state;
}

inline void *allocate(size_t bytes) {
    started();
    return c10::cuda::CUDACachingAllocator::raw_alloc(bytes);
}

inline int narrow(int64_t size) {
    TORCH_CHECK(size >= 0 && size <= INT_MAX, "cuBLAS cannot take a size of ", size);
    return static_cast<int>(size);
}

// As in THC, the leading dimension of a matrix with one column does not matter.
inline void gemm_batched(char transa, char transb, int64_t m, int64_t n, int64_t k, float alpha,
                         const float *const *a, int64_t lda, const float *const *b, int64_t ldb,
                         float beta, float *const *c, int64_t ldc, int64_t count) {
    const bool turn_a = transa != 'n' && transa != 'N', turn_b = transb != 'n' && transb != 'N';
    const auto leading = [](int64_t given, int64_t rows, int64_t columns) {
        return narrow(columns > 1 ? given : std::max<int64_t>(rows, 1));
    };
    TORCH_CUDABLAS_CHECK(
        cublasSgemmBatched(at::cuda::getCurrentCUDABlasHandle(), turn_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                           turn_b ? CUBLAS_OP_T : CUBLAS_OP_N, narrow(m), narrow(n), narrow(k),
                           &alpha, a, turn_a ? leading(lda, k, m) : leading(lda, m, k), b,
                           turn_b ? leading(ldb, n, k) : leading(ldb, k, n), &beta, c,
                           leading(ldc, m, n), narrow(count)));
}

} // namespace wick_pytorch

// Each follows `at::globalContext().`, and gives a THCState * as it once did.
#define lazyInitCUDA() hasCUDA() ? ::wick_pytorch::started() : nullptr
#define getTHCState() lazyInitCUDA()

// No state is read, because many extensions declare an `extern THCState *state` that is now gone.
#define WICK_STATELESS_(state, ...) ((void)sizeof(state), __VA_ARGS__)

#define THCudaCheck(error) C10_CUDA_CHECK(error)
#define THCState_getCurrentStream(state) \
    WICK_STATELESS_(state, at::cuda::getCurrentCUDAStream().stream())
#define THCudaMalloc(state, bytes) WICK_STATELESS_(state, ::wick_pytorch::allocate(bytes))
#define THCudaFree(state, block) \
    WICK_STATELESS_(state, c10::cuda::CUDACachingAllocator::raw_delete(block))
#define THCudaBlas_Sgemm(state, ...) \
    WICK_STATELESS_(state, ::wick_pytorch::gemm<float, at::kCUDA>(__VA_ARGS__))
#define THCudaBlas_Sgemv(state, ...) \
    WICK_STATELESS_(state, ::wick_pytorch::gemv<float, at::kCUDA>(__VA_ARGS__))
#define THCudaBlas_Dgemm(state, ...) \
    WICK_STATELESS_(state, ::wick_pytorch::gemm<double, at::kCUDA>(__VA_ARGS__))
#define THCudaBlas_Dgemv(state, ...) \
    WICK_STATELESS_(state, ::wick_pytorch::gemv<double, at::kCUDA>(__VA_ARGS__))
#define THCudaBlas_SgemmBatched(state, ...) \
    WICK_STATELESS_(state, ::wick_pytorch::gemm_batched(__VA_ARGS__))
